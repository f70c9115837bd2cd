import {wilson, Z_95} from "./classical.js";
import {studentCritical} from "./distributions.js";
import type {Interval} from "./interval.js";
import {NO_CHANGE} from "./leave-out.js";

/** The least and the greatest value that a statistic could take. One that starts at 0 marks a share, in any unit. */
export type Range = readonly [number, number];

export const SHARE: Range = [0, 1];
export const DIFFERENCE_OF_SHARES: Range = [-1, 1];

/** Values may be in any unit, so a width is judged beside their range, or else their size. */
export function hasNoWidth({value, lo, hi}: Interval, range?: Range): boolean {
  return hi - lo <= NO_CHANGE * (range ? range[1] - range[0] : Math.abs(value));
}

/**
 * Where all units agree, unseen ones, as common as Wilson's limit for none of n allows, could lie at either end of the
 * range. Without a range there is no telling how far off they could be.
 */
export function whereAllAgree(value: number, units: number, range?: Range): Interval {
  const [least, most] = range ?? [Number.NaN, Number.NaN];
  const unseen = wilson(0, units).hi;
  return {value, lo: value - unseen * (value - least), hi: value + unseen * (most - value)};
}

const stretches = new Map<number, number>();

/** A bootstrap divides a variance by n, not n − 1, and takes it as known, where Student's t does not. */
function stretchFor(units: number): number {
  const n = Math.max(2, Math.round(units));
  if (!stretches.has(n)) stretches.set(n, (Math.sqrt(n / (n - 1)) * studentCritical(0.05, n - 1)) / Z_95);
  return stretches.get(n) as number;
}

/**
 * Corrects a percentile interval from so many resampled units, which covers too little where they are few. With many
 * it changes next to nothing. docs/coverage.md has the measurements.
 */
export function widened(interval: Interval, units: number, range?: Range): Interval {
  const {value} = interval;
  const [least, most] = range ?? [-Infinity, Infinity];
  if (hasNoWidth(interval, range)) return whereAllAgree(value, units, range);
  const [below, above] = [value - interval.lo, interval.hi - value].map((arm) => arm * stretchFor(units));
  const lo = Math.min(interval.lo, Math.max(least, value - below));
  const hi = Math.max(interval.hi, Math.min(most, value + above));
  if (least !== 0) return {value, lo, hi};
  const limit = most * innerLimit(value / most, Math.max(below, above) / most / Z_95);
  return {value, lo: Math.min(lo, limit), hi: Math.max(hi, limit)};
}

/**
 * A share that lands too near 0 or 1 also understates its error. Wilson's interval allows for that, so this is its limit
 * on the side that faces one half, for the number of independent trials that would give this error.
 */
function innerLimit(share: number, error: number): number {
  const trials = (share * (1 - share)) / error ** 2;
  return trials > 0 ? wilson(share * trials, trials)[share < 0.5 ? "hi" : "lo"] : share;
}

/**
 * Wilson's interval for an AUROC, at the number of trials that would give the bootstrap's spread. That is at most the
 * number that gives Mann and Whitney's variance by chance, since a few units that happen to sort well look certain.
 */
export function aurocInterval({value, lo, hi}: Interval, positives: number, negatives: number): Interval {
  if (Number.isNaN(lo)) return {value, lo, hi};
  const byChance = (3 * positives * negatives) / (positives + negatives + 1);
  const trials = Math.min(byChance, (value * (1 - value)) / ((hi - lo) / 2 / Z_95) ** 2 || Infinity);
  return {...wilson(value * trials, trials), value};
}
