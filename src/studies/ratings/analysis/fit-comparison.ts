import type {NestedSplit} from "../../../stats/folds.js";
import {NO_CHANGE} from "../../../stats/leave-out.js";
import {sum} from "../../../stats/vectors.js";

/**
 * The interval for x = −log(a fit's held-out error over a simpler fit's). Apart from the noise of the folds, x is about
 * z² − 2 units, where z is the added coefficient over its standard error. It is z that is nearly normal, not x.
 */

/** The variance that the folds add to x, in squared units, if each could train on all the rows. Chosen by simulation. */
const FOLD_VARIANCE = 2.5;

export interface FitComparison {
  /** The squared distance between the two fits' predictions, over the fuller fit's squared error. */
  distance: number;
  /** All the rows over those that a prediction was trained on, on average. The purge can make it large. */
  thinning: number;
}

export function compareFits(
  [simpler, fuller]: readonly Float64Array[],
  outcome: Float64Array,
  weights: Float64Array,
  splits: readonly Pick<NestedSplit, "train" | "test">[],
): FitComparison {
  let distance = 0;
  let error = 0;
  for (let row = 0; row < outcome.length; row++) {
    const gap = fuller[row] - simpler[row];
    const miss = fuller[row] - outcome[row];
    distance += weights[row] * gap * gap;
    error += weights[row] * miss * miss;
  }
  return {distance: distance / error, thinning: sum(splits.map(({train, test}) => test.length / train.length))};
}

/**
 * The variance of x is 4 z² squared units, and the fits' distance is z² units, so the data give the unit. It is larger
 * where rows share items or people, and is never taken below what independent rows would give.
 */
export function unitOf({distance}: FitComparison, variance: number, rows: number): number {
  return Math.max(1 / (rows * (1 + distance)), distance > NO_CHANGE ? variance / (4 * distance) : 0);
}

/** From x to each end, where z is `t` lower or higher. A fit that is weak by chance so reaches far toward a better one. */
export function armsOfFit({thinning}: FitComparison, variance: number, unit: number, t: number): number[] {
  const z = Math.sqrt(variance) / (2 * unit);
  return [-1, 1].map((side) => {
    const change = Math.max(0, z + side * t) ** 2 - z * z;
    // The mean of z² is its true square plus 1.
    return unit * (1 + side * Math.sqrt(change * change + FOLD_VARIANCE * thinning * t * t));
  });
}
