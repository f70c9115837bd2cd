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
  return Array.from({length: count}, (_, at) => doubles.subarray(RESULTS + at * room, RESULTS + at * room + length));
}

/** Each array's address in the kernel, to which it is copied if it lies elsewhere. A number asks for so many zeros. */
function addressesOf(arrays: readonly (Float64Array | number)[]): {kernel: Kernel; at: number[]} {
  const lengthOf = (array: Float64Array | number): number => (typeof array === "number" ? array : array.length);
  const {kernel, buffer} = withRoom(arrays.reduce<number>((total, array) => total + roomFor(lengthOf(array)), used));
  let free = used;
  const at = arrays.map((array) => {
    if (typeof array === "number") doubles.fill(0, free, free + array);
    else if (array.buffer === buffer) return array.byteOffset;
    else doubles.set(array, free);
    free += roomFor(lengthOf(array));
    return doubles.byteOffset + 8 * (free - roomFor(lengthOf(array)));
  });
  return {kernel, at};
}

function copiedBack(target: Float64Array, address: number): Float64Array {
  if (target.buffer !== doubles.buffer) target.set(new Float64Array(doubles.buffer, address, target.length));
  return target;
}

/** Adds `factor` times the source to the target. */
export function addTo(target: Float64Array, source: Float64Array, factor = 1): Float64Array {
  const {kernel, at} = addressesOf([target, source]);
  kernel.addScaled(at[0], at[1], factor, target.length);
  return copiedBack(target, at[0]);
}

export function divide(tops: Float64Array, bottoms: Float64Array, result = tops): Float64Array {
  const {kernel, at} = addressesOf([result, tops, bottoms]);
  kernel.quotients(at[0], 0, at[1], 0, at[2], 1, result.length);
  return copiedBack(result, at[0]);
}

/** The mean of all rows, and then their mean without each cluster. `result` is one longer than the clusters. */
export function meansLeavingOut(
  {sums, counts, total, size}: {sums: Float64Array; counts: Float64Array; total: number; size: number},
  result: Float64Array,
): Float64Array {
  result[0] = total / size;
  const {kernel, at} = addressesOf([result, sums, counts]);
  kernel.quotients(at[0] + 8, total, at[1], size, at[2], -1, sums.length);
  return copiedBack(result, at[0]);
}

/** Entry by entry, the mean of those parts that are not NaN. It is written over the first. */
export function meanOfDefined(parts: readonly Float64Array[]): Float64Array {
  const {length} = parts[0];
  const {kernel, at} = addressesOf([length, length, ...parts]);
  for (let part = 0; part < parts.length; part++) kernel.addDefined(at[0], at[1], at[2 + part], length);
  kernel.quotients(at[2], 0, at[0], 0, at[1], 1, length);
  return copiedBack(parts[0], at[2]);
}

/** Sums over the clusters that have rows. `squares` is of their values' distances from `centre`. */
export function spreadOf(
  values: Float64Array,
  sizes: Float64Array,
  centre: number,
): Record<"clusters" | "rows" | "squaredSizes" | "squares", number> {
  const {kernel, at} = addressesOf([values, sizes]);
  kernel.spreadOf(doubles.byteOffset, at[0], at[1], centre, sizes.length);
  return {clusters: doubles[0], rows: doubles[1], squaredSizes: doubles[2], squares: doubles[3]};
}

/** The largest size among the values, and the sums of the values, their sizes, their squares and their fourth powers. */
export function momentsOf(values: Float64Array): Record<"largest" | "total" | "sizes" | "squares" | "fourths", number> {
  const {kernel, at} = addressesOf([values]);
  kernel.momentsOf(doubles.byteOffset, at[0], values.length);
  return {largest: doubles[0], total: doubles[1], sizes: doubles[2], squares: doubles[3], fourths: doubles[4]};
}
