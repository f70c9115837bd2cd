import {type Replicates, type Resampling, resampleTotals} from "../stats/bootstrap.js";
import {ColumnSet} from "../stats/column-set.js";
import {spreadOf} from "../stats/kernel/vector-ops.js";
import type {Series, Strata} from "../stats/stratified.js";
import {indices, sum} from "../stats/vectors.js";
import {getOrAdd} from "../tables/get-or-add.js";
import type {Quantity} from "./quantity.js";

/** A series' sum and number of rows in each cluster, and in all. */
export interface ClusterTotals {
  sums: Float64Array;
  counts: Float64Array;
  total: number;
  size: number;
  /** Kept by `clustersOf`. */
  clusters?: number;
}

/** Intervals and tests need only a series' totals, so a series may be given as these. */
export type SeriesOrTotals = Series | ClusterTotals;

export const sizeOf = (series: SeriesOrTotals): number => ("rows" in series ? series.rows.length : series.size);

const known = new WeakMap<Series, ClusterTotals>();

/** A series is numbered within one set of strata, so its totals are made once. */
export function clusterTotals(series: SeriesOrTotals, {sizes, stratumOf, clusterOf}: Strata): ClusterTotals {
  if ("sums" in series) return series;
  return getOrAdd(known, series, () => {
    const starts = new Int32Array(sizes.length);
    for (let stratum = 1; stratum < sizes.length; stratum++) starts[stratum] = starts[stratum - 1] + sizes[stratum - 1];
    const {rows, values} = series;
    const sums = new Float64Array(sum(sizes));
    const counts = new Float64Array(sums.length);
    for (let i = 0; i < rows.length; i++) {
      const cluster = starts[stratumOf[rows[i]]] + clusterOf[rows[i]];
      sums[cluster] += values[i];
      counts[cluster]++;
    }
    return {sums, counts, total: sum(sums), size: rows.length};
  });
}

/** How many clusters have a row in a series. */
export function clustersOf(series: SeriesOrTotals, strata: Strata): number {
  const totals = clusterTotals(series, strata);
  totals.clusters ??= spreadOf(totals.sums, totals.counts, 0).clusters;
  return totals.clusters;
}

/** Each series' sum and number of rows in every resample of whole clusters within strata. Series may share these arrays. */
export function resampledTotals(
  series: readonly SeriesOrTotals[],
  strata: Strata,
  resampling: Resampling,
): {sum: Replicates; count: Replicates}[] {
  const columns = new ColumnSet();
  const places = series
    .map((one) => clusterTotals(one, strata))
    .map(({sums, counts}) => [columns.add(sums), columns.add(counts)]);
  const count = sum(strata.sizes);
  const each = strata.names.map((name, stratum) => ({name, size: strata.sizes[stratum]}));
  const totals = resampleTotals(
    {clusters: {codes: indices(count), count}, strata: each.length > 0 ? each : undefined},
    columns.list,
    resampling,
  );
  return places.map(([sum, count]) => ({sum: totals[sum], count: totals[count]}));
}

/** A mean of one cluster shows nothing of how clusters vary, so a quantity that needs one has no interval. */
export function restsOnOneCluster({series, mayLoseParts}: Quantity, strata: Strata): boolean {
  return series[mayLoseParts ? "every" : "some"]((one) => clustersOf(one, strata) < 2);
}

/** Clusters that are all drawn together, as one stratum. */
export function unstratified({codes, count}: {codes: Int32Array; count: number}): Strata {
  return {names: [], sizes: Int32Array.of(count), stratumOf: new Int32Array(codes.length), clusterOf: codes};
}
