import type {Clustering, Replicates} from "./bootstrap.js";
import {cross, type Factor} from "./factor.js";
import {spreadOf} from "./kernel/vector-ops.js";
import {countBy, sum} from "./vectors.js";

/** A statistic with its delete-one-cluster jackknife variance, which is NaN where it rests on one cluster. */
export interface Jackknifed {
  value: number;
  variance: number;
  /** Of Student's t: one less than the number of equal clusters that would carry as much information. */
  degrees: number;
  clusters: number;
}

/** Thirds that cancel leave about 1e-17, which would put a mean on one side of zero. */
export const NO_CHANGE = 1e-12;

/** With the clusters' numbers of rows summed, and summed after squaring, from which the degrees of freedom follow. */
export type SizedJackknifed = Jackknifed & {rows: number; squaredSizes: number};

/** From entry `first` on, the replicates are the statistic without each cluster. `sizes` has the clusters' numbers of rows. */
export function jackknifeOf(replicates: Replicates, sizes: Float64Array, first = 1): SizedJackknifed {
  const value = replicates[0];
  const {clusters, rows, squaredSizes, squares} = spreadOf(
    replicates.subarray(first, first + sizes.length),
    sizes,
    value,
  );
  const variance = clusters < 2 ? Number.NaN : ((clusters - 1) / clusters) * squares;
  return settled({value, variance, clusters, rows, squaredSizes});
}

/** Adds the degrees of freedom, and makes a value or a variance that is mere rounding zero. */
export function settled({
  value,
  variance,
  clusters,
  rows,
  squaredSizes,
}: Omit<SizedJackknifed, "degrees">): SizedJackknifed {
  return {
    value: Math.abs(value) < NO_CHANGE * Math.sqrt(variance) ? 0 : value,
    variance: variance < (NO_CHANGE * value) ** 2 ? 0 : variance,
    degrees: Math.max(1, (rows * rows) / squaredSizes - 1),
    clusters,
    rows,
    squaredSizes,
  };
}

type Way = Factor & {sizes: Float64Array};

const knownWays = new WeakMap<Clustering, Way[]>();

/** What is left out in turn: each cluster and, where two kinds are crossed, each of the second kind and each pair. */
function waysOf(clustering: Clustering): Way[] {
  if (!knownWays.has(clustering)) {
    const {clusters, crossedWith} = clustering;
    const factors = crossedWith ? [clusters, crossedWith, cross(clusters, crossedWith)] : [clusters];
    knownWays.set(
      clustering,
      factors.map((factor) => ({...factor, sizes: countBy(factor.codes, factor.count)})),
    );
  }
  return knownWays.get(clustering) as Way[];
}

function takeOff(totals: Float64Array, codes: Int32Array, column: Float64Array): void {
  for (let row = 0; row < codes.length; row++) totals[codes[row]] -= column[row];
}

/** The jackknife's counterpart of `resampleTotals`: each column's total, and then its total without each cluster. */
export function leaveOutTotals(clustering: Clustering, columns: readonly Float64Array[]): Replicates[] {
  const ways = waysOf(clustering);
  const length = 1 + sum(ways.map(({count}) => count));
  return columns.map((column) => {
    const totals = new Float64Array(length).fill(sum(column));
    let first = 1;
    for (const {codes, count} of ways) {
      takeOff(totals.subarray(first), codes, column);
      first += count;
    }
    return totals;
  });
}

/**
 * For a statistic of `leaveOutTotals`. Two crossed kinds' variances both count the noise of each pair, so that is taken
 * off once, but never to leave less than either's own (MacKinnon, Nielsen and Webb's two-way jackknife).
 */
export function jackknifeOfTotals(replicates: Replicates, clustering: Clustering): Jackknifed {
  let first = 1;
  const [one, other, both] = waysOf(clustering).map(({sizes}) => {
    first += sizes.length;
    return jackknifeOf(replicates, sizes, first - sizes.length);
  });
  if (!other) return one;
  return {
    value: one.value,
    variance: Math.max(one.variance + other.variance - both.variance, one.variance, other.variance),
    degrees: Math.min(one.degrees, other.degrees),
    clusters: Math.min(one.clusters, other.clusters),
  };
}
