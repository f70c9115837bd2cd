import {type Replicates, type Resampling, resampleTotals} from "./bootstrap.js";
import {ColumnSet} from "./column-set.js";
import {indices} from "./vectors.js";

/** Rows in clusters, and clusters in strata. Each stratum's clusters are drawn apart, so that it keeps its size. */
export interface Strata {
  /** These seed the draws, so that one stratum's do not depend on which others there are. */
  names: readonly string[];
  sizes: Int32Array;
  /** By row: its stratum, and its cluster's number within that stratum. */
  stratumOf: Int32Array;
  clusterOf: Int32Array;
}

/** Some of the rows, each with a value. */
export interface Series {
  rows: Int32Array;
  values: Float64Array;
}

/** A series' sum and number of rows in every resample. Tallies may share these arrays. */
export interface ResampledTotals {
  sum: Replicates;
  count: Replicates;
  /** How many clusters have a row in it. */
  clusters: number;
}

/** Resamples whole clusters within strata. Calls with the same strata and seed make the same draws. */
export function tallyWithinStrata(
  strata: Strata,
  series: readonly Series[],
  resampling: Resampling,
): ResampledTotals[] {
  const {names, sizes, stratumOf, clusterOf} = strata;
  const each = names.map((name, stratum) => ({name, size: sizes[stratum]}));
  const starts = new Int32Array(names.length + 1);
  for (let stratum = 0; stratum < names.length; stratum++) starts[stratum + 1] = starts[stratum] + sizes[stratum];
  // A series that lies in one stratum is summed over that one alone. The last set is for all the others.
  const sets = [...names, "all"].map(() => new ColumnSet());
  const parts = series.map(({rows, values}) => {
    let within = 0;
    while (within < rows.length && stratumOf[rows[within]] === stratumOf[rows[0]]) within++;
    const set = rows.length > 0 && within === rows.length ? stratumOf[rows[0]] : names.length;
    const offset = set < names.length ? starts[set] : 0;
    const sums = new Float64Array(sizes[set] ?? starts[set]);
    const counts = new Float64Array(sums.length);
    let clusters = 0;
    for (let i = 0; i < rows.length; i++) {
      const cluster = starts[stratumOf[rows[i]]] + clusterOf[rows[i]] - offset;
      sums[cluster] += values[i];
      if (counts[cluster]++ === 0) clusters++;
    }
    return {set, sum: sets[set].add(sums), count: sets[set].add(counts), clusters};
  });
  const totals = sets.map(({list: columns}, set) => {
    if (columns.length === 0) return [];
    const clusters = {codes: indices(columns[0].length), count: columns[0].length};
    return resampleTotals({clusters, strata: each[set] ? [each[set]] : each}, columns, resampling);
  });
  return parts.map(({set, sum, count, clusters}) => ({sum: totals[set][sum], count: totals[set][count], clusters}));
}
