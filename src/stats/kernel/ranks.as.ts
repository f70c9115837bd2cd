// The arithmetic of ../ranks.ts, for two resamples at once: each number is a vector of two doubles.
import {Integers} from "./arrays.as";

/** A row holds its draws, its draws if it is a positive, and its draws times its outcome's rank. */
const ROW_BYTES = 48;

/** Starts the rows from two resamples' counts, which are bytes, one resample after the other. */
export function fillDraws(rows: usize, count: i32, counts: usize, isPositive: Integers): void {
  for (let row = 0; row < count; row++) {
    const pair = i32x4.replace_lane(i32x4.splat(load<u8>(counts + row)), 1, load<u8>(counts + count + row));
    const draws = f64x2.convert_low_i32x4_s(pair);
    v128.store(rows + row * ROW_BYTES, draws);
    v128.store(rows + row * ROW_BYTES, v128.and(draws, i32x4.splat(-isPositive[row])), 16);
  }
}

/**
 * Gives each level of a variable its mid-rank among the drawn rows, less the mean rank. `order` lists the rows by level,
 * and `ends` is where each level stops. `sums` gets the squared ranks, the positives' ranks, the products with the
 * outcome's ranks, and the positives. With `isOutcome`, the rows keep these ranks for later calls.
 */
export function sumRanks(sums: usize, rows: usize, order: Integers, ends: Integers, count: i32, isOutcome: bool): void {
  const zero = f64x2.splat(0);
  let below = f64x2.splat(-f64(count) / 2);
  let squares = zero;
  let positiveRanks = zero;
  let products = zero;
  let allPositives = zero;
  for (let level = 0, start = 0; start < count; level++) {
    const end = ends[level];
    let tied = zero;
    let positives = zero;
    let outcomes = zero;
    for (let at = start; at < end; at++) {
      const row = rows + order[at] * ROW_BYTES;
      tied = f64x2.add(tied, v128.load(row));
      positives = f64x2.add(positives, v128.load(row, 16));
      outcomes = f64x2.add(outcomes, v128.load(row, 32));
    }
    const rank = f64x2.add(below, f64x2.mul(tied, f64x2.splat(0.5)));
    for (let at = start; isOutcome && at < end; at++) {
      const row = rows + order[at] * ROW_BYTES;
      v128.store(row, f64x2.mul(v128.load(row), rank), 32);
    }
    squares = f64x2.add(squares, f64x2.mul(tied, f64x2.mul(rank, rank)));
    positiveRanks = f64x2.add(positiveRanks, f64x2.mul(positives, rank));
    products = f64x2.add(products, f64x2.mul(outcomes, rank));
    allPositives = f64x2.add(allPositives, positives);
    below = f64x2.add(below, tied);
    start = end;
  }
  v128.store(sums, squares);
  v128.store(sums, positiveRanks, 16);
  v128.store(sums, products, 32);
  v128.store(sums, allPositives, 48);
}
