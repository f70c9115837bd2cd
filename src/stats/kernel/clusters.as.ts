import {Doubles, Integers} from "./arrays.as";

// These take two doubles at a time. Each array has room for one more than its count, which they may write over.

const ROUNDING = 1e-14;

function pair(array: Doubles, index: i32): v128 {
  return v128.load(changetype<usize>(array.from(index)));
}

function setPair(array: Doubles, index: i32, value: v128): void {
  v128.store(changetype<usize>(array.from(index)), value);
}

function single(array: Doubles, index: i32): v128 {
  return v128.load64_splat(changetype<usize>(array.from(index)));
}

function bothLanes(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

/** (top + sign × tops) / (bottom + sign × bottoms), entry by entry. */
export function quotients(
  out: Doubles,
  top: f64,
  tops: Doubles,
  bottom: f64,
  bottoms: Doubles,
  sign: f64,
  count: i32,
): void {
  const signs = f64x2.splat(sign);
  for (let i = 0; i < count; i += 2) {
    const above = f64x2.add(f64x2.splat(top), f64x2.mul(signs, pair(tops, i)));
    setPair(out, i, f64x2.div(above, f64x2.add(f64x2.splat(bottom), f64x2.mul(signs, pair(bottoms, i)))));
  }
}

/** Adds each value that is not NaN to its total, and counts it. */
export function addDefined(totals: Doubles, counts: Doubles, values: Doubles, count: i32): void {
  for (let i = 0; i < count; i += 2) {
    const value = pair(values, i);
    const isDefined = f64x2.eq(value, value);
    setPair(totals, i, f64x2.add(pair(totals, i), v128.and(value, isDefined)));
    setPair(counts, i, f64x2.add(pair(counts, i), v128.and(f64x2.splat(1), isDefined)));
  }
}

/** Over the clusters that have rows: their number, their rows, their squared sizes, and their values' squared distances from `centre`. */
export function spreadOf(out: Doubles, values: Doubles, sizes: Doubles, centre: f64, count: i32): void {
  let clusters = f64x2.splat(0);
  let rows = clusters;
  let squaredSizes = clusters;
  let squares = clusters;
  sizes[count] = 0;
  for (let i = 0; i < count; i += 2) {
    const size = pair(sizes, i);
    const isUsed = f64x2.gt(size, f64x2.splat(0));
    const change = v128.and(f64x2.sub(pair(values, i), f64x2.splat(centre)), isUsed);
    clusters = f64x2.add(clusters, v128.and(f64x2.splat(1), isUsed));
    rows = f64x2.add(rows, size);
    squaredSizes = f64x2.add(squaredSizes, f64x2.mul(size, size));
    squares = f64x2.add(squares, f64x2.mul(change, change));
  }
  out[0] = bothLanes(clusters);
  out[1] = bothLanes(rows);
  out[2] = bothLanes(squaredSizes);
  out[3] = bothLanes(squares);
}

/** The largest size among the values, and the sums of the values, their sizes, their squares and their fourth powers. */
export function momentsOf(out: Doubles, values: Doubles, count: i32): void {
  let largest = f64x2.splat(0);
  let total = largest;
  let sizes = largest;
  let squares = largest;
  let fourths = largest;
  values[count] = 0;
  for (let i = 0; i < count; i += 2) {
    const value = pair(values, i);
    const square = f64x2.mul(value, value);
    largest = f64x2.pmax(largest, f64x2.abs(value));
    total = f64x2.add(total, value);
    sizes = f64x2.add(sizes, f64x2.abs(value));
    squares = f64x2.add(squares, square);
    fourths = f64x2.add(fourths, f64x2.mul(square, square));
  }
  out[0] = max(f64x2.extract_lane(largest, 0), f64x2.extract_lane(largest, 1));
  out[1] = bothLanes(total);
  out[2] = bothLanes(sizes);
  out[3] = bothLanes(squares);
  out[4] = bothLanes(fourths);
}

/**
 * For each of the items, which come cluster by cluster, takes a, or a − b, or (a − b) − (c − d), as `terms` says. Where
 * that is not NaN it is added to its cluster's sum, and counted. `out` gets the sum and the count of all of them, and
 * the total of each one's fewest rows in a and b.
 */
export function totalTerms(
  out: Doubles,
  sums: Doubles,
  counts: Doubles,
  items: Integers,
  clusters: Integers,
  count: i32,
  terms: i32,
  a: Doubles,
  b: Doubles,
  c: Doubles,
  d: Doubles,
  rowsOfA: Integers,
  rowsOfB: Integers,
): void {
  // The lanes of `running` and `all` are a sum and a count. Masks stand in for branches, since gaps fall at random.
  let running = f64x2.splat(0);
  let all = running;
  let previous = i32x4.splat(-1);
  let answers = 0;
  for (let i = 0; i < count; i++) {
    const item = items[i];
    const cluster = clusters[i];
    let value = single(a, item);
    let size = f64x2.abs(value);
    if (terms > 1) {
      size = f64x2.add(size, f64x2.abs(single(b, item)));
      value = f64x2.sub(value, single(b, item));
    }
    if (terms > 2) {
      size = f64x2.add(size, f64x2.add(f64x2.abs(single(c, item)), f64x2.abs(single(d, item))));
      value = f64x2.sub(value, f64x2.sub(single(c, item), single(d, item)));
    }
    // Equal repeats that were added in another order differ in the last digit, which a test would take for a change.
    const isChange = f64x2.ge(f64x2.abs(value), f64x2.mul(size, f64x2.splat(ROUNDING)));
    const isDefined = f64x2.eq(value, value);
    const added = i64x2.shuffle(v128.and(value, isChange), v128.and(f64x2.splat(1), isDefined), 0, 2);
    running = f64x2.add(v128.and(running, i32x4.eq(previous, i32x4.splat(cluster))), added);
    all = f64x2.add(all, added);
    previous = i32x4.splat(cluster);
    sums[cluster] = f64x2.extract_lane(running, 0);
    counts[cluster] = f64x2.extract_lane(running, 1);
    const fewest = i32x4.min_s(i32x4.splat(rowsOfA[item]), i32x4.splat(rowsOfB[item]));
    answers += i32x4.extract_lane(v128.and(fewest, isDefined), 0);
  }
  out[0] = f64x2.extract_lane(all, 0);
  out[1] = f64x2.extract_lane(all, 1);
  out[2] = answers;
}
