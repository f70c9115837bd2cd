import {fairCoinAtMost, studentCritical, studentTwoSided} from "./distributions.js";
import type {Interval} from "./interval.js";
import {centre, clamp, mean, multiply, sum} from "./vectors.js";

/** Intervals are 95% and tests two-sided. All of these take their units to be independent. NaN stands for undefined. */

export const Z_95 = 1.96;

export type Tested = Interval & {p: number};

/** Wilson's score interval for k of n, without continuity correction. `critical` may be Student's t. */
export function wilson(k: number, n: number, critical = Z_95): Interval {
  const z2 = critical * critical;
  const reach = critical * Math.sqrt((k * (n - k)) / n + z2 / 4);
  const limit = (side: number): number => clamp((k + z2 / 2 + side * reach) / (n + z2), 0, 1);
  return {value: k / n, lo: limit(-1), hi: limit(1)};
}

const exactTwoSided = (k: number, n: number): number =>
  Math.abs(2 * k - n) <= 1 ? 1 : 2 * fairCoinAtMost(Math.min(k, n - k), n);

/** The exact sign test. A zero counts as not positive, and stays in n. */
export function signTest(differences: Float64Array): {positive: number; p: number; pGreater: number} {
  const n = differences.length;
  const positive = differences.filter((difference) => difference > 0).length;
  if (n === 0) return {positive, p: Number.NaN, pGreater: Number.NaN};
  return {positive, p: exactTwoSided(positive, n), pGreater: fairCoinAtMost(n - positive, n)};
}

/** The one-sample t test against zero. Without two values that differ, there is only the mean. */
export function tTest(values: Float64Array): Tested & {t: number} {
  const [value, degrees, centred] = [mean(values), values.length - 1, centre(values)];
  const error = Math.sqrt(sum(multiply(centred, centred)) / degrees / values.length);
  if (!(error > 1e-12 * Math.abs(value))) return {value, lo: Number.NaN, hi: Number.NaN, t: Number.NaN, p: Number.NaN};
  const [t, reach] = [value / error, studentCritical(0.05, degrees) * error];
  return {value, lo: value - reach, hi: value + reach, t, p: studentTwoSided(t, degrees)};
}

/** McNemar's exact test, with the Wald interval of the difference: of n pairs, b differ one way and c the other. */
export function mcNemar(b: number, c: number, n: number): Tested {
  const value = (b - c) / n;
  const reach = (Z_95 * Math.sqrt(b + c - (b - c) ** 2 / n)) / n;
  return {value, lo: value - reach, hi: value + reach, p: n === 0 ? Number.NaN : exactTwoSided(b, b + c)};
}
