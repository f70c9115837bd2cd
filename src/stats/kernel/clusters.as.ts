import {Doubles, Integers} from "./arrays.as";

// These take two doubles at a time. Each array has room for one more than its count, which they may write over.

const ROUNDING = 1e-14;

function pair(array: Doubles, index: i32): v128 {
  return v128.load(changetype<usize>(array.from(index)));
}

function setPair(array: Doubles, index: i32, value: v128): void {
  v128.store(changetype<usize>(array.from(index)), value);
}

function addPair(array: Doubles, index: i32, value: v128): void {
  setPair(array, index, f64x2.add(pair(array, index), value));
}

function two(array: Doubles, one: i32, other: i32): v128 {
  return v128.load64_lane(
    changetype<usize>(array.from(other)),
    v128.load64_zero(changetype<usize>(array.from(one))),
    1,
  );
}

/** Each in the low half of a double's lane. */
function twoWhole(array: Integers, one: i32, other: i32): v128 {
  return v128.load32_lane(
    changetype<usize>(array.from(other)),
    v128.load32_zero(changetype<usize>(array.from(one))),
    2,
  );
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
 * For each of the items, takes its value in cell a, or a − b, or (a − b) − (c − d), as `terms` lists them. Where that is
 * not NaN it is added to its cluster's sum, and counted. `out` gets the sum and the count of all of them, the total of
 * each one's fewest rows in a and b, and then the clusters' sums and their counts. `work` has room for those again.
 */
export function totalTerms(
  out: Doubles,
  work: Doubles,
  clusterCount: i32,
  items: Integers,
  clusters: Integers,
  count: i32,
  terms: Integers,
  termCount: i32,
  values: Doubles,
  rows: Integers,
  itemsPerCell: i32,
): void {
  const last = termCount - 1;
  const a = values.from(terms[0] * itemsPerCell);
  const b = values.from(terms[min(1, last)] * itemsPerCell);
  const c = values.from(terms[min(2, last)] * itemsPerCell);
  const d = values.from(terms[last] * itemsPerCell);
  const rowsOfA = rows.from(terms[0] * itemsPerCell);
  const rowsOfB = rows.from(terms[min(1, last)] * itemsPerCell);
  work.clear(2 * clusterCount);
  let answers = i32x4.splat(0);
  // Masks stand in for branches, since gaps fall at random.
  for (let i = 0; i < count; i += 2) {
    // Where the count is odd, the last item is read twice and used once.
    const next = min(i + 1, count - 1);
    const one = items[i];
    const other = items[next];
    let value = two(a, one, other);
    let size = f64x2.abs(value);
    if (termCount > 1) {
      const second = two(b, one, other);
      size = f64x2.add(size, f64x2.abs(second));
      value = f64x2.sub(value, second);
    }
    if (termCount > 2) {
      const third = two(c, one, other);
      const fourth = two(d, one, other);
      size = f64x2.add(size, f64x2.add(f64x2.abs(third), f64x2.abs(fourth)));
      value = f64x2.sub(value, f64x2.sub(third, fourth));
    }
    if (next === i) value = f64x2.replace_lane(value, 1, NaN);
    // Equal repeats that were added in another order differ in the last digit, which a test would take for a change.
    const changes = v128.and(value, f64x2.ge(f64x2.abs(value), f64x2.mul(size, f64x2.splat(ROUNDING))));
    const isDefined = f64x2.eq(value, value);
    const ones = v128.and(f64x2.splat(1), isDefined);
    const fewest = i32x4.min_s(twoWhole(rowsOfA, one, other), twoWhole(rowsOfB, one, other));
    answers = i32x4.add(answers, v128.and(fewest, isDefined));
    addPair(work, 2 * clusters[i], i64x2.shuffle(changes, ones, 0, 2));
    addPair(work, 2 * clusters[next], i64x2.shuffle(changes, ones, 1, 3));
  }
  let all = f64x2.splat(0);
  for (let cluster = 0; cluster < clusterCount; cluster++) {
    all = f64x2.add(all, pair(work, 2 * cluster));
    out[3 + cluster] = work[2 * cluster];
    out[3 + clusterCount + cluster] = work[2 * cluster + 1];
  }
  setPair(out, 0, all);
  out[2] = i32x4.extract_lane(answers, 0) + i32x4.extract_lane(answers, 2);
}
