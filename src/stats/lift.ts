import {forEachResample, type Replicates, type Resampling} from "./bootstrap.js";
import {byValue, cross, type Factor, firstRows} from "./factor.js";
import {closeKernel, openKernel, PANEL_BYTES} from "./kernel/kernel.js";
import {countBy, gatherCodes, sumBy} from "./vectors.js";

/** Resamples that are cut together, as the columns of one panel. */
const BLOCK = PANEL_BYTES / 8;

/** Rows summed into cells by (score level, cluster), highest level first. */
interface Ranking {
  cluster: Int32Array;
  count: Float64Array;
  total: Float64Array;
  /** Where each level's cells start, and the last one's end. */
  edges: Int32Array;
}

function rank(score: Float64Array, outcome: Float64Array, clusters: Factor): Ranking {
  const levels = byValue(score.map((value) => -value));
  const cells = cross(levels, clusters);
  const rows = firstRows(cells);
  const edges = new Int32Array(levels.count + 1);
  for (let cell = 0; cell < cells.count; cell++) edges[levels.codes[rows[cell]] + 1] = cell + 1;
  return {
    cluster: gatherCodes(clusters.codes, rows),
    count: countBy(cells.codes, cells.count),
    total: sumBy(cells.codes, cells.count, outcome),
    edges,
  };
}

/** The rows and the total outcome at one level of one ranking, in each resample of a block. */
class LevelTotals {
  /** Write here how often each cluster is drawn, by cluster and then by resample. */
  readonly draws: Float64Array;
  readonly rows: Float64Array;
  readonly outcome: Float64Array;
  /** Fills `rows` and `outcome`. */
  readonly sum: (ranking: number, level: number) => void;
  readonly close: () => void;

  constructor(rankings: readonly Ranking[], clusters: number) {
    const starts = [0];
    for (const {cluster} of rankings) starts.push(starts[starts.length - 1] + cluster.length);
    const cells = starts[rankings.length];
    const lists = {cluster: cells * 4, count: cells * 8, total: cells * 8};
    const {kernel, buffer, at} = openKernel({draws: clusters * PANEL_BYTES, sums: 2 * PANEL_BYTES, ...lists});
    rankings.forEach(({cluster, count, total}, index) => {
      new Int32Array(buffer, at.cluster).set(cluster, starts[index]);
      new Float64Array(buffer, at.count).set(count, starts[index]);
      new Float64Array(buffer, at.total).set(total, starts[index]);
    });
    const sums = new Float64Array(buffer, at.sums, 2 * BLOCK);
    this.draws = new Float64Array(buffer, at.draws, clusters * BLOCK);
    this.rows = sums.subarray(0, BLOCK);
    this.outcome = sums.subarray(BLOCK);
    this.close = () => closeKernel(kernel);
    this.sum = (ranking, level) => {
      const {edges} = rankings[ranking];
      const first = starts[ranking] + edges[level];
      const size = edges[level + 1] - edges[level];
      sums.fill(0);
      kernel.sumListed(at.sums, at.draws, true, at.cluster + 4 * first, at.count + 8 * first, size);
      kernel.sumListed(at.sums + PANEL_BYTES, at.draws, true, at.cluster + 4 * first, at.total + 8 * first, size);
    };
  }
}

const left = new Float64Array(BLOCK);
const taken = new Float64Array(BLOCK);

/**
 * The total outcome of the top `places` rows, until the next call. Rows tied at the cut share the places left equally:
 * the expectation under random tie-breaking.
 */
function totalsOfTop(totals: LevelTotals, ranking: number, levels: number, places: Float64Array): Float64Array {
  const {rows, outcome} = totals;
  left.set(places);
  taken.fill(0);
  for (let level = 0, isFull = false; level < levels && !isFull; level++) {
    totals.sum(ranking, level);
    isFull = true;
    for (let i = 0; i < BLOCK; i++) {
      if (left[i] <= 0) continue;
      taken[i] += rows[i] > left[i] ? (outcome[i] * left[i]) / rows[i] : outcome[i];
      left[i] -= rows[i];
      isFull &&= left[i] <= 0;
    }
  }
  return taken;
}

/** For each score: the mean outcome of the top `budget` share of rows, less the mean of all. Each resample recuts. */
export function lifts(
  scores: readonly Float64Array[],
  outcome: Float64Array,
  clusters: Factor,
  budget: number,
  resampling: Resampling,
): Replicates[] {
  const results = scores.map(() => new Float64Array(1 + resampling.resamples).fill(Number.NaN));
  if (outcome.length === 0) return results;
  const allTied = new Float64Array(outcome.length);
  const rankings = [...scores, allTied].map((score) => rank(score, outcome, clusters));
  const totals = new LevelTotals(rankings, clusters.count);
  const block = totals.draws;
  forEachResample(clusters.count, resampling, (draws, replicate) => {
    const place = replicate % BLOCK;
    for (let cluster = 0; cluster < draws.length; cluster++) block[cluster * BLOCK + place] = draws[cluster];
    if (place < BLOCK - 1 && replicate < resampling.resamples) return;
    totals.sum(scores.length, 0);
    const means = totals.outcome.map((total, i) => total / totals.rows[i]);
    const places = totals.rows.map((rows) => budget * rows);
    results.forEach((result, index) => {
      const top = totalsOfTop(totals, index, rankings[index].edges.length - 1, places);
      for (let i = 0; i <= place; i++) result[replicate - place + i] = top[i] / places[i] - means[i];
    });
  });
  totals.close();
  return results;
}
