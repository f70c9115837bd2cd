import {type Resampling, streamOf} from "./bootstrap.js";
import {type Interval, percentileInterval} from "./interval.js";
import {closeKernel, openKernel, PANEL_BYTES} from "./kernel/kernel.js";
import {sum} from "./vectors.js";

const PANEL_COLUMNS = PANEL_BYTES / 4;
const DRAWS_AT_ONCE = 2 ** 14;
const FULL_SCALE = 2 ** 30;

/** Thirds that cancel leave 1e-17, which would put a mean on one side of zero. */
export function meanOf(total: number, count: number): number {
  return count > 0 && Math.abs(total) < 1e-12 ? 0 : total / count;
}

/**
 * Each sample's mean and its percentile interval, for samples of bounded scores whose lengths differ. A sample gets the
 * draws that `resampleTotals` would give it alone. Resamples are summed as 32-bit integers, which is several times
 * faster, and puts an end within n / 2³⁰ of the largest value. A single value has no interval.
 */
export function meanIntervals(samples: readonly Float64Array[], resampling: Resampling): Interval[] {
  const intervals = samples.map((sample) => ({
    value: meanOf(sum(sample), sample.length),
    lo: Number.NaN,
    hi: Number.NaN,
  }));
  if (resampling.resamples === 0) return intervals;
  const totals = Array.from(
    {length: Math.min(samples.length, PANEL_COLUMNS)},
    () => new Float64Array(1 + resampling.resamples),
  );
  const byLength = samples
    .flatMap(({length}, index) => (length < 2 ? [] : index))
    .sort((a, b) => samples[b].length - samples[a].length);
  for (let start = 0; start < byLength.length; start += PANEL_COLUMNS) {
    const batch = byLength.slice(start, start + PANEL_COLUMNS);
    const scales = resampleBatch(
      batch.map((index) => samples[index]),
      totals,
      resampling,
    );
    batch.forEach((index, column) => {
      const {lo, hi} = percentileInterval(totals[column]);
      const count = samples[index].length;
      // Rounding moves a total by up to half a step per value, and must not take an end off zero.
      const unscaled = (total: number): number => (Math.abs(total) <= count / 2 ? 0 : total / scales[column] / count);
      Object.assign(intervals[index], {lo: unscaled(lo), hi: unscaled(hi)});
    });
  }
  return intervals;
}

/**
 * Fills `totals` from entry 1 on, and returns what each sample was multiplied by. Samples of one length share a panel,
 * and all share the random numbers.
 */
function resampleBatch(longestFirst: Float64Array[], totals: Float64Array[], {resamples, seed}: Resampling): number[] {
  let rows = 0;
  const panels = [...new Set(longestFirst.map(({length}) => length))].map((count) => {
    rows += count;
    const own = longestFirst.flatMap(({length}, index) => (length === count ? index : []));
    return {count, own, firstRow: rows - count};
  });
  const pairs = Math.ceil(longestFirst[0].length / 2);
  const block = Math.ceil(DRAWS_AT_ONCE / (2 * pairs));
  const bytes = {values: rows * PANEL_BYTES, fractions: block * pairs * 8, sums: block * PANEL_BYTES};
  const {kernel, buffer, at} = openKernel(bytes);
  const values = new Int32Array(buffer, at.values, rows * PANEL_COLUMNS);
  const sums = new Int32Array(buffer, at.sums, block * PANEL_COLUMNS);
  const scales = panels.flatMap(({count, own, firstRow}) =>
    own.map((index, column) => {
      const sample = longestFirst[index];
      const largest = sample.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
      const scale = Math.floor(FULL_SCALE / count) / (largest || 1);
      for (let row = 0; row < count; row++) {
        values[(firstRow + row) * PANEL_COLUMNS + column] = Math.round(sample[row] * scale);
      }
      return scale;
    }),
  );
  const stream = streamOf(seed, "clusters");
  for (let first = 1; first <= resamples; first += block) {
    const size = Math.min(block, resamples + 1 - first);
    kernel.drawFractions(at.fractions, pairs, stream, first, size);
    for (const {count, own, firstRow} of panels) {
      kernel.sumDraws(at.sums, at.values + firstRow * PANEL_BYTES, count, own.length, at.fractions, pairs, size);
      for (let column = 0; column < own.length; column++) {
        const target = totals[own[column]];
        for (let i = 0; i < size; i++) target[first + i] = sums[i * PANEL_COLUMNS + column];
      }
    }
  }
  closeKernel(kernel);
  return scales;
}
