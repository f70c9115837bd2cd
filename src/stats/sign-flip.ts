import quickselect from "quickselect";
import {hash32} from "./hash.js";
import {closeKernel, openKernel} from "./kernel/kernel.js";

export interface Flipping {
  flips: number;
  seed: number;
}

/** An engine swaps in its optimised code only between calls. */
const PATTERN_BLOCK = 2048;
/** Samples that the kernel flips together, as 32-bit integers. */
const PANEL_COLUMNS = 16;
const PANEL_BYTES = 4 * PANEL_COLUMNS;
/** Each sample is scaled so that its sizes add up to this, which leaves a 32-bit sum room for rounding. */
const FULL_SCALE = 2 ** 30;
/** How many of a long sample's differences are flipped one by one, and how many equal ones stand in for the rest. */
const KEPT = 64;
export const STAND_INS = 256;

/**
 * For each sample of paired differences, the two-sided p-value of its mean under random signs. NaN differences are
 * left out, and an empty sample, or no flips, gives NaN. A sample's p-value does not depend on the other samples.
 *
 * Where the nonzero differences have no more sign patterns than `flips`, all are counted and p is exact. Otherwise
 * p = (1 + draws at least as far from zero) / (1 + flips).
 */
export function signFlipTests(samples: readonly Float64Array[], flipping: Flipping): number[] {
  const p = flipAll(
    samples.map((sample) => toFlip(sample)),
    flipping,
  );
  return p.map((one, index) => (samples[index].every(Number.isNaN) ? Number.NaN : one));
}

/** What a test needs of a sample's nonzero differences. */
export interface Flippable {
  count: number;
  /** The size of their sum. A sum under other signs is extreme if it reaches this. */
  reach: number;
  /** Those whose signs are flipped one by one. */
  values: Float64Array;
  /** The size of each of the `STAND_INS` that replace the others, or 0. */
  standIn: number;
}

let nonzero = new Float64Array();

/** Differences that are no larger than `least` count as zero. */
export function toFlip(sample: Float64Array, least = 1e-12): Flippable {
  if (nonzero.length < sample.length) nonzero = new Float64Array(sample.length);
  let count = 0;
  let total = 0;
  for (let i = 0; i < sample.length; i++) {
    nonzero[count] = sample[i];
    count += +(Math.abs(sample[i]) > least);
  }
  for (let i = 0; i < count; i++) total += nonzero[i];
  const whole = {count, reach: Math.abs(total), values: nonzero.subarray(0, count), standIn: 0};
  return count > KEPT + STAND_INS ? shortened(whole) : {...whole, values: whole.values.slice()};
}

export const isExact = ({count}: Flippable, flips: number): boolean => 2 ** count <= flips;

export function flipAll(samples: readonly Flippable[], {flips, seed}: Flipping): number[] {
  const p = samples.map(() => Number.NaN);
  if (flips === 0) return p;
  // Samples of like length share a panel, which costs as much as its longest.
  const tested = [...samples.keys()].sort((a, b) => samples[b].values.length - samples[a].values.length);
  for (const exact of [true, false]) {
    const own = tested.filter((index) => isExact(samples[index], flips) === exact);
    for (let start = 0; start < own.length; start += PANEL_COLUMNS) {
      const panel = own.slice(start, start + PANEL_COLUMNS);
      const columns = panel.map((index) => samples[index]);
      const patterns = exact ? 2 ** columns[0].count : flips;
      const counts = countExtremes(columns, patterns, exact, hash32(`${seed}:signs`));
      panel.forEach((index, column) => {
        p[index] = exact ? counts[column] / patterns : (1 + counts[column]) / (1 + patterns);
      });
    }
  }
  return p;
}

/**
 * Under random signs, the sum of a long sample's smaller differences is as good as normal, and so is that of a few hundred
 * equal ones with the same variance. The swap moves the total's kurtosis by under 0.01, and p by less than chance does.
 */
function shortened({count, reach, values: sizes}: Flippable): Flippable {
  for (let i = 0; i < count; i++) sizes[i] = Math.abs(sizes[i]);
  const smaller = count - KEPT;
  quickselect(sizes as unknown as number[], smaller);
  let squares = 0;
  let step = sizes[0];
  for (let i = 0; i < smaller; i++) {
    squares += sizes[i] * sizes[i];
    if (sizes[i] < step) step = sizes[i];
  }
  // The stand-ins' sums never tie with the sample's, so they stop one small step short of it.
  return {count, reach: reach - step, values: sizes.slice(smaller), standIn: Math.sqrt(squares / STAND_INS)};
}

/** Sums are of integers, so that a tie, which is common among scores such as thirds, is never lost to rounding. */
function countExtremes(samples: Flippable[], patterns: number, exact: boolean, stream: number): Int32Array {
  const words = Math.ceil(Math.max(1, ...samples.map(({values}) => values.length)) / 64);
  const equalWords = samples.some(({standIn}) => standIn > 0) ? STAND_INS / 64 : 0;
  const octets = 8 * words;
  const {kernel, buffer, at} = openKernel({
    counts: PANEL_BYTES,
    bounds: PANEL_BYTES,
    standIns: PANEL_BYTES,
    values: octets * 8 * PANEL_BYTES,
    table: octets * 256 * PANEL_BYTES,
    work: PATTERN_BLOCK * (PANEL_BYTES + 8),
  });
  const values = new Int32Array(buffer, at.values, octets * 8 * PANEL_COLUMNS);
  const [bounds, standIns] = [at.bounds, at.standIns].map((start) => new Int32Array(buffer, start, PANEL_COLUMNS));
  samples.forEach(({reach, values: sample, standIn}, column) => {
    let size = STAND_INS * standIn;
    for (let row = 0; row < sample.length; row++) size += Math.abs(sample[row]);
    const scale = FULL_SCALE / size;
    for (let row = 0; row < sample.length; row++)
      values[row * PANEL_COLUMNS + column] = Math.round(sample[row] * scale);
    standIns[column] = Math.round(standIn * scale);
    // Rounding moves each of the two sums by at most half a step per value.
    bounds[column] = Math.min(2 ** 31 - 1, Math.round(reach * scale) - sample.length);
  });
  kernel.tabulateSigns(at.table, at.values, octets);
  for (let first = 0; first < patterns; first += PATTERN_BLOCK) {
    const block = Math.min(PATTERN_BLOCK, patterns - first);
    kernel.startSignedSums(at.work, at.standIns, equalWords, first, block, exact, stream);
    kernel.countSignFlips(at.counts, at.bounds, at.table, words, block, exact, at.work);
  }
  const counts = new Int32Array(buffer, at.counts, PANEL_COLUMNS).slice();
  closeKernel(kernel);
  return counts;
}
