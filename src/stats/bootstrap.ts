import {cross, type Factor, firstRows} from "./factor.js";
import {hash32} from "./hash.js";
import {closeKernel, openKernel, PANEL_BYTES} from "./kernel/kernel.js";
import {sum, sumBy} from "./vectors.js";

export interface Resampling {
  resamples: number;
  seed: number;
}

/** One statistic in every resample. Entry 0 is the observed sample, so one formula gives estimate and interval. */
export type Replicates = Float64Array;

/** What a bootstrap draws: whole clusters of rows and, for a crossed bootstrap, a second kind independently. */
export interface Clustering {
  clusters: Factor;
  crossedWith?: Factor;
  /** Consecutive runs of clusters that are drawn apart, each seeded by its name, so that each keeps its size. */
  strata?: readonly {name: string; size: number}[];
}

/** A statistic that is a function of column totals. */
export interface Totalled<Result> {
  clustering: Clustering;
  /** One value per row. */
  columns: readonly Float64Array[];
  finish(totals: Replicates[]): Result;
}

/** As many as the kernel's `sumResamples` takes. */
const REPLICATE_BLOCK = 32;

export const streamOf = (seed: number, factor: "clusters" | "crossed"): number => hash32(`${seed}:${factor}`);

/**
 * Each column's total in every resample. The draws depend only on the seed and the number of clusters, so separate
 * calls on one sample are paired.
 *
 * A crossed bootstrap sums blocks of rows in 32 bits, which is twice as fast and good to about seven digits: give a
 * small difference a column of its own. Observed totals always have 64 bits.
 */
export function resampleTotals(
  {clusters, crossedWith, strata}: Clustering,
  columns: readonly Float64Array[],
  {resamples, seed}: Resampling,
): Replicates[] {
  const totals = columns.map((column) => new Float64Array(1 + resamples).fill(sum(column), 0, 1));
  if (resamples === 0) return totals;
  const draws = strata?.map(({name, size}) => [size, streamOf(hash32(`${seed}:${name}`), "clusters")]) ?? [
    [clusters.count, streamOf(seed, "clusters")],
  ];
  const cells = crossedWith ? cross(clusters, crossedWith) : clusters;
  const Lanes = crossedWith ? Float32Array : Float64Array;
  const panelWidth = PANEL_BYTES / Lanes.BYTES_PER_ELEMENT;
  const panels = Math.ceil(columns.length / panelWidth);
  // Without a second factor every row shares one extra unit, which is always drawn once.
  const secondCount = crossedWith?.count ?? 1;
  const countBytes = clusters.count + secondCount;
  const {kernel, buffer, at} = openKernel({
    values: panels * cells.count * PANEL_BYTES,
    units: cells.count * 8,
    counts: 2 * REPLICATE_BLOCK * countBytes,
    sums: REPLICATE_BLOCK * panels * panelWidth * 8,
  });

  const values = new Lanes(buffer, at.values, panels * cells.count * panelWidth);
  columns.forEach((column, index) => {
    const byCell = sumBy(cells.codes, cells.count, column);
    const start = Math.floor(index / panelWidth) * cells.count * panelWidth + (index % panelWidth);
    for (let cell = 0; cell < cells.count; cell++) values[start + cell * panelWidth] = byCell[cell];
  });
  const units = new Uint32Array(buffer, at.units, cells.count * 2);
  firstRows(cells).forEach((row, cell) => {
    units[2 * cell] = clusters.codes[row];
    units[2 * cell + 1] = clusters.count + (crossedWith?.codes[row] ?? 0);
  });

  const width = panels * panelWidth;
  const sums = new Float64Array(buffer, at.sums, REPLICATE_BLOCK * width);
  draws.push([secondCount, streamOf(seed, "crossed")]);
  for (let first = 1; first <= resamples; first += REPLICATE_BLOCK) {
    const size = Math.min(REPLICATE_BLOCK, resamples + 1 - first);
    for (let i = 0; i < size; i++) {
      let counts = at.counts + i * countBytes;
      for (const draw of draws) {
        kernel.drawCounts(counts, draw[0], draw[1], first + i);
        counts += draw[0];
      }
    }
    const single = Lanes === Float32Array;
    kernel.sumResamples(single, at.sums, at.values, columns.length, at.units, cells.count, at.counts, countBytes);
    for (let column = 0; column < totals.length; column++) {
      const target = totals[column];
      for (let i = 0; i < size; i++) target[first + i] = sums[i * width + column];
    }
  }
  closeKernel(kernel);
  return totals;
}

export function resampleAll<Result>(statistics: readonly Totalled<Result>[], resampling: Resampling): Result[] {
  return finishAll(statistics, (clustering, columns) => resampleTotals(clustering, columns, resampling));
}

/** Works out many statistics, with one call of `replicate` for all that share a `clustering` object, and each column once. */
export function finishAll<Result>(
  statistics: readonly Totalled<Result>[],
  replicate: (clustering: Clustering, columns: Float64Array[]) => Replicates[],
): Result[] {
  const results = new Array<Result>(statistics.length);
  for (const clustering of new Set(statistics.map((statistic) => statistic.clustering))) {
    const sharing = statistics.filter((statistic) => statistic.clustering === clustering);
    const columns = [...new Set(sharing.flatMap((statistic) => statistic.columns))];
    const totals = replicate(clustering, columns);
    const totalOf = new Map(columns.map((column, index) => [column, totals[index]]));
    statistics.forEach(({clustering: own, columns, finish}, index) => {
      if (own === clustering) results[index] = finish(columns.map((column) => totalOf.get(column) as Replicates));
    });
  }
  return results;
}

/** Chains a further step onto a statistic's result. */
export function andThen<From, To>(statistic: Totalled<From>, next: (result: From) => To): Totalled<To> {
  return {...statistic, finish: (totals) => next(statistic.finish(totals))};
}

/** Joins statistics of one clustering, so that their replicates can be compared. */
export function together<Result>(statistics: readonly Totalled<Result>[]): Totalled<Result[]> {
  return {
    clustering: statistics[0].clustering,
    columns: statistics.flatMap(({columns}) => columns),
    finish: (totals) => {
      const left = [...totals];
      return statistics.map(({columns, finish}) => finish(left.splice(0, columns.length)));
    },
  };
}

/** How often each row counts in one resample (from 1) of `resampleTotals`. */
export function rowDraws({clusters, crossedWith}: Clustering, seed: number, replicate: number): Float64Array {
  const draws = new Float64Array(clusters.codes.length).fill(1);
  for (const [stream, factor] of [
    ["clusters", clusters],
    ["crossed", crossedWith],
  ] as const) {
    if (!factor) continue;
    const {kernel, buffer, at} = openKernel({counts: factor.count});
    kernel.drawCounts(at.counts, factor.count, streamOf(seed, stream), replicate);
    const counts = new Uint8Array(buffer, at.counts, factor.count);
    for (let row = 0; row < draws.length; row++) draws[row] *= counts[factor.codes[row]];
    closeKernel(kernel);
  }
  return draws;
}

/**
 * For statistics that are no function of totals: visits how often each cluster is drawn, in the observed sample
 * (replicate 0) and then in the same resamples as `resampleTotals`.
 */
export function forEachResample(
  clusterCount: number,
  {resamples, seed}: Resampling,
  visit: (counts: Uint8Array, replicate: number) => void,
): void {
  const {kernel, buffer, at} = openKernel({counts: clusterCount});
  const counts = new Uint8Array(buffer, at.counts, clusterCount).fill(1);
  const stream = streamOf(seed, "clusters");
  for (let replicate = 0; replicate <= resamples; replicate++) {
    if (replicate > 0) kernel.drawCounts(at.counts, clusterCount, stream, replicate);
    visit(counts, replicate);
  }
  closeKernel(kernel);
}
