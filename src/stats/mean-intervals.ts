import {type Resampling, streamOf} from "./bootstrap.js";
import {type Interval, percentileInterval} from "./interval.js";
import {closeKernel, openKernel, PANEL_BYTES} from "./kernel/kernel.js";
import {sum} from "./vectors.js";

const PANEL_COLUMNS = PANEL_BYTES / 4;
const REPLICATE_BLOCK = 128;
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
  for (const count of new Set(samples.map(({length}) => length))) {
    const own = count < 2 ? [] : samples.flatMap(({length}, index) => (length === count ? index : []));
    for (let start = 0; start < own.length; start += PANEL_COLUMNS) {
      const panel = own.slice(start, start + PANEL_COLUMNS);
      const scales = resamplePanel(
        panel.map((index) => samples[index]),
        totals,
        resampling,
      );
      panel.forEach((index, column) => {
        const {lo, hi} = percentileInterval(totals[column]);
        // Rounding moves a total by up to half a step per value, and must not take an end off zero.
        const unscaled = (total: number): number => (Math.abs(total) <= count / 2 ? 0 : total / scales[column] / count);
        Object.assign(intervals[index], {lo: unscaled(lo), hi: unscaled(hi)});
      });
    }
  }
  return intervals;
}

/** Fills `totals` from entry 1 on, and returns what each sample was multiplied by. */
function resamplePanel(samples: Float64Array[], totals: Float64Array[], {resamples, seed}: Resampling): number[] {
  const count = samples[0].length;
  const {kernel, buffer, at} = openKernel({values: (count + 1) * PANEL_BYTES, sums: REPLICATE_BLOCK * PANEL_BYTES});
  const values = new Int32Array(buffer, at.values, count * PANEL_COLUMNS);
  const sums = new Int32Array(buffer, at.sums, REPLICATE_BLOCK * PANEL_COLUMNS);
  const scales = samples.map((sample, column) => {
    const largest = sample.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const scale = Math.floor(FULL_SCALE / count) / (largest || 1);
    for (let row = 0; row < count; row++) values[row * PANEL_COLUMNS + column] = Math.round(sample[row] * scale);
    return scale;
  });
  const stream = streamOf(seed, "clusters");
  for (let first = 1; first <= resamples; first += REPLICATE_BLOCK) {
    const size = Math.min(REPLICATE_BLOCK, resamples + 1 - first);
    kernel.sumDraws(at.sums, at.values, count, samples.length, stream, first, size);
    for (let column = 0; column < samples.length; column++) {
      const target = totals[column];
      for (let i = 0; i < size; i++) target[first + i] = sums[i * PANEL_COLUMNS + column];
    }
  }
  closeKernel(kernel);
  return scales;
}
