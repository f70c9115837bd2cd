import {type Kernel, openKernel} from "./kernel.js";

/** Arithmetic on arrays of doubles in the SIMD kernel, which is several times quicker than a loop in JavaScript. */

const RESULTS = 8;
/** Memory that is never written costs nothing, whereas a page can have only so many kernels. */
const FEWEST_DOUBLES = 2 ** 21;

let space: ReturnType<typeof openKernel<"doubles">> | undefined;
let doubles = new Float64Array();
/** How many of `doubles` the results and the arrays of the last `scratchArrays` take. */
let used = RESULTS;

/** The kernel may go one entry past an array's end. */
const roomFor = (length: number): number => length + 2 - (length % 2);

/** A larger kernel is a new one, since growing the old one's memory would empty the arrays that are in use. */
function withRoom(count: number): NonNullable<typeof space> {
  if (!space || count > doubles.length) {
    const length = Math.max(FEWEST_DOUBLES, 4 * count);
    space = openKernel({doubles: 8 * length});
    doubles = new Float64Array(space.buffer, space.at.doubles, length);
  }
  return space;
}

/** Arrays to work in until the next call. New ones for each estimate would cost more than its arithmetic. */
export function scratchArrays(count: number, length: number): Float64Array[] {
  const room = roomFor(length);
  used = RESULTS + count * room;
  withRoom(used + 2 * room);
  const arrays: Float64Array[] = [];
  for (let start = RESULTS; start < used; start += room) arrays.push(doubles.subarray(start, start + length));
  return arrays;
}

/** Where the arrays of the operation in hand end. */
let free = used;

/** Begins an operation on this many arrays of at most this length. */
function begin(count: number, length: number): Kernel {
  free = used;
  return withRoom(used + count * roomFor(length)).kernel;
}

/** The address of room that still holds what was last there. */
function reserve(length: number): number {
  free += roomFor(length);
  return doubles.byteOffset + 8 * (free - roomFor(length));
}

/** An array's address in the kernel, to which it is copied if it lies elsewhere. */
function addressOf(array: Float64Array): number {
  if (array.buffer === doubles.buffer) return array.byteOffset;
  doubles.set(array, free);
  return reserve(array.length);
}

function zeros(length: number): number {
  doubles.fill(0, free, free + length);
  return reserve(length);
}

function copiedBack(target: Float64Array, address: number): Float64Array {
  if (target.buffer !== doubles.buffer) target.set(new Float64Array(doubles.buffer, address, target.length));
  return target;
}

/** Adds `factor` times the source to the target. */
export function addTo(target: Float64Array, source: Float64Array, factor = 1): Float64Array {
  const kernel = begin(2, Math.max(target.length, source.length));
  const at = addressOf(target);
  kernel.addScaled(at, addressOf(source), factor, target.length);
  return copiedBack(target, at);
}

export function divide(tops: Float64Array, bottoms: Float64Array, result = tops): Float64Array {
  const kernel = begin(3, Math.max(result.length, tops.length, bottoms.length));
  const at = addressOf(result);
  kernel.quotients(at, 0, addressOf(tops), 0, addressOf(bottoms), 1, result.length);
  return copiedBack(result, at);
}

/** The mean of all rows, and then their mean without each cluster. `result` is one longer than the clusters. */
export function meansLeavingOut(
  {sums, counts, total, size}: {sums: Float64Array; counts: Float64Array; total: number; size: number},
  result: Float64Array,
): Float64Array {
  result[0] = total / size;
  const kernel = begin(3, result.length);
  const at = addressOf(result);
  kernel.quotients(at + 8, total, addressOf(sums), size, addressOf(counts), -1, sums.length);
  return copiedBack(result, at);
}

/** Entry by entry, the mean of those parts that are not NaN. It is written over the first. */
export function meanOfDefined(parts: readonly Float64Array[]): Float64Array {
  const {length} = parts[0];
  const kernel = begin(3 + parts.length, length);
  const totals = zeros(length);
  const counts = zeros(length);
  for (let part = 0; part < parts.length; part++) kernel.addDefined(totals, counts, addressOf(parts[part]), length);
  const at = addressOf(parts[0]);
  kernel.quotients(at, 0, totals, 0, counts, 1, length);
  return copiedBack(parts[0], at);
}

/** Sums over the clusters that have rows. `squares` is of their values' distances from `centre`. */
export function spreadOf(
  values: Float64Array,
  sizes: Float64Array,
  centre: number,
): Record<"clusters" | "rows" | "squaredSizes" | "squares", number> {
  const kernel = begin(2, Math.max(values.length, sizes.length));
  kernel.spreadOf(doubles.byteOffset, addressOf(values), addressOf(sizes), centre, sizes.length);
  return {clusters: doubles[0], rows: doubles[1], squaredSizes: doubles[2], squares: doubles[3]};
}

/** The largest size among the values, and the sums of the values, their sizes, their squares and their fourth powers. */
export function momentsOf(values: Float64Array): Record<"largest" | "total" | "sizes" | "squares" | "fourths", number> {
  begin(1, values.length).momentsOf(doubles.byteOffset, addressOf(values), values.length);
  return {largest: doubles[0], total: doubles[1], sizes: doubles[2], squares: doubles[3], fourths: doubles[4]};
}
