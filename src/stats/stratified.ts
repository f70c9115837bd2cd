import {type Replicates, type Resampling, resampleTotals} from "./bootstrap.js";
import {hash32} from "./hash.js";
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
export interface Tally {
  sum: Replicates;
  count: Replicates;
  /** How many clusters have a row in it. */
  clusters: number;
}

/** Resamples whole clusters within strata. Calls with the same strata and seed make the same draws. */
export function tallyWithinStrata(strata: Strata, series: readonly Series[], {resamples, seed}: Resampling): Tally[] {
  const {names, sizes, stratumOf, clusterOf} = strata;
  const sets = names.map(() => new ColumnSet());
  const parts = series.map(({rows, values}) => {
    const sums = new Array<Float64Array>(names.length);
    const counts = new Array<Float64Array>(names.length);
    let clusters = 0;
    for (let i = 0; i < rows.length; i++) {
      const stratum = stratumOf[rows[i]];
      const cluster = clusterOf[rows[i]];
      if (!sums[stratum]) {
        sums[stratum] = new Float64Array(sizes[stratum]);
        counts[stratum] = new Float64Array(sizes[stratum]);
      }
      sums[stratum][cluster] += values[i];
      if (counts[stratum][cluster]++ === 0) clusters++;
    }
    const place = (columns: Float64Array[]): Place[] =>
      columns.flatMap((column, stratum) => ({stratum, column: sets[stratum].add(column)}));
    return {sum: place(sums), count: place(counts), clusters};
  });
  const totals = sets.map(({columns}, stratum) => {
    const clusters = {codes: indices(sizes[stratum]), count: sizes[stratum]};
    const own = {resamples, seed: hash32(`${seed}:${names[stratum]}`)};
    return columns.length > 0 ? resampleTotals({clusters}, columns, own) : [];
  });
  const added = new Map<string, Replicates>();
  const addUp = (places: Place[]): Replicates => {
    if (places.length === 1) return totals[places[0].stratum][places[0].column];
    const key = JSON.stringify(places);
    const known = added.get(key);
    if (known) return known;
    const result = new Float64Array(1 + resamples);
    for (const {stratum, column} of places) {
      const total = totals[stratum][column];
      for (let i = 0; i < result.length; i++) result[i] += total[i];
    }
    added.set(key, result);
    return result;
  };
  return parts.map(({sum, count, clusters}) => ({sum: addUp(sum), count: addUp(count), clusters}));
}

interface Place {
  stratum: number;
  column: number;
}

/** Keeps equal columns once. Most denominators repeat, so this about halves the work. */
class ColumnSet {
  readonly columns: Float64Array[] = [];
  private readonly byDigest = new Map<number, number>();

  add(column: Float64Array): number {
    let digest = 0;
    for (let i = 0; i < column.length; i++) digest += column[i] * (Math.imul(i * i + 1, 0x9e3779b1) >>> 8);
    const known = this.byDigest.get(digest);
    if (known !== undefined && areEqual(this.columns[known], column)) return known;
    this.byDigest.set(digest, this.columns.length);
    return this.columns.push(column) - 1;
  }
}

function areEqual(a: Float64Array, b: Float64Array): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
