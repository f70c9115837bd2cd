import {studentTwoSided} from "./distributions.js";
import {sum} from "./vectors.js";

/** Degrees of freedom at which Student's tail is only slightly longer than the normal one. */
export const NEARLY_NORMAL = 10_000;

/**
 * The chance that the values, under random signs, add up to at least `reach` in size, where that chance is small. It is
 * Barndorff-Nielsen's form of the saddlepoint approximation, whose relative error stays small however far out the tail is.
 */
export function signedSumTail(values: Float64Array, reach: number): number {
  if (reach >= sum(values.map(Math.abs))) return 0;
  // Tilting the signs' chances by `tilt` moves the sum's mean to `reach`. That mean is concave, so Newton's method climbs to it.
  let [tilt, variance] = [0, 0];
  for (let round = 0, step = Infinity; step > 1e-9 * tilt && round < 200; round++) {
    let mean = 0;
    variance = 0;
    for (let i = 0; i < values.length; i++) {
      const lean = Math.tanh(tilt * values[i]);
      mean += values[i] * lean;
      variance += values[i] * values[i] * (1 - lean * lean);
    }
    step = (reach - mean) / variance;
    tilt += step;
  }
  let logMoment = 0;
  for (let i = 0; i < values.length; i++) {
    const size = Math.abs(tilt * values[i]);
    logMoment += size + Math.log1p(Math.exp(-2 * size)) - Math.LN2;
  }
  const root = Math.sqrt(2 * (tilt * reach - logMoment));
  return studentTwoSided(root + Math.log((tilt * Math.sqrt(variance)) / root) / root, NEARLY_NORMAL);
}
