import {forEachResample, type Replicates, type Resampling} from "./bootstrap.js";
import {hash32} from "./hash.js";
import {indices} from "./vectors.js";
import {WeightedTotals} from "./weighted-totals.js";

/** How the highest and the lowest rows are picked. Rows are in order of score, highest first. */
export interface Bucketing {
  scores: Float64Array;
  percent: number;
  /**
   * Rows tied at the cut share the places left, which is the average over all orders; or take them as they come; or
   * all go in, with the cut at a quantile and the low bucket filled first.
   */
  ties: "shared" | "in_order" | "whole";
  /** For `whole`: how many times each row counts towards the quantile. */
  multiplicity?: Float64Array;
}

export interface Ends<Value> {
  high: Value;
  low: Value;
}

/** One bucket's last level, from row `start` to row `end`, of which `share` goes in. */
interface Edge {
  start: number;
  end: number;
  share: number;
}

/** Guards a product such as 0.29 × 100 against landing just below its whole number. */
const floor = (value: number): number => Math.floor(value + 1e-9);

/** Returns a function that finds both buckets' edges, given how often each row is drawn. */
function cutter({scores, percent, ties, multiplicity}: Bucketing): (draws: Uint8Array) => Ends<Edge> {
  const rows = scores.length;
  const [starts, ends] = [new Int32Array(rows), new Int32Array(rows)];
  const isTied = (row: number): boolean => ties !== "in_order" && scores[row] === scores[row + 1];
  for (let row = 0; row < rows; row++) starts[row] = row > 0 && isTied(row - 1) ? starts[row - 1] : row;
  for (let row = rows - 1; row >= 0; row--) ends[row] = isTied(row) ? ends[row + 1] : row + 1;
  const counted = ties === "whole" && multiplicity ? multiplicity : undefined;

  const edge = (draws: Uint8Array, places: number, step: 1 | -1): Edge => {
    let row = step > 0 ? 0 : rows - 1;
    let taken = draws[row] * (counted ? counted[row] : 1);
    while (taken < places) {
      row += step;
      taken += draws[row] * (counted ? counted[row] : 1);
    }
    const start = starts[row];
    const end = ends[row];
    if (ties === "whole") return {start, end, share: 1};
    let tied = 0;
    let beyond = taken - places;
    for (let other = start; other < end; other++) {
      tied += draws[other];
      if ((other - row) * step > 0) beyond += draws[other];
    }
    return {start, end, share: (tied - beyond) / tied};
  };

  return (draws) => {
    let total = rows;
    if (counted) {
      total = 0;
      for (let row = 0; row < rows; row++) total += draws[row] * counted[row];
    }
    const places = ties === "whole" ? floor(((total - 1) * percent) / 100) + 1 : floor((total * percent) / 100);
    if (total === 0 || places === 0)
      return {high: {start: 0, end: 0, share: 0}, low: {start: rows, end: rows, share: 0}};
    const high = edge(draws, places, 1);
    const low = edge(draws, places, -1);
    if (ties === "whole" && high.end > low.start) return {high: {start: low.start, end: low.start, share: 0}, low};
    return {high, low};
  };
}

function weigh(weights: Float64Array, draws: Uint8Array, from: number, to: number, share: number): void {
  for (let row = from; row < to; row++) weights[row] = share * draws[row];
}

/** Each row's weight in each bucket. */
export function bucketWeights(bucketing: Bucketing): Ends<Float64Array> {
  const rows = bucketing.scores.length;
  const {high, low} = cutter(bucketing)(new Uint8Array(rows).fill(1));
  return {
    high: new Float64Array(rows).fill(1, 0, high.start).fill(high.share, high.start, high.end),
    low: new Float64Array(rows).fill(low.share, low.start, low.end).fill(1, low.end),
  };
}

const blank = (columns: readonly unknown[], {resamples}: Resampling): Replicates[] =>
  columns.map(() => new Float64Array(1 + resamples));

function store(totals: Replicates[], replicate: number, sums: Float64Array): void {
  for (let column = 0; column < totals.length; column++) totals[column][replicate] = sums[column];
}

/** Each column's total in each bucket, and in all rows. Every resample of the rows forms its own buckets. */
export function resampleBuckets(
  bucketing: Bucketing,
  columns: readonly Float64Array[],
  resampling: Resampling,
): Ends<Replicates[]> & {all: Replicates[]} {
  const rows = bucketing.scores.length;
  const cut = cutter(bucketing);
  const {weights, sum, close} = new WeightedTotals(rows, columns);
  const [highs, lows, all] = [0, 1, 2].map(() => blank(columns, resampling));
  forEachResample(rows, resampling, (draws, replicate) => {
    const {high, low} = cut(draws);
    weigh(weights, draws, 0, high.start, 1);
    weigh(weights, draws, high.start, high.end, high.share);
    store(highs, replicate, sum(0, high.end));
    weigh(weights, draws, low.start, low.end, low.share);
    weigh(weights, draws, low.end, rows, 1);
    store(lows, replicate, sum(low.start, rows));
    // Summing only what neither bucket took visits each row about once.
    weigh(weights, draws, high.start, high.end, 1 - high.share);
    weigh(weights, draws, high.end, low.start, 1);
    weigh(weights, draws, low.start, low.end, 1 - low.share - (high.end > low.start ? high.share : 0));
    store(all, replicate, sum(high.start, low.end));
  });
  close();
  all.forEach((totals, column) => {
    const [high, low] = [highs[column], lows[column]];
    for (let i = 0; i < totals.length; i++) totals[i] += high[i] + low[i];
  });
  return {high: highs, low: lows, all};
}

/** Fisher–Yates on a hashed counter, which stays in registers and is several times faster than `Random.shuffle`. */
function shuffle(order: Int32Array, stream: number, replicate: number): void {
  let counter = (stream + Math.imul(Math.imul(replicate, order.length), 0x9e3779b9)) | 0;
  for (let last = order.length - 1; last > 0; last--) {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    const other = ((bits >>> 1) * 2 ** -31 * (last + 1)) | 0;
    const held = order[last];
    order[last] = order[other];
    order[other] = held;
  }
}

/** Each column's total in each bucket: as observed (entry 0), then with the scores dealt to the rows at random. */
export function permuteBuckets(
  bucketing: Bucketing,
  columns: readonly Float64Array[],
  resampling: Resampling,
): Ends<Replicates[]> {
  const rows = bucketing.scores.length;
  const observed = bucketWeights(bucketing);
  const {weights, sum, close} = new WeightedTotals(rows, columns);
  const totals = {high: blank(columns, resampling), low: blank(columns, resampling)};
  const order = indices(rows);
  const stream = hash32(`${resampling.seed}:permutations`);
  for (let replicate = 0; replicate <= resampling.resamples; replicate++) {
    if (replicate > 0) shuffle(order, stream, replicate);
    for (const end of ["high", "low"] as const) {
      const own = observed[end];
      for (let row = 0; row < rows; row++) weights[row] = own[order[row]];
      store(totals[end], replicate, sum(0, rows));
    }
  }
  close();
  return totals;
}

/** The two-sided p-value of entry 0 among permutations, counting itself (Phipson and Smyth, 2010). */
export function permutationP(statistics: Replicates): number {
  const bar = Math.abs(statistics[0]) - 1e-12;
  let [defined, extreme] = [0, 0];
  for (const statistic of statistics) {
    defined += Number(!Number.isNaN(statistic));
    extreme += Number(Math.abs(statistic) >= bar);
  }
  return defined > 1 && !Number.isNaN(bar) ? extreme / defined : Number.NaN;
}
