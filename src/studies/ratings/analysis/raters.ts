import {sum} from "../../../stats/vectors.js";
import type {Audit, Sample} from "./audit.js";

/** A part of a statistic's variance, and the degrees of freedom with which it is known. */
export interface VariancePart {
  variance: number;
  degrees: number;
}

/**
 * For the mean over a sample's items of each item's mean `value`: the variance that comes from one person rating several.
 * A lenient rater lifts all of those items at once, which leaving out a group cannot show.
 */
export function sharedByRaters({records, readers}: Audit, sample: Sample, values: Float64Array): VariancePart {
  const weightOf = new Float64Array(readers.length);
  for (const item of sample.rows) weightOf[item] = 1 / (readers[item] * sample.rows.length);
  const {item, person} = records;
  let [mean, people] = [0, 0];
  for (let at = 0; at < item.length; at++) {
    if (weightOf[item[at]] > 0) mean += weightOf[item[at]] * values[at];
    people = Math.max(people, person[at] + 1);
  }
  const [totals, shares] = [new Float64Array(people), new Float64Array(people)];
  let alone = 0;
  for (let at = 0; at < item.length; at++) {
    const weight = weightOf[item[at]];
    if (weight === 0) continue;
    const influence = weight * (values[at] - mean);
    totals[person[at]] += influence;
    shares[person[at]] += weight;
    alone += influence * influence;
  }
  const sumOfSquares = (parts: Float64Array): number => sum(parts.map((part) => part * part));
  // So many raters with equal shares would be as informative.
  const equals = 1 / sumOfSquares(shares);
  const variance = equals > 1.001 ? Math.max(0, (sumOfSquares(totals) * equals) / (equals - 1) - alone) : 0;
  return {variance, degrees: Math.max(1, equals - 1)};
}
