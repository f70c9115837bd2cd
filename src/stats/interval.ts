import quickselect from "quickselect";
import type {Replicates} from "./bootstrap.js";
import {centre, multiply, sum} from "./vectors.js";

/** NaN stands for undefined. */
export interface Interval {
  value: number;
  lo: number;
  hi: number;
}

const ascending = (a: number, b: number): number => a - b;

/** Interpolates linearly at q·(n − 1), as NumPy and R do by default. Reorders `values`. */
export function quantile(values: Float64Array, q: number): number {
  if (values.length === 0) return Number.NaN;
  const position = q * (values.length - 1);
  const below = Math.floor(position);
  quickselect(values as unknown as number[], below, 0, values.length - 1, ascending);
  if (position === below) return values[below];
  let above = Infinity;
  for (let i = below + 1; i < values.length; i++) if (values[i] < above) above = values[i];
  return values[below] + (position - below) * (above - values[below]);
}

/** The 95% percentile interval. Undefined replicates are dropped; if over 5% are, so is the interval. */
export function percentileInterval(replicates: Replicates): Interval {
  const defined = new Float64Array(replicates.length);
  let count = 0;
  for (let i = 1; i < replicates.length; i++) if (Number.isFinite(replicates[i])) defined[count++] = replicates[i];
  const draws = defined.subarray(0, count >= 0.95 * (replicates.length - 1) ? count : 0);
  return {value: replicates[0], lo: quantile(draws, 0.025), hi: quantile(draws, 0.975)};
}

/**
 * Intervals that cover all the statistics at once 95% of the time, from the same resamples of each (the max-t method).
 * A statistic that never varies takes no part, and a resample counts only if every other one is defined in it.
 */
export function simultaneousIntervals(statistics: readonly Replicates[]): Interval[] {
  const spreads = statistics.map((replicates) => {
    const deviations = centre(replicates.subarray(1).filter(Number.isFinite));
    return Math.sqrt(sum(multiply(deviations, deviations)) / (deviations.length - 1));
  });
  const largest = new Float64Array(statistics[0].length - 1);
  statistics.forEach((replicates, index) => {
    if (!(spreads[index] > 0) || Number.isNaN(replicates[0])) return;
    for (let r = 0; r < largest.length; r++) {
      largest[r] = Math.max(largest[r], Math.abs(replicates[r + 1] - replicates[0]) / spreads[index]);
    }
  });
  const q = quantile(largest.filter(Number.isFinite), 0.95);
  return statistics.map(([value], index) => ({value, lo: value - q * spreads[index], hi: value + q * spreads[index]}));
}
