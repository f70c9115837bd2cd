import quickselect from "quickselect";
import type {Replicates} from "./bootstrap.js";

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
  return atPosition(values, q * (values.length - 1));
}

function atPosition(values: Float64Array, position: number): number {
  const below = Math.floor(position);
  quickselect(values as unknown as number[], below, 0, values.length - 1, ascending);
  if (position === below) return values[below];
  let above = Infinity;
  for (let i = below + 1; i < values.length; i++) if (values[i] < above) above = values[i];
  return values[below] + (position - below) * (above - values[below]);
}

const PILOT = 256;
let tails = new Float64Array(0);

/**
 * The same ends from the two tails alone, which a pilot sample marks off. Undefined where a replicate is, or where a
 * tail turns out too short.
 */
function endsFromTails(replicates: Replicates): {lo: number; hi: number} | undefined {
  const count = replicates.length - 1;
  const pilot = replicates.slice(1, 1 + PILOT).sort();
  const [low, high] = [pilot[PILOT / 16], pilot[PILOT - 1 - PILOT / 16]];
  if (tails.length < count) tails = new Float64Array(count);
  const kept = tails;
  let [lowEnd, highStart] = [0, count];
  for (let i = 1; i <= count; i++) {
    const value = replicates[i];
    if (value > low && value < high) continue;
    if (!Number.isFinite(value)) return undefined;
    kept[value <= low ? lowEnd++ : --highStart] = value;
  }
  const [lo, hi] = [0.025 * (count - 1), 0.975 * (count - 1)];
  if (lo > lowEnd - 1 || hi < highStart) return undefined;
  return {
    lo: atPosition(kept.subarray(0, lowEnd), lo),
    hi: atPosition(kept.subarray(highStart, count), hi - highStart),
  };
}

/** The percentile interval, of 95% unless `miss` says otherwise. Undefined replicates are dropped; if over 5% are, so is the interval. */
export function percentileInterval(replicates: Replicates, {miss = 0.05} = {}): Interval {
  const ends = miss === 0.05 && replicates.length > 4 * PILOT ? endsFromTails(replicates) : undefined;
  if (ends) return {value: replicates[0], ...ends};
  const defined = new Float64Array(replicates.length);
  let count = 0;
  for (let i = 1; i < replicates.length; i++) if (Number.isFinite(replicates[i])) defined[count++] = replicates[i];
  const draws = defined.subarray(0, count >= 0.95 * (replicates.length - 1) ? count : 0);
  return {value: replicates[0], lo: quantile(draws, miss / 2), hi: quantile(draws, 1 - miss / 2)};
}
