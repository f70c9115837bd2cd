import type {Replicates} from "../stats/bootstrap.js";
import {wilson} from "../stats/classical.js";
import {studentCritical} from "../stats/distributions.js";
import type {Interval} from "../stats/interval.js";
import type {Strata} from "../stats/stratified.js";
import {clamp, sum} from "../stats/vectors.js";
import {type ClusterTotals, clusterSizes, clusterTotals} from "./cluster-totals.js";
import type {Quantity} from "./quantity.js";

/** A quantity with its delete-one-cluster jackknife variance, which is NaN where a series has only one cluster. */
export interface Jackknifed {
  value: number;
  variance: number;
  /** Of Student's t: one less than the number of equal clusters that would carry as much information. */
  degrees: number;
  clusters: number;
}

/** Thirds that cancel leave about 1e-17, which would put a mean on one side of zero. */
export const NO_CHANGE = 1e-12;

const scratch: Replicates[] = [];

/** Entry 0 is the mean, and each further one the mean without a cluster. */
function leavingEachOut({sums, counts}: ClusterTotals, place: number): Replicates {
  if (scratch[place]?.length !== sums.length + 1) scratch[place] = new Float64Array(sums.length + 1);
  const [means, total, count] = [scratch[place], sum(sums), sum(counts)];
  means[0] = total / count;
  for (let cluster = 0; cluster < sums.length; cluster++)
    means[cluster + 1] = (total - sums[cluster]) / (count - counts[cluster]);
  return means;
}

export function jackknife({series, combine}: Quantity, strata: Strata): Jackknifed {
  const totals = series.map((one) => clusterTotals(one, strata));
  const replicates = combine(totals.map(leavingEachOut));
  const sizes = clusterSizes(totals);
  let [clusters, rows, squaredSizes, squares] = [0, 0, 0, 0];
  for (let cluster = 0; cluster < sizes.length; cluster++) {
    if (sizes[cluster] === 0) continue;
    clusters++;
    rows += sizes[cluster];
    squaredSizes += sizes[cluster] * sizes[cluster];
    squares += (replicates[cluster + 1] - replicates[0]) ** 2;
  }
  const [value] = replicates;
  const variance = totals.some((own) => own.clusters < 2) ? Number.NaN : ((clusters - 1) / clusters) * squares;
  return {
    value: Math.abs(value) < NO_CHANGE * Math.sqrt(squares) ? 0 : value,
    variance: variance < (NO_CHANGE * value) ** 2 ? 0 : variance,
    degrees: Math.max(1, (rows * rows) / squaredSizes - 1),
    clusters,
  };
}

/**
 * The recommended 95% interval. A plain t interval covers too little where outcomes are 0 or 1 and nearly all alike. So
 * a mean of those gets Wilson's interval for its effective size, and a difference gets the variance of one more change.
 */
export function jackknifeInterval(
  {value, variance, degrees, clusters}: Jackknifed,
  {range, answers}: Pick<Quantity, "range" | "answers">,
): Interval {
  const spread = variance + (answers ? 1 / answers ** 2 : 0);
  if (!(spread > 0)) return {value, lo: Number.NaN, hi: Number.NaN};
  const t = studentCritical(0.05, degrees);
  const [least, most] = range ?? [-Infinity, Infinity];
  if (answers && least === 0) {
    const size = variance > 0 ? Math.min((value * (1 - value)) / variance, answers) : clusters;
    return {...wilson(value * size, size, t), value};
  }
  const reach = t * Math.sqrt(spread);
  return {value, lo: clamp(value - reach, least, most), hi: clamp(value + reach, least, most)};
}

/** With G clusters, the smallest two-sided p of a sign test is 2 / 2^G. */
export const FEWEST_CLUSTERS = 6;

/** The true difference that a test at the 5% level would find 80% of the time, at this standard error. */
export function detectable({variance, degrees, clusters}: Jackknifed): number {
  if (clusters < FEWEST_CLUSTERS || variance === 0) return Number.NaN;
  return (studentCritical(0.05, degrees) + studentCritical(0.4, degrees)) * Math.sqrt(variance);
}
