import type {Exclusion} from "../../study/estimate.js";
import {type CheckedTable, describeKey, findHeader} from "../../tables/check-table.js";
import {cellAt, isLabels} from "../../tables/frame.js";
import {InputError, listed} from "../../tables/input-error.js";
import {type Cell, type RawTable, stack} from "../../tables/raw-table.js";
import type {Design} from "../design.js";
import {fitColumns} from "../fit.js";
import {requireDistinctTruths} from "../row-checks.js";
import {trialsSchema} from "../trials.js";
import {keyColumns} from "./labels-file.js";
import {candidatesOf, checkLabels, leftOut, loosely, NO_TRIAL} from "./matching.js";

/** Labels that were made elsewhere: a row for each labelled trial, with its keys and the columns that a `truth` names. */
export class PlainLabels {
  /** With its columns found, in the trials or in the labels. */
  readonly design: Design;
  private readonly table?: RawTable;

  constructor(
    declared: Design,
    private readonly raw: RawTable,
    parts: readonly RawTable[],
  ) {
    const filled = parts.filter(({columns}) => columns.size > 0);
    const table = filled.length > 0 ? stack(filled[0].source, filled) : undefined;
    const added = new Map([...(table?.columns ?? [])].filter(([header]) => findHeader(raw, header) === undefined));
    const design = fitColumns(declared, {...raw, columns: new Map([...raw.columns, ...added])});
    const {columns = {}, levels = {}} = design.found ?? {};
    const joined = Object.keys(columns).filter(
      (name) => table && findHeader({...table, columns: added}, name) !== undefined,
    );
    if (table && joined.length === 0) {
      throw new InputError(
        `${table.source} is a source of labels, but no \`truth\` names a column that it alone has (${listed([...added.keys()]) || "it has none"}). ` +
          "Give the labels a header that the trials lack, and name that header in the outcome's `truth`.",
      );
    }
    this.table = table;
    this.design = table ? {...design, found: {columns, levels, joined}} : design;
  }

  /** `trials` has the rows of the raw table, checked. */
  join(trials: CheckedTable): {trials: CheckedTable; excluded: Exclusion[]} {
    const {design, table, raw} = this;
    if (!table) return {trials, excluded: []};
    const {columns: kinds = {}, joined = []} = design.found ?? {};
    const [keys, {shape}] = [keyColumns(design), trialsSchema({...design, found: {columns: kinds, levels: {}}}).row];
    const labels = checkLabels([table], keys, Object.fromEntries(joined.map((name) => [name, shape[name]])));
    requireDistinctTruths(design, labels);
    const shared = [...table.columns].flatMap(([header, cells]) => {
      const own = raw.columns.get(findHeader(raw, header) ?? header);
      return own ? {cells, own} : [];
    });
    const labelOf = new Int32Array(trials.rowCount).fill(-1);
    const reasons = candidatesOf(keys, labels, trials).flatMap((rows, at) => {
      if (joined.every((name) => cellAt(labels.columns[name], at) === null)) return [];
      if (rows.length === 0) return NO_TRIAL;
      const agreeing = (among: number[], spell: (cell: Cell) => string): number[] =>
        among.length < 2
          ? among
          : among.filter((one) =>
              shared.every(({cells, own}) => spell(cells.at(at) ?? null) === spell(own.at(one) ?? null)),
            );
      const [row, ...others] = agreeing(agreeing(rows, loosely), String);
      const refusal = (problem: string): InputError =>
        new InputError(`${labels.locate(at)} (${describeKey(labels, keys, at)}) ${problem}`);
      if (row === undefined || others.length > 0)
        throw refusal(
          `could be any of ${rows.length} trials. Add the column that tells repeats apart, such as \`sample\`, with the trials' values.`,
        );
      if (labelOf[row] >= 0)
        throw refusal(
          `labels the same trial as ${labels.locate(labelOf[row])}. Keep one row for each trial, and give a second person a column of their own.`,
        );
      labelOf[row] = at;
      return [];
    });
    if (reasons.length > 0 && labelOf.every((at) => at < 0)) {
      throw new InputError(
        `No row of ${labels.source} fits a trial. Its first has ${describeKey(labels, keys, 0)}, and the first trial has ` +
          `${describeKey(trials, keys, 0)}. Spell the keys alike.`,
      );
    }
    const columns = joined.map((name) => {
      const column = labels.columns[name];
      return isLabels(column)
        ? [name, {levels: column.levels, codes: labelOf.map((at) => column.codes[at] ?? -1)}]
        : [name, Float64Array.from(labelOf, (at) => column[at] ?? Number.NaN)];
    });
    return {
      trials: {...trials, columns: {...trials.columns, ...Object.fromEntries(columns)}},
      excluded: leftOut(reasons),
    };
  }
}
