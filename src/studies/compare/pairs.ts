import {OUTSIDE, outcomeColumn} from "../../analysis/sql.js";
import {NO_CHANGE} from "../../stats/leave-out.js";
import {indicesWhere} from "../../stats/vectors.js";
import {groupOf} from "../../tables/factored.js";
import {type Frame, type Labels, takeRows} from "../../tables/frame.js";
import {ITEM} from "./design.js";

export interface Pairs {
  /** The two arms' scored rows of the items that both have a score for. */
  samples: Frame;
  higher: number;
  lower: number;
  /** Scored rows of the two arms whose item has no score in the other. */
  unpaired: number;
}

export function pairItems(samples: Frame, outcome: string, arms: readonly string[]): Pairs {
  const scores = samples.columns[outcomeColumn(outcome)] as Float64Array;
  const {levels, codes} = samples.columns.arm as Labels;
  const sideOf = levels.map((arm) => arms.indexOf(arm));
  const items = groupOf(samples, ITEM);
  const [totals, counts] = [new Float64Array(2 * items.distinct.rowCount), new Int32Array(2 * items.distinct.rowCount)];
  const scored = indicesWhere(samples.rowCount, (row) => sideOf[codes[row]] >= 0 && scores[row] > OUTSIDE);
  for (const row of scored) {
    const at = 2 * items.codes[row] + sideOf[codes[row]];
    totals[at] += scores[row];
    counts[at]++;
  }
  // Averages of repeats can differ by rounding alone.
  let [higher, lower] = [0, 0];
  for (let at = 0; at < totals.length; at += 2) {
    const [baseline, treatment] = [totals[at] / counts[at], totals[at + 1] / counts[at + 1]];
    if (treatment - baseline > NO_CHANGE * Math.abs(baseline)) higher++;
    if (baseline - treatment > NO_CHANGE * Math.abs(baseline)) lower++;
  }
  const rows = scored.filter((row) => counts[2 * items.codes[row]] > 0 && counts[2 * items.codes[row] + 1] > 0);
  return {samples: takeRows(samples, rows), higher, lower, unpaired: scored.length - rows.length};
}
