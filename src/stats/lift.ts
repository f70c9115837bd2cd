import {forEachResample, type Replicates, type Resampling} from "./bootstrap.js";
import {byValue, cross, type Factor, firstRows} from "./factor.js";
import {countBy, gatherCodes, sumBy} from "./vectors.js";

/** Rows summed by (score level, cluster), highest level first. */
interface Ranking {
  cluster: Int32Array;
  count: Float64Array;
  total: Float64Array;
  /** Where each level's cells end. */
  levelEnds: Int32Array;
}

function rank(score: Float64Array, outcome: Float64Array, clusters: Factor): Ranking {
  const levels = byValue(score.map((value) => -value));
  const cells = cross(levels, clusters);
  const rows = firstRows(cells);
  const levelEnds = new Int32Array(levels.count);
  rows.forEach((row, cell) => {
    levelEnds[levels.codes[row]] = cell + 1;
  });
  return {
    cluster: gatherCodes(clusters.codes, rows),
    count: countBy(cells.codes, cells.count),
    total: sumBy(cells.codes, cells.count, outcome),
    levelEnds,
  };
}

/** Rows tied at the cut share the places left equally: the expectation under random tie-breaking. */
function meanOfTop({cluster, count, total, levelEnds}: Ranking, draws: Uint8Array, places: number): number {
  let left = places;
  let taken = 0;
  for (let level = 0, cell = 0; level < levelEnds.length; level++) {
    let rows = 0;
    let outcome = 0;
    for (const end = levelEnds[level]; cell < end; cell++) {
      rows += draws[cluster[cell]] * count[cell];
      outcome += draws[cluster[cell]] * total[cell];
    }
    if (rows >= left) return (taken + (outcome * left) / rows) / places;
    taken += outcome;
    left -= rows;
  }
  return taken / places;
}

/** For each score: the mean outcome of the top `budget` share of rows, less the mean of all. Each resample recuts. */
export function lifts(
  scores: readonly Float64Array[],
  outcome: Float64Array,
  clusters: Factor,
  budget: number,
  resampling: Resampling,
): Replicates[] {
  const rankings = scores.map((score) => rank(score, outcome, clusters));
  const sizes = countBy(clusters.codes, clusters.count);
  const totals = sumBy(clusters.codes, clusters.count, outcome);
  const results = scores.map(() => new Float64Array(1 + resampling.resamples));
  forEachResample(clusters.count, resampling, (draws, replicate) => {
    let rows = 0;
    let total = 0;
    for (let cluster = 0; cluster < draws.length; cluster++) {
      rows += draws[cluster] * sizes[cluster];
      total += draws[cluster] * totals[cluster];
    }
    for (let i = 0; i < rankings.length; i++) {
      results[i][replicate] = meanOfTop(rankings[i], draws, budget * rows) - total / rows;
    }
  });
  return results;
}
