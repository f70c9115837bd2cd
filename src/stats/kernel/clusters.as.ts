import {Doubles, Integers} from "./arrays.as";

// These take two doubles at a time. Each array has room for one more than its count, which they may write over.

const ROUNDING = 1e-14;

function pair(array: Doubles, index: i32): v128 {
  return v128.load(changetype<usize>(array.from(index)));
}

function setPair(array: Doubles, index: i32, value: v128): void {
  v128.store(changetype<usize>(array.from(index)), value);
}

function two(array: Doubles, first: i32, second: i32): v128 {
  return v128.load64_lane(changetype<usize>(array.from(second)), v128.load64_zero(changetype<usize>(array.from(first))), 1);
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
  // Two items are taken at a time. Masks stand in for branches, since gaps fall at random.
  const rounding = f64x2.splat(ROUNDING);
  const ones = f64x2.splat(1);
  // The lanes of these two are a sum and a count.
  let running = f64x2.splat(0);
  let all = running;
  let previous = -1;
  let answers = 0;
  for (let i = 0; i < count; i += 2) {
    const hasSecond = i + 1 < count;
    const next = i + i32(hasSecond);
    const first = items[i];
    const second = items[next];
    let values = two(a, first, second);
    let sizes = f64x2.abs(values);
    if (terms > 1) {
      const others = two(b, first, second);
      sizes = f64x2.add(sizes, f64x2.abs(others));
      values = f64x2.sub(values, others);
    }
    if (terms > 2) {
      const third = two(c, first, second);
      const fourth = two(d, first, second);
      sizes = f64x2.add(sizes, f64x2.add(f64x2.abs(third), f64x2.abs(fourth)));
      values = f64x2.sub(values, f64x2.sub(third, fourth));
    }
    if (!hasSecond) values = f64x2.replace_lane(values, 1, NaN);
    // Equal repeats that were added in another order differ in the last digit, which a test would take for a change.
    const changes = v128.and(values, f64x2.ge(f64x2.abs(values), f64x2.mul(sizes, rounding)));
    const isDefined = f64x2.eq(values, values);
    const defined = v128.and(ones, isDefined);
    const bits = i64x2.bitmask(isDefined);
    answers += (min(rowsOfA[first], rowsOfB[first]) & -(bits & 1)) + (min(rowsOfA[second], rowsOfB[second]) & -(bits >> 1));
    const own = i64x2.shuffle(changes, defined, 0, 2);
    const other = i64x2.shuffle(changes, defined, 1, 3);
    all = f64x2.add(f64x2.add(all, own), other);
    running = addToCluster(sums, counts, running, own, previous, clusters[i]);
    previous = clusters[next];
    running = addToCluster(sums, counts, running, other, clusters[i], previous);
  }
  out[0] = f64x2.extract_lane(all, 0);
  out[1] = f64x2.extract_lane(all, 1);
  out[2] = answers;
}

/** Adds a sum and a count to those of the cluster so far, which begin again if it is another than the last. */
function addToCluster(sums: Doubles, counts: Doubles, running: v128, added: v128, last: i32, cluster: i32): v128 {
  const both = f64x2.add(v128.and(running, i32x4.splat(-i32(last === cluster))), added);
  v128.store64_lane(changetype<usize>(sums.from(cluster)), both, 0);
  v128.store64_lane(changetype<usize>(counts.from(cluster)), both, 1);
  return both;
}
