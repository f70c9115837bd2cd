import {type Replicates, type Resampling, resampleTotals} from "../stats/bootstrap.js";
import {ColumnSet} from "../stats/column-set.js";
import type {Series, Strata} from "../stats/stratified.js";
import {indices, sum} from "../stats/vectors.js";
import type {Quantity} from "./quantity.js";

/** A series' sum and number of rows in each cluster. */
export interface ClusterTotals {
  sums: Float64Array;
  counts: Float64Array;
  /** How many clusters have a row in it. */
  clusters: number;
}

const known = new WeakMap<Series, ClusterTotals>();

/** A series is numbered within one set of strata, so its totals are made once. */
export function clusterTotals(series: Series, {sizes, stratumOf, clusterOf}: Strata): ClusterTotals {
  let totals = known.get(series);
  if (totals) return totals;
  const starts = new Int32Array(sizes.length);
  for (let stratum = 1; stratum < sizes.length; stratum++) starts[stratum] = starts[stratum - 1] + sizes[stratum - 1];
  const {rows, values} = series;
  const sums = new Float64Array(sum(sizes));
  const counts = new Float64Array(sums.length);
  let clusters = 0;
  for (let i = 0; i < rows.length; i++) {
    const cluster = starts[stratumOf[rows[i]]] + clusterOf[rows[i]];
    sums[cluster] += values[i];
    if (counts[cluster]++ === 0) clusters++;
  }
  totals = {sums, counts, clusters};
  known.set(series, totals);
  return totals;
}

/** Each series' sum and number of rows in every resample of whole clusters within strata. Series may share these arrays. */
export function resampledTotals(
  series: readonly Series[],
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
  return series[mayLoseParts ? "every" : "some"]((one) => clusterTotals(one, strata).clusters < 2);
}

/** Each cluster's number of rows in all the series together. */
export function clusterSizes(totals: readonly ClusterTotals[]): Float64Array {
  if (totals.length === 1) return totals[0].counts;
  const sizes = new Float64Array(totals[0].counts.length);
  for (const {counts} of totals)
    for (let cluster = 0; cluster < sizes.length; cluster++) sizes[cluster] += counts[cluster];
  return sizes;
}

/** Clusters that are all drawn together, as one stratum. */
export function unstratified({codes, count}: {codes: Int32Array; count: number}): Strata {
  return {names: [], sizes: Int32Array.of(count), stratumOf: new Int32Array(codes.length), clusterOf: codes};
}
