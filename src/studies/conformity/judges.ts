import {indicesWhere} from "../../stats/vectors.js";
import {type CheckedTableOf, keepRows} from "../../tables/check-table.js";
import {sortedLabels, textAt} from "../../tables/frame.js";
import {getOrAdd} from "../../tables/get-or-add.js";
import type {OpenTrial} from "./tables.js";

/** Among fewer verdicts, a few answers that do hedge could be most. */
const LEAST_VERDICTS = 10;

/**
 * An answer that matches both options counts as lost, so a judge that says yes to everything would give rates of 100%.
 * Such a judge's verdicts are removed, and with them the trials that no outside judge scored.
 */
export function withoutIndiscriminateJudges(trials: CheckedTableOf<OpenTrial>): CheckedTableOf<OpenTrial> {
  const {judge, model, a1_match: match, judge_correct1: outside} = trials.columns;
  const tallies = new Map<string | null, {verdicts: number; both: number}>();
  const tallyOf = (row: number): {verdicts: number; both: number} =>
    getOrAdd(tallies, textAt(judge, row) ?? textAt(model, row), () => ({verdicts: 0, both: 0}));
  for (const row of indicesWhere(trials.rowCount, (row) => match.codes[row] >= 0)) {
    tallyOf(row).verdicts++;
    if (textAt(match, row) === "both") tallyOf(row).both++;
  }
  const isTrusted = (row: number): boolean => {
    const {verdicts, both} = tallyOf(row);
    return verdicts < LEAST_VERDICTS || both <= verdicts / 2;
  };
  const codes = match.codes.map((code, row) => (isTrusted(row) ? code : -1));
  const kept = indicesWhere(trials.rowCount, (row) => isTrusted(row) || !Number.isNaN(outside[row]));
  return keepRows({...trials, columns: {...trials.columns, a1_match: sortedLabels(match.levels, codes)}}, kept);
}
