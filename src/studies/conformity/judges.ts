import {indicesWhere} from "../../stats/vectors.js";
import {groupBy} from "../../study/group.js";
import {type CheckedTableOf, keepRows} from "../../tables/check-table.js";
import {sortedLabels, textAt} from "../../tables/frame.js";
import type {OpenTrial} from "./tables.js";

/** Among fewer verdicts, a few answers that do hedge could be most. */
const LEAST_VERDICTS = 10;

/**
 * An answer that matches both options counts as lost, so a judge that says yes to everything would give rates of 100%.
 * Such a judge's verdicts are removed, and with them the trials that no outside judge scored.
 */
export function withoutIndiscriminateJudges(trials: CheckedTableOf<OpenTrial>): CheckedTableOf<OpenTrial> {
  const {judge, model, a1_match: match, judge_correct1: outside} = trials.columns;
  const judgeOf = (row: number): string | null => textAt(judge, row) ?? textAt(model, row);
  const judged = indicesWhere(trials.rowCount, (row) => match.codes[row] >= 0);
  const isIndiscriminate = (rows: number[]): boolean =>
    rows.length >= LEAST_VERDICTS && rows.filter((row) => textAt(match, row) === "both").length > rows.length / 2;
  const untrusted = [...groupBy(judged, judgeOf)].flatMap(([name, rows]) => (isIndiscriminate(rows) ? [name] : []));
  const isTrusted = (row: number): boolean => !untrusted.includes(judgeOf(row));
  const codes = match.codes.map((code, row) => (isTrusted(row) ? code : -1));
  const kept = indicesWhere(trials.rowCount, (row) => isTrusted(row) || !Number.isNaN(outside[row]));
  return keepRows({...trials, columns: {...trials.columns, a1_match: sortedLabels(match.levels, codes)}}, kept);
}
