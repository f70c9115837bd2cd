import * as z from "zod";
import type {Exclusion} from "../../study/estimate.js";
import {groupBy} from "../../study/group.js";
import {type CheckedTable, checkTable, describeKey, findHeader} from "../../tables/check-table.js";
import {type Column, cellAt, compareText, isLabels, type Labels, type Row, textAt, toRows} from "../../tables/frame.js";
import {InputError, listed, quoted} from "../../tables/input-error.js";
import {parseNumber} from "../../tables/numbers.js";
import {type RawTable, stack} from "../../tables/raw-table.js";
import {redactTables} from "../../tables/redact.js";
import {label} from "../../tables/schema.js";
import {sqlName} from "../../tables/sql.js";
import type {Design} from "../design.js";
import {fitColumns} from "../fit.js";
import {trialsSchema} from "../trials.js";
import {BETWEEN_NAMES, keyColumns, LABELS, type Label, labelSchema, trialOf, VERSION_COLUMN} from "./labels-file.js";

/** Stands for an outcome's own `truth` among the labellers. */
const DECLARED = "the truth column";
const ROW = " row";

/** A key as a spreadsheet may have rewritten it: 007 as 7, true as TRUE, or with a guarding apostrophe. */
function loosely(key: string | null): string {
  const text = (key ?? "").replaceAll("'", "").toLowerCase();
  return Number.isNaN(parseNumber(text)) ? text : String(parseNumber(text));
}

/** For each row of `labels`, the trials whose keys are loosely the same. */
function candidatesOf(keys: readonly string[], labels: CheckedTable, trials: CheckedTable): number[][] {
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

/**
 * The source `labels`, whose rows become columns of the trials. A file that the workbench saved gives a column for each
 * outcome and labeller. Any other file has the trials' keys, and columns that an outcome's `truth` names.
 */
export class LabelFiles {
  /** With its columns found, those of the labels among them. */
  readonly design: Design;
  private readonly saved?: CheckedTable;
  private readonly plain?: RawTable;
  private readonly plainColumns: string[];

  constructor(
    declared: Design,
    private readonly raw: RawTable,
    parts: readonly RawTable[] = [],
  ) {
    const filled = parts.filter(({rowCount}) => rowCount > 0);
    const saved = filled.filter((part) => findHeader(part, VERSION_COLUMN) !== undefined);
    const plain = filled.filter((part) => !saved.includes(part));
    this.plain = plain.length > 0 ? stack(plain[0].source, plain) : undefined;
    const added = [...(this.plain?.columns ?? [])].filter(([header]) => findHeader(raw, header) === undefined);
    const design = fitColumns(declared, {...raw, columns: new Map([...raw.columns, ...added])});
    this.plainColumns = Object.keys(design.found?.columns ?? {}).filter(
      (name) => findHeader(raw, name) === undefined && this.plain && findHeader(this.plain, name),
    );
    if (this.plain && this.plainColumns.length === 0) {
      throw new InputError(
        `${this.plain.source} is a source of labels, but no outcome's \`truth\` uses a column that only it has` +
          ` (${listed(added.map(([header]) => header)) || "it has none"}). Give the labels a column name that the trials lack, and write \`truth: THAT_NAME\`.`,
      );
    }
    this.saved = saved.length > 0 ? this.checked(design, saved, labelSchema.shape) : undefined;
    this.design = this.withLabellers(design);
  }

  /** `trials` has the rows of the raw table, checked and redacted, as a labeller saw them. */
  join(trials: CheckedTable): {trials: CheckedTable; excluded: Exclusion[]} {
    const columns = {...trials.columns};
    const reasons = [...this.joinPlain(trials, columns), ...this.joinSaved(trials, columns)];
    const excluded = [...groupBy(reasons, String)].map(([reason, {length}]) => ({
      table: LABELS,
      reason,
      count: length,
    }));
    return {trials: {...trials, columns}, excluded};
  }

  private checked(design: Design, parts: RawTable[], shape: z.ZodRawShape): CheckedTable {
    const keys = Object.fromEntries(keyColumns(design).map((name) => [name, label.nullable()]));
    const table = checkTable(parts, {description: "", row: z.object({...keys, ...shape}), key: []});
    return redactTables({table}).table;
  }

  private savedLabels(): (Label & {row: number})[] {
    return this.saved ? toRows(this.saved).map((one, row) => ({...(one as Label), row})) : [];
  }

  /** Where several people labelled a row, its truth is the mean of their labels. */
  private withLabellers(design: Design): Design {
    const {columns = {}, levels = {}} = design.found ?? {};
    const given = this.savedLabels();
    for (const {outcome, text_columns, row} of given) {
      const unpublished = text_columns.split(BETWEEN_NAMES).find((name) => !Object.hasOwn(columns, name));
      const problem = !Object.hasOwn(design.outcomes, outcome)
        ? `the design has no outcome ${quoted(outcome)}. If it was renamed, rename it here too: the outcomes are ${listed(Object.keys(design.outcomes))}`
        : unpublished &&
          `this label was given on reading ${quoted(unpublished)}, which the design no longer publishes. Add it to \`show\``;
      if (problem) throw new InputError(`${this.saved?.locate(row)}: ${problem}.`);
    }
    const byOutcome = groupBy(given.filter(isAuthors), ({outcome}) => outcome);
    const [joined, outcomes, labellers] = [
      [...this.plainColumns],
      {...design.outcomes},
      {} as Record<string, Record<string, string>>,
    ];
    for (const [name, own] of byOutcome) {
      const people = [...new Set(own.map(({labeller}) => labeller))].sort(compareText);
      const names = people.map((_, at) => `${name} label ${at + 1}`);
      const {truth} = outcomes[name];
      joined.push(...names);
      labellers[name] = Object.fromEntries([
        ...people.map((one, at) => [one, sqlName(names[at])]),
        ...(truth ? [[DECLARED, `(${truth}\n)::DOUBLE`]] : []),
      ]);
      const all = Object.values(labellers[name]);
      outcomes[name] = {...outcomes[name], truth: all.length > 1 ? `list_avg([${all.join(", ")}])` : all[0]};
    }
    if (joined.length === 0) return design;
    const kinds = Object.fromEntries(joined.map((name) => [name, columns[name] ?? "number"]));
    return {...design, outcomes, found: {columns: {...columns, ...kinds}, levels, joined, labellers}};
  }

  /** Gives the reason for each label that is left out. */
  private joinSaved(trials: CheckedTable, columns: Record<string, Column>): string[] {
    const {design, saved} = this;
    if (!saved) return [];
    const labellers = Object.entries(design.found?.labellers ?? {});
    const columnOf = ({outcome, labeller}: Label): string =>
      `${outcome} label ${Object.keys(design.found?.labellers?.[outcome] ?? {}).indexOf(labeller) + 1}`;
    const names = (design.found?.joined ?? []).filter((name) => !this.plainColumns.includes(name));
    for (const name of names) columns[name] = new Float64Array(trials.rowCount).fill(Number.NaN);
    const candidates = candidatesOf(keyColumns(design), saved, trials);
    const published = Object.entries(trials.columns);
    const trialAt = (row: number): Row => ({
      ...Object.fromEntries(published.map(([name, column]) => [name, cellAt(column, row)])),
      [ROW]: row,
    });
    let attached = 0;
    const newestFirst = this.savedLabels().sort(
      (a, b) => compareText(b.labelled_at ?? "", a.labelled_at ?? "") || (a.label_value ?? 0) - (b.label_value ?? 0),
    );
    const reasons = newestFirst.flatMap((given) => {
      if (given.labeller_role === "reviewer") return "given by a reviewer, so never counted among the authors'";
      if (given.label_value === null) return "skipped by the labeller";
      const trial = trialOf(design, given, candidates[given.row].map(trialAt));
      if (!trial) return candidates[given.row].length > 0 ? "the text has changed since it was labelled" : NO_TRIAL;
      const [values, row] = [columns[columnOf(given)] as Float64Array, trial[ROW] as number];
      if (!Number.isNaN(values[row]))
        return values[row] === given.label_value ? [] : "replaced by the labeller's later label";
      values[row] = given.label_value;
      attached++;
      return [];
    });
    if (attached > 0 || labellers.length === 0) return reasons;
    throw new InputError(
      `No label in ${saved.source} fits these trials, whose keys or text differ from those that were labelled. Label them again, or remove the source.`,
    );
  }

  private joinPlain(trials: CheckedTable, columns: Record<string, Column>): string[] {
    const {design, plain, raw, plainColumns} = this;
    if (!plain) return [];
    const {shape} = trialsSchema(design).row;
    const labels = this.checked(design, [plain], Object.fromEntries(plainColumns.map((name) => [name, shape[name]])));
    const keys = keyColumns(design);
    const shared = [...plain.columns].flatMap(([header, cells]) => {
      const own = raw.columns.get(findHeader(raw, header) ?? header);
      return own ? {cells, own} : [];
    });
    const labelOf = new Int32Array(trials.rowCount).fill(-1);
    const reasons = candidatesOf(keys, labels, trials).flatMap((rows, at) => {
      if (plainColumns.every((name) => cellAt(labels.columns[name], at) === null)) return [];
      if (rows.length === 0) return NO_TRIAL;
      const exact =
        rows.length === 1
          ? rows
          : rows.filter((row) =>
              shared.every(({cells, own}) => String(cells[at] ?? "").trim() === String(own[row] ?? "").trim()),
            );
      const where = `${labels.locate(at)} (${describeKey(labels, keys, at)})`;
      if (exact.length !== 1)
        throw new InputError(
          `${where} could be any of ${rows.length} trials. Add the column that tells repeats apart, such as \`sample\`, with the trials' values.`,
        );
      if (labelOf[exact[0]] >= 0)
        throw new InputError(
          `${where} labels the same trial as ${labels.locate(labelOf[exact[0]])}. Keep one row for each trial, and give a second person's labels a column of their own.`,
        );
      labelOf[exact[0]] = at;
      return [];
    });
    if (reasons.length === labels.rowCount)
      throw new InputError(
        `No row of ${labels.source} fits a trial. Its first has ${describeKey(labels, keys, 0)}, and the first trial has ${describeKey(trials, keys, 0)}. Spell the keys alike.`,
      );
    for (const name of plainColumns) {
      const column = labels.columns[name];
      columns[name] = isLabels(column)
        ? {levels: column.levels, codes: labelOf.map((at) => (at < 0 ? -1 : column.codes[at]))}
        : Float64Array.from(labelOf, (at) => (at < 0 ? Number.NaN : column[at]));
    }
    return reasons;
  }
}

const NO_TRIAL = "no trial has its keys";

const isAuthors = ({labeller_role, label_value}: Label): boolean => labeller_role === "author" && label_value !== null;
