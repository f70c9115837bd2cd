import {mcNemar, tTest} from "../../stats/classical.js";
import {studentCritical} from "../../stats/distributions.js";
import type {Factor} from "../../stats/factor.js";
import type {Interval} from "../../stats/interval.js";
import {type Flipping, signFlipTests} from "../../stats/sign-flip.js";
import {countBy, mean, sumBy} from "../../stats/vectors.js";

/** Averages of repeats can differ by rounding alone. */
export const NO_CHANGE = 1e-12;
/** Beyond this many changed clusters the permutation distribution is normal, and tabulating it costs tens of MB. */
const MOST_FLIPPED = 5000;
/** With G clusters the smallest two-sided p is 2 / 2^G. */
export const FEWEST_CLUSTERS = 6;

/**
 * A mean with its cluster-robust t interval (CR1, on G − 1 degrees of freedom). Each cluster is reduced to its
 * influence on the mean, and those values have that mean and that standard error.
 */
export function clusteredMean(values: Float64Array, {codes, count}: Factor): Interval {
  const value = mean(values);
  const sizes = countBy(codes, count);
  const influence = sumBy(codes, count, values).map(
    (total, at) => value + ((total - value * sizes[at]) * count) / values.length,
  );
  const {lo, hi} = tTest(influence);
  return {value: Math.abs(value) < NO_CHANGE ? 0 : value, lo, hi};
}

/** Tests whether swapping the arms of whole clusters would matter. */
export function pairedTest(differences: Float64Array, clusters: Factor, flipping: Flipping): {p: number; test: string} {
  const totals = sumBy(clusters.codes, clusters.count, differences);
  const changed = totals.filter((total) => Math.abs(total) > NO_CHANGE);
  // With changes of one size, counting the sign patterns is a binomial sum at any n.
  if (changed.every((total) => Math.abs(Math.abs(total) - Math.abs(changed[0])) < NO_CHANGE)) {
    const up = changed.filter((total) => total > 0).length;
    return {p: mcNemar(up, changed.length - up, clusters.count).p, test: "McNemar's exact test"};
  }
  if (changed.length > MOST_FLIPPED) return {p: tTest(totals).p, test: "paired t test"};
  const isExact = 2 ** changed.length <= flipping.flips;
  return {p: signFlipTests([changed], flipping)[0], test: isExact ? "exact permutation test" : "permutation test"};
}

/** The true difference that a test at the 5% level would find 80% of the time, at the interval's standard error. */
export function detectable({lo, hi}: Interval, clusters: number): number {
  if (clusters < FEWEST_CLUSTERS) return Number.NaN;
  const critical = studentCritical(0.05, clusters - 1);
  return ((critical + studentCritical(0.4, clusters - 1)) * (hi - lo)) / (2 * critical);
}
