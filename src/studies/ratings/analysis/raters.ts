import {compact} from "../../../stats/factor.js";
import {gather, gatherCodes, indicesWhere, multiply, sum, sumBy, tabulate} from "../../../stats/vectors.js";
import type {Audit, Sample} from "./audit.js";

/** A part of a statistic's variance, and the degrees of freedom with which it is known. */
export interface VariancePart {
  variance: number;
  degrees: number;
}

const sumOfSquares = (values: Float64Array): number => sum(multiply(values, values));

/**
 * For the mean over a sample's items of each item's mean `value`: the variance that comes from one person rating several.
 * A lenient rater lifts all of those items at once, which leaving out a group cannot show.
 */
export function sharedByRaters({records, readers}: Audit, sample: Sample, values: Float64Array): VariancePart {
  const weightOf = new Float64Array(readers.length);
  for (const item of sample.rows) weightOf[item] = 1 / (readers[item] * sample.rows.length);
  const rows = indicesWhere(records.item.length, (row) => weightOf[records.item[row]] > 0);
  const [weights, own] = [gather(weightOf, gatherCodes(records.item, rows)), gather(values, rows)];
  const mean = sum(multiply(weights, own));
  const influences = tabulate(rows.length, (at) => weights[at] * (own[at] - mean));
  const {codes, count} = compact(gatherCodes(records.person, rows));
  // So many raters with equal shares would be as informative.
  const equals = 1 / sumOfSquares(sumBy(codes, count, weights));
  const byRater = (sumOfSquares(sumBy(codes, count, influences)) * equals) / (equals - 1);
  const variance = equals > 1.001 ? Math.max(0, byRater - sumOfSquares(influences)) : 0;
  return {variance, degrees: Math.max(1, equals - 1)};
}
