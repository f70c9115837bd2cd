import {type Resampling, resampleTotals} from "../../stats/bootstrap.js";
import {type Interval, percentileInterval} from "../../stats/interval.js";
import {benjaminiHochberg} from "../../stats/multiple-tests.js";
import {type Flipping, signFlipTests} from "../../stats/sign-flip.js";
import {indices} from "../../stats/vectors.js";

const UNDEFINED = {value: Number.NaN, lo: Number.NaN, hi: Number.NaN};

/**
 * Each sample's mean and its percentile interval. Samples of one length share their draws and a pass of the kernel, and
 * no interval depends on which others are asked for. A single value has no interval.
 */
export function meanIntervals(samples: readonly Float64Array[], resampling: Resampling): Interval[] {
  const intervals = samples.map(({0: value = Number.NaN}) => ({...UNDEFINED, value}));
  for (const count of new Set(samples.map(({length}) => length))) {
    if (count < 2) continue;
    const own = samples.flatMap(({length}, index) => (length === count ? index : []));
    const columns = own.map((index) => samples[index]);
    resampleTotals({clusters: {codes: indices(count), count}}, columns, resampling).forEach((totals, column) => {
      const {value, lo, hi} = percentileInterval(totals);
      intervals[own[column]] = {value: meanOf(value, count), lo: meanOf(lo, count), hi: meanOf(hi, count)};
    });
  }
  return intervals;
}

/** Thirds that cancel leave 1e-17, which would put an interval's end on one side of zero. */
export function meanOf(total: number, count: number): number {
  return count > 0 && Math.abs(total) < 1e-12 ? 0 : total / count;
}

export interface Tested {
  interval: Interval;
  p?: number;
  q?: number;
}

/** The samples are one family of tests. */
export function testMeans(samples: readonly Float64Array[], options: Resampling & Flipping): Tested[] {
  const p = signFlipTests(samples, options);
  const q = benjaminiHochberg(p);
  return meanIntervals(samples, options).map((interval, index) =>
    Number.isNaN(p[index]) ? {interval} : {interval, p: p[index], q: q[index]},
  );
}
