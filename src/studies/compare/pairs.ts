import {compact, cross, type Factor} from "../../stats/factor.js";
import {gather, gatherCodes, indices, indicesWhere, sum} from "../../stats/vectors.js";
import type {Exclusion} from "../../study/estimate.js";
import type {FrameOf, Labels} from "../../tables/frame.js";

/** Texts come as hashes, since they are only compared. Rows stay in key order, so sums do not depend on a file's. */
export const SAMPLES = `SELECT arm, task, item, "group", score,
  CASE WHEN input IS NOT NULL THEN hash(input) END AS input, CASE WHEN target IS NOT NULL THEN hash(target) END AS target
FROM samples`;

export type Samples = FrameOf<
  Record<"arm" | "task" | "item" | "group", string> & Record<"score" | "input" | "target", number>
>;

/** The items that both arms have a score for. */
export interface Pairs {
  /** For each arm, the mean of each item's repeats. */
  scores: Float64Array[];
  /** An item with no group is a cluster of its own. */
  groups: Factor;
  /** Items whose input and target both differ between the arms, as when ids are positions in a shuffled data set. */
  mismatched: number;
  excluded: Exclusion[];
}

const withBlanks = ({codes}: Labels): Factor => compact(codes.map((code) => code + 1));

export function pairItems({rowCount, columns}: Samples, arms: readonly string[]): Pairs {
  const {arm, task, item, group, score, input, target} = columns;
  const items = cross(withBlanks(task), withBlanks(item));
  const groupOf = indices(items.count).map((at) => group.levels.length + at);
  for (let row = 0; row < rowCount; row++) if (group.codes[row] >= 0) groupOf[items.codes[row]] = group.codes[row];
  const sides = arms.map((name) => {
    const code = arm.levels.indexOf(name);
    const [totals, counts, lastRow] = [
      new Float64Array(items.count),
      new Float64Array(items.count),
      new Int32Array(items.count),
    ];
    let rows = 0;
    for (let row = 0; row < rowCount; row++) {
      if (arm.codes[row] !== code) continue;
      rows++;
      if (Number.isNaN(score[row])) continue;
      totals[items.codes[row]] += score[row];
      counts[items.codes[row]]++;
      lastRow[items.codes[row]] = row;
    }
    return {totals, counts, lastRow, rows};
  });
  const [a, b] = sides;
  const both = indicesWhere(items.count, (at) => a.counts[at] > 0 && b.counts[at] > 0);
  const differs = (hashes: Float64Array, at: number): boolean =>
    Math.abs(hashes[a.lastRow[at]] - hashes[b.lastRow[at]]) > 0;
  const scored = sum(a.counts) + sum(b.counts);
  const leftOut = {
    "in another arm": rowCount - a.rows - b.rows,
    "with no score": a.rows + b.rows - scored,
    "with no score for the item in the other arm": scored - sum(gather(a.counts, both)) - sum(gather(b.counts, both)),
  };
  return {
    scores: sides.map(({totals, counts}) =>
      gather(
        totals.map((total, at) => total / counts[at]),
        both,
      ),
    ),
    groups: compact(gatherCodes(groupOf, both)),
    mismatched: both.filter((at) => differs(input, at) && differs(target, at)).length,
    excluded: Object.entries(leftOut).map(([reason, count]) => ({table: "samples", reason, count})),
  };
}
