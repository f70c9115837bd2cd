import {NEARLY_NORMAL, studentTwoSided} from "./distributions.js";
import {type Flippable, STAND_INS} from "./sign-flip.js";
import {sum} from "./vectors.js";

/** The two-sided p of a sum under random signs, where it is too small for random draws to find. */

/** The work of `exactTail` doubles with every two differences, and is about a millisecond at this many. */
export const MOST_COUNTED = 32;

/** In ascending order, the sum of each subset of the sizes, as far as `most`. */
function subsetSums(sizes: Float64Array, most: number): Float64Array {
  let sums = Float64Array.of(0);
  for (const size of sizes) {
    const merged = new Float64Array(2 * sums.length);
    let length = 0;
    for (let without = 0, added = 0; added < sums.length; length++) {
      const takesOld = without < sums.length && sums[without] <= sums[added] + size;
      merged[length] = takesOld ? sums[without++] : sums[added++] + size;
      if (merged[length] > most) break;
    }
    sums = merged.subarray(0, length);
  }
  return sums;
}

/** Counts the subsets that are small enough to be the minuses of an extreme sum, by pairing those of two halves. */
export function exactTail({count, reach, values}: Flippable): number {
  const sizes = values.map(Math.abs);
  // The allowance keeps ties that rounding would lose.
  const most = (sum(sizes) * (1 + 1e-12) - reach) / 2;
  const [first, second] = [sizes.subarray(0, count >> 1), sizes.subarray(count >> 1)].map((half) =>
    subsetSums(half, most),
  );
  let subsets = 0;
  for (let at = 0, fitting = second.length; at < first.length; at++) {
    while (fitting > 0 && first[at] + second[fitting - 1] > most) fitting--;
    subsets += fitting;
  }
  return Math.min(1, subsets / 2 ** (count - 1));
}

/** Barndorff-Nielsen's form of the saddlepoint approximation, whose relative error stays small however far out the tail is. */
export function approximateTail({reach: given, values, standIn}: Flippable): number {
  const sizes = Float64Array.of(standIn, ...values).map(Math.abs);
  const timesOf = (at: number): number => (at === 0 ? STAND_INS : 1);
  // Stopping one small step short counts the sums that tie. A sample with stand-ins has done so.
  const reach = standIn > 0 ? given : given - Math.min(...sizes.subarray(1));
  if (reach >= sum(sizes.map((size, at) => size * timesOf(at)))) return 0;
  // Tilting the signs' chances by `tilt` moves the sum's mean to `reach`. That mean is concave, so Newton's method climbs to it.
  let [tilt, variance] = [0, 0];
  for (let round = 0, step = Infinity; step > 1e-9 * tilt && round < 200; round++) {
    let mean = 0;
    variance = 0;
    for (let i = 0; i < sizes.length; i++) {
      const lean = Math.tanh(tilt * sizes[i]);
      mean += timesOf(i) * sizes[i] * lean;
      variance += timesOf(i) * sizes[i] * sizes[i] * (1 - lean * lean);
    }
    step = (reach - mean) / variance;
    tilt += step;
  }
  const logMoment = sum(
    sizes.map((size, at) => timesOf(at) * (tilt * size + Math.log1p(Math.exp(-2 * tilt * size)) - Math.LN2)),
  );
  const root = Math.sqrt(2 * (tilt * reach - logMoment));
  return studentTwoSided(root + Math.log((tilt * Math.sqrt(variance)) / root) / root, NEARLY_NORMAL);
}
