import {NO_CHANGE} from "../../../stats/leave-out.js";

/**
 * The interval for x = −log(a fit's held-out error over a simpler fit's). Apart from the noise of the folds, x is a
 * multiple of z² − 2, where z is the added coefficient over its standard error. It is z that is nearly normal, not x.
 */

/** The variance that the choice of folds adds to x, in squared units. Chosen by simulation. */
const FOLD_VARIANCE = 4;

/** The squared distance between two fits' predictions, over the second fit's squared error. */
export function distanceBetween(
  simpler: Float64Array,
  fitted: Float64Array,
  outcome: Float64Array,
  weights: Float64Array,
): number {
  let [distance, error] = [0, 0];
  for (let row = 0; row < outcome.length; row++) {
    distance += weights[row] * (fitted[row] - simpler[row]) ** 2;
    error += weights[row] * (fitted[row] - outcome[row]) ** 2;
  }
  return distance / error;
}

/**
 * The multiple. The variance of x is 4 z² squared units, and the fits' distance is z² units, so the data give it. It is
 * larger where rows share items or people, and is never taken below what independent rows would give.
 */
export function unitOf(variance: number, distance: number, rows: number): number {
  return Math.max(1 / (rows * (1 + distance)), distance > NO_CHANGE ? variance / (4 * distance) : 0);
}

/** From x to each end, where z is `t` lower or higher. A fit that is weak by chance so reaches far toward a better one. */
export function armsOfFit(variance: number, unit: number, t: number): number[] {
  const z = Math.sqrt(variance) / (2 * unit);
  return [-1, 1].map((side) => {
    const change = Math.max(0, z + side * t) ** 2 - z * z;
    // The mean of z² is its true square plus 1.
    return unit * (1 + side * Math.sqrt(change * change + FOLD_VARIANCE * t * t));
  });
}
