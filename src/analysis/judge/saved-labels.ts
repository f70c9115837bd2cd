import * as z from "zod";
import type {Exclusion} from "../../study/estimate.js";
import {groupBy} from "../../study/group.js";
import {type CheckedTable, findHeader} from "../../tables/check-table.js";
import {cellAt, compareText, type Row, toRows} from "../../tables/frame.js";
import {InputError, listed, quoted} from "../../tables/input-error.js";
import type {RawTable} from "../../tables/raw-table.js";
import type {TableSchema} from "../../tables/schema.js";
import {sqlName} from "../../tables/sql.js";
import type {Design} from "../design.js";
import {BETWEEN_NAMES, type Label, labelSchema, trialOf, VERSION_COLUMN} from "./labels-file.js";
import {candidatesOf, checkLabels, leftOut, NO_TRIAL} from "./matching.js";

/** Stands for an outcome's own `truth` among its labellers. */
const DECLARED = "the truth column";
const ROW = " row";

type Given = Label & {row: number};

export const isSaved = (part: RawTable): boolean => findHeader(part, VERSION_COLUMN) !== undefined;

const isAuthors = ({labeller_role, label_value}: Label): boolean => labeller_role === "author" && label_value !== null;

const columnOf = (outcome: string, place: number): string => `${outcome} label ${place + 1}`;

/**
 * The files of labels that the workbench saved. Each author's labels of an outcome become a column of the trials.
 * Labellers are numbered in the order of their names, which are not published.
 */
export class SavedLabels {
  private readonly table?: CheckedTable;
  /** Newest first. */
  private readonly labels: Given[];
  /** By outcome. */
  private readonly labellers: Map<string, string[]>;
  private readonly columns: string[];

  constructor(
    parts: readonly RawTable[],
    private readonly keys: readonly string[],
  ) {
    const own = parts.filter((part) => part.rowCount > 0);
    this.table = own.length > 0 ? checkLabels(own, keys, labelSchema.shape) : undefined;
    this.labels = (this.table ? toRows(this.table) : [])
      .map((one, row) => ({...(one as Label), row}))
      .sort(
        (a, b) => compareText(b.labelled_at ?? "", a.labelled_at ?? "") || (a.label_value ?? 0) - (b.label_value ?? 0),
      );
    const byOutcome = [...groupBy(this.labels.filter(isAuthors), ({outcome}) => outcome)].sort(([a], [b]) =>
      compareText(a, b),
    );
    this.labellers = new Map(
      byOutcome.map(([name, own]) => [name, [...new Set(own.map(({labeller}) => labeller))].sort(compareText)]),
    );
    this.columns = [...this.labellers].flatMap(([name, people]) => people.map((_, place) => columnOf(name, place)));
  }

  /** The trials' schema, with room for the labels. */
  extend(schema: TableSchema): TableSchema {
    const row = schema.row.extend(Object.fromEntries(this.columns.map((name) => [name, z.number().nullish()])));
    return {...schema, row, key: schema.allowsRepeats ? [...schema.key, ...this.columns] : schema.key};
  }

  /** `trials` are checked and redacted, as a labeller saw them. */
  join<Fitted extends Design>(
    design: Fitted,
    trials: CheckedTable,
  ): {design: Fitted; trials: CheckedTable; excluded: Exclusion[]} {
    const {table} = this;
    if (!table) return {design, trials, excluded: []};
    this.requireKnown(design, table);
    const columns = Object.fromEntries(
      this.columns.map((name) => [name, new Float64Array(trials.rowCount).fill(Number.NaN)]),
    );
    const candidates = candidatesOf(this.keys, table, trials);
    const trialAt = (row: number): Row => ({
      ...Object.fromEntries(Object.entries(trials.columns).map(([name, column]) => [name, cellAt(column, row)])),
      [ROW]: row,
    });
    let attached = 0;
    const reasons = this.labels.flatMap((given) => {
      const {outcome, labeller, labeller_role, label_value, row} = given;
      if (labeller_role === "reviewer") return "given by a reviewer, so never counted among the authors'";
      if (label_value === null) return "skipped by the labeller";
      const trial = trialOf(design, given, candidates[row].map(trialAt));
      if (!trial) return candidates[row].length > 0 ? "the text has changed since it was labelled" : NO_TRIAL;
      const values = columns[columnOf(outcome, this.labellers.get(outcome)?.indexOf(labeller) as number)];
      const known = values[trial[ROW] as number];
      if (!Number.isNaN(known)) return known === label_value ? [] : "replaced by the labeller's later label";
      values[trial[ROW] as number] = label_value;
      attached++;
      return [];
    });
    if (attached === 0 && this.columns.length > 0) {
      throw new InputError(
        `No label in ${table.source} fits these trials: their keys or their text have changed since they were labelled. Label them ` +
          "again, or remove the source.",
      );
    }
    return {
      design: this.withTruths(design),
      trials: {...trials, columns: {...trials.columns, ...columns}},
      excluded: leftOut(reasons),
    };
  }

  private requireKnown({outcomes, found}: Design, table: CheckedTable): void {
    for (const {outcome, text_columns, row} of this.labels) {
      const unpublished = text_columns.split(BETWEEN_NAMES).find((name) => !Object.hasOwn(found?.columns ?? {}, name));
      if (!Object.hasOwn(outcomes, outcome)) {
        throw new InputError(
          `${table.locate(row)}: there is no outcome ${quoted(outcome)}. If it was renamed, rename it here too. The outcomes are ` +
            `${listed(Object.keys(outcomes))}.`,
        );
      }
      if (unpublished !== undefined) {
        throw new InputError(
          `${table.locate(row)}: this label was given on reading ${quoted(unpublished)}, which is no longer published. Add it to the design's \`show\`.`,
        );
      }
    }
  }

  /** Where several people labelled a row, its truth is the mean of their labels. */
  private withTruths<Fitted extends Design>(design: Fitted): Fitted {
    const outcomes = {...design.outcomes};
    const labellers = [...this.labellers].map(([name, people]) => {
      const {truth} = outcomes[name];
      const own = people.map((_, place) => [`labeller ${place + 1}`, sqlName(columnOf(name, place))]);
      if (truth) own.push([DECLARED, `(${truth}\n)::DOUBLE`]);
      outcomes[name] = {
        ...outcomes[name],
        truth: own.length > 1 ? `list_avg([${own.map(([, sql]) => sql).join(", ")}])` : own[0][1],
      };
      return [name, Object.fromEntries(own)];
    });
    const columns = {...design.found?.columns, ...Object.fromEntries(this.columns.map((name) => [name, "number"]))};
    const joined = [...(design.found?.joined ?? []), ...this.columns];
    return {...design, outcomes, found: {...design.found, columns, joined, labellers: Object.fromEntries(labellers)}};
  }
}
