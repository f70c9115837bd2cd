import {Columns} from "../../analysis/columns.js";
import type {Outcome} from "../../analysis/design.js";
import {proposeRoles} from "../../analysis/propose-roles.js";
import type {Roles, TakesRoles} from "../../analysis/roles.js";
import {draftOf} from "../../analysis/roles-design.js";
import {TRIALS} from "../../analysis/trials.js";
import type {Study} from "../../study/study.js";
import {isInputError} from "../../tables/input-error.js";
import {isLog} from "../../tables/logs/log-table.js";
import {type RawTable, stack} from "../../tables/raw-table.js";
import {withFileNames} from "../../tables/rearrange.js";
import {type Designed, EXPERIMENT, mappingOf} from "./recipe.js";

const EXAMPLES = 4;
const EXAMPLE_CHARACTERS = 40;

/** What the reader has changed from the proposal. */
export interface RoleChoices {
  changed?: Roles;
  missing?: Outcome["missing"];
}

export interface ColumnSummary {
  header: string;
  /** Of distinct values. */
  count: number;
  examples: string[];
  holdsScores: boolean;
}

/** Either the design's shape and how to run it, or why the roles make no design. */
export type DesignDraft = {roles: Roles; columns: ColumnSummary[]} & (
  | {shape: string; designed: Designed}
  | {problem: string}
);

/** Files whose design is read from their values, as one table. */
export class DesignSource {
  private readonly columns: Columns;
  private readonly proposed: Roles;
  private readonly summaries: ColumnSummary[];

  constructor(
    private readonly study: Study & Partial<TakesRoles>,
    private readonly tables: readonly RawTable[],
  ) {
    this.columns = new Columns(stack(tables[0].source, withFileNames(tables)));
    this.proposed = proposeRoles(this.columns, tables.every(isLog));
    this.summaries = [...this.columns.table.columns.keys()].map((header) => {
      const {values, count} = this.columns.of(header);
      const examples = values.slice(0, EXAMPLES).map((cell) => String(cell ?? "").slice(0, EXAMPLE_CHARACTERS));
      return {header, count, examples, holdsScores: this.columns.holdsScores(header)};
    });
  }

  draft({changed = new Map(), missing}: RoleChoices): DesignDraft {
    const [columns, headers] = [this.summaries, this.summaries.map(({header}) => header)];
    const roles = new Map([...this.proposed, ...[...changed].filter(([header]) => headers.includes(header))]);
    try {
      const {design, mapping, shape, hasUnnumberedRepeats, roles: long} = draftOf(this.columns, roles, missing);
      const own = hasUnnumberedRepeats ? undefined : this.study.columnsOfRoles?.(long);
      if (!own)
        return {roles, columns, shape, designed: {study: EXPERIMENT, table: TRIALS, mapping, design, settings: {}}};
      const [[table, {row}]] = Object.entries(this.study.tables);
      const named = mappingOf({columns: own, values: {}}, Object.keys(row.shape), headers);
      const designed = {
        study: this.study.id,
        table,
        mapping: {...(mapping.wide && {wide: mapping.wide}), ...named},
        settings: missing ? {missing} : {},
      };
      return {roles, columns, shape, designed};
    } catch (error) {
      if (!isInputError(error)) throw error;
      return {roles, columns, problem: error.message};
    }
  }
}
