import type {Resampling} from "../../../stats/bootstrap.js";
import type {Interval} from "../../../stats/interval.js";
import {meanIntervals} from "../../../stats/mean-intervals.js";
import {benjaminiHochberg} from "../../../stats/multiple-tests.js";
import {type Flipping, signFlipTests} from "../../../stats/sign-flip.js";

export interface Tested {
  interval: Interval;
  p?: number;
  q?: number;
}

/** Below this, even the whole range of the values holds their median under nine times in ten. */
export const LEAST_FOR_INTERVAL = 5;

/** The samples are one family of tests. */
export function testMeans(samples: readonly Float64Array[], options: Resampling & Flipping): Tested[] {
  const p = signFlipTests(samples, options);
  const q = benjaminiHochberg(p);
  return meanIntervals(samples, options).map((found, index) => {
    const interval = samples[index].length < LEAST_FOR_INTERVAL ? {...found, lo: Number.NaN, hi: Number.NaN} : found;
    return Number.isNaN(p[index]) ? {interval} : {interval, p: p[index], q: q[index]};
  });
}
