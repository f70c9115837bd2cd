import * as z from "zod";
import type {Exclusion} from "../../study/estimate.js";
import {groupBy} from "../../study/group.js";
import {type CheckedTable, checkTable} from "../../tables/check-table.js";
import {type Labels, textAt} from "../../tables/frame.js";
import {parseNumber} from "../../tables/numbers.js";
import type {Cell, RawTable} from "../../tables/raw-table.js";
import {redactTables} from "../../tables/redact.js";
import {label} from "../../tables/schema.js";
import {LABELS} from "./labels-file.js";

export const NO_TRIAL = "no trial has its keys";

/** Files of labels with the trials' keys and these columns, checked and redacted as the trials are. */
export function checkLabels(parts: readonly RawTable[], keys: readonly string[], shape: z.ZodRawShape): CheckedTable {
  const row = z.object({...Object.fromEntries(keys.map((name) => [name, label.nullable()])), ...shape});
  return redactTables({table: checkTable(parts, {description: "", row, key: []})}).table;
}

/** A key as a spreadsheet may have rewritten it: 007 as 7, true as TRUE, or with a guarding apostrophe. */
export function loosely(key: Cell): string {
  const text = String(key ?? "")
    .normalize()
    .replace(/\s+/g, " ")
    .replaceAll("'", "")
    .trim()
    .toLowerCase();
  return Number.isNaN(parseNumber(text)) ? text : String(parseNumber(text));
}

/** For each row of `labels`, the trials whose keys are loosely the same. */
export function candidatesOf(keys: readonly string[], labels: CheckedTable, trials: CheckedTable): number[][] {
  const own = keys.map((name) => labels.columns[name] as Labels);
  const wanted = Array.from({length: labels.rowCount}, (_, row) => own.map((column) => loosely(textAt(column, row))));
  const found = new Map(wanted.map((key) => [JSON.stringify(key), [] as number[]]));
  const columns = keys.map((name, at) => {
    const {levels, codes} = trials.columns[name] as Labels;
    const used = new Set(wanted.map((key) => key[at]));
    return {codes, spelled: [null, ...levels].map(loosely).map((key) => (used.has(key) ? key : undefined))};
  });
  for (let row = 0; row < trials.rowCount; row++) {
    if (columns.some(({codes, spelled}) => spelled[codes[row] + 1] === undefined)) continue;
    found.get(JSON.stringify(columns.map(({codes, spelled}) => spelled[codes[row] + 1])))?.push(row);
  }
  return wanted.map((key) => found.get(JSON.stringify(key)) as number[]);
}

/** From one reason for each label that is left out. */
export function leftOut(reasons: readonly string[]): Exclusion[] {
  return [...groupBy(reasons, String)].map(([reason, {length}]) => ({table: LABELS, reason, count: length}));
}
