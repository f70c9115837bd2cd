import * as z from "zod";
import {distinctCells} from "../tables/cells.js";
import {type CheckedTable, describeKey, findHeader, firstClash} from "../tables/check-table.js";
import {type Labels, toLabels} from "../tables/frame.js";
import {InputError, quoted} from "../tables/input-error.js";
import type {RawTable} from "../tables/raw-table.js";
import {label, type TableSchema} from "../tables/schema.js";
import type {Design} from "./design.js";

export const TRIALS = "trials";

/** Columns whose text should be the same in every repeat of an item. */
const ITEM_TEXTS = ["question", "input"];

/** The published table: the columns that the design uses. */
export function trialsSchema(design: Design): TableSchema {
  const {item, cluster = [], factors, breakdowns, found} = design;
  const required = [...factors, ...breakdowns, item[item.length - 1]];
  const kinds =
    found?.columns ??
    Object.fromEntries([...item, ...cluster, ...factors, ...breakdowns].map((name) => [name, "label"]));
  const columns = Object.entries(kinds).map(([name, kind]) => {
    if (kind === "label") return [name, required.includes(name) ? label : label.nullable()];
    return [name, kind === "text" ? z.string().nullable() : z.number().nullable().meta({readsScores: true})];
  });
  return {
    description: "One row per trial: an item that was put to one model under one condition.",
    row: z
      .object(Object.fromEntries(columns))
      .partial(Object.fromEntries(found?.joined?.map((name) => [name, true]) ?? [])),
    key: [...new Set([...item, ...factors, ...Object.keys(kinds)])],
    allowsRepeats: true,
  };
}

/** Two items with one id would be averaged as repeats, or paired with the wrong rows. `raw` has the same rows. */
export function requireDistinctItems(
  {item, cluster = [], factors, breakdowns}: Design,
  trials: CheckedTable,
  raw: RawTable,
  remedy: (separating: string) => string,
): void {
  const own = (names: readonly string[]): Labels[] => names.map((name) => trials.columns[name] as Labels);
  const rawColumn = (header: string): Labels =>
    toLabels(Array.from(raw.columns.get(header) ?? [], (cell) => (cell === null ? null : String(cell))));
  const described = [...new Set([...cluster, ...breakdowns])].map((name) => ({
    name,
    key: item,
    codes: own([name])[0].codes,
  }));
  const texts = ITEM_TEXTS.filter((name) => !item.includes(name)).flatMap((name) => {
    const cells = raw.columns.get(findHeader(raw, name) ?? name);
    return cells ? {name, key: [...item, ...factors], codes: distinctCells(cells).codes} : [];
  });
  for (const {name, key, codes} of [...described, ...texts].filter(({name}) => !item.includes(name))) {
    const clash = firstClash(own(key), codes);
    if (!clash) continue;
    const candidates = [...raw.columns]
      .filter(([, cells]) => cells.at(clash[0]) !== cells.at(clash[1]))
      .map(([header]) => ({header, column: rawColumn(header)}));
    const [separating] = candidates
      .filter(({column}) => !firstClash([...own(key), column], codes))
      .sort((a, b) => a.column.levels.length - b.column.levels.length);
    throw new InputError(
      `${trials.locate(clash[0])} and ${trials.locate(clash[1])} have the same ${describeKey(trials, item, clash[0])} ` +
        `but differ in ${quoted(name)}, so they seem to be two items with one id. ${remedy(separating?.header ?? name)}`,
    );
  }
}
