import type {Replicates} from "../stats/bootstrap.js";
import {wilson} from "../stats/classical.js";
import {studentCritical} from "../stats/distributions.js";
import type {Interval} from "../stats/interval.js";
import {addTo, meansLeavingOut, scratchArrays} from "../stats/kernel/vector-ops.js";
import {type Jackknifed, jackknifeOf, type SizedJackknifed, settled} from "../stats/leave-out.js";
import {whereAllAgree} from "../stats/small-samples.js";
import type {Strata} from "../stats/stratified.js";
import {clamp, sum} from "../stats/vectors.js";
import {clusterTotals, restsOnOneCluster} from "./cluster-totals.js";
import type {Quantity} from "./quantity.js";

/** A quantity's interval, its test and the differences that it is a side of all need this. Its copies share its `series`. */
const known = new WeakMap<Quantity["series"], Pick<Quantity, "combine"> & {strata: Strata; found: SizedJackknifed}>();

export function jackknife(quantity: Quantity, strata: Strata): SizedJackknifed {
  const {series, combine} = quantity;
  const earlier = known.get(series);
  if (earlier?.combine === combine && earlier.strata === strata) return earlier.found;
  const found = quantity.separateSides ? ofSides(quantity, quantity.separateSides, strata) : ofWhole(quantity, strata);
  known.set(series, {combine, strata, found});
  return found;
}

function ofWhole(quantity: Quantity, strata: Strata): SizedJackknifed {
  const totals = quantity.series.map((one) => clusterTotals(one, strata));
  const [spare, ...means] = scratchArrays(1 + totals.length, sum(strata.sizes) + 1);
  const replicates = quantity.combine(totals.map((one, place) => meansLeavingOut(one, means[place])));
  const sizes = spare.subarray(0, -1);
  sizes.set(totals[0].counts);
  for (const {counts} of totals.slice(1)) addTo(sizes, counts);
  const found = jackknifeOf(replicates, sizes);
  // It would take another pass to count the clusters of a lone series.
  if (totals.length === 1) totals[0].clusters = found.clusters;
  found.variance = restsOnOneCluster(quantity, strata) ? Number.NaN : withinStrata(found, replicates, sizes, strata);
  return found;
}

/** Sides with no cluster in common are independent, so their variances add. */
function ofSides(difference: Quantity, quantities: Quantity[], strata: Strata): SizedJackknifed {
  const sides = quantities.map((side) => jackknife(side, side.strata ?? strata));
  const [own, other] = sides;
  const apart = settled({
    value: own.value - other.value,
    variance: own.variance + other.variance,
    clusters: own.clusters + other.clusters,
    rows: own.rows + other.rows,
    squaredSizes: own.squaredSizes + other.squaredSizes,
  });
  const whole = difference.sharesNoCluster ? apart : ofWhole(difference, strata);
  const found = whole.clusters < apart.clusters ? whole : apart;
  return {...found, degrees: Math.min(found.degrees, welch(sides))};
}

/** Each stratum's size is fixed by design, so the differences between strata add no variance. */
function withinStrata(
  {variance, clusters}: Jackknifed,
  replicates: Replicates,
  sizes: Float64Array,
  strata: Strata,
): number {
  if (strata.sizes.length === 1) return variance;
  let [start, between, used] = [0, 0, 0];
  for (const size of strata.sizes) {
    let [change, rows] = [0, 0];
    for (const end = start + size; start < end; start++) {
      change += replicates[start + 1] - replicates[0];
      rows += sizes[start];
    }
    if (rows === 0) continue;
    between += (change * change) / size;
    used++;
  }
  if (used === 1 || clusters < 2 * used) return variance;
  const within = variance - (between * (clusters - 1)) / clusters;
  return within < 1e-9 * variance ? 0 : (within * (clusters - 1)) / (clusters - used);
}

/** The degrees of freedom of a sum of independent variances, so that a small side is not credited with a large one's. */
function welch(sides: Jackknifed[]): number {
  const total = sum(sides.map(({variance}) => variance));
  const degrees = 1 / sum(sides.map(({variance, degrees}) => (variance / total) ** 2 / degrees));
  return degrees || Math.min(...sides.map(({degrees}) => degrees));
}

/** The variance that one more changed answer would add. A side whose answers are all alike would otherwise seem certain. */
export const oneMoreChange = ({answers}: Pick<Quantity, "answers">): number => (answers ? 1 / answers ** 2 : 0);

/**
 * The recommended 95% interval. A plain t interval covers too little where outcomes are 0 or 1 and nearly all alike. So
 * a mean of those gets Wilson's interval for its effective size, and a difference gets the variance of one more change.
 */
export function jackknifeInterval(
  {value, variance, degrees, clusters}: Jackknifed,
  {range, answers}: Pick<Quantity, "range" | "answers">,
): Interval {
  const spread = variance + oneMoreChange({answers});
  if (spread === 0) return whereAllAgree(value, clusters, range);
  if (Number.isNaN(spread)) return {value, lo: Number.NaN, hi: Number.NaN};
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
