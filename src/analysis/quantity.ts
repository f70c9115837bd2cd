import type {Replicates} from "../stats/bootstrap.js";
import {addTo, divide, meanOfDefined} from "../stats/kernel/vector-ops.js";
import {DIFFERENCE_OF_SHARES, type Range, SHARE} from "../stats/small-samples.js";
import type {Series, Strata} from "../stats/stratified.js";
import type {Estimate} from "../study/estimate.js";
import {type SeriesOrTotals, sizeOf} from "./cluster-totals.js";

/** A function of the means of some series. The jackknife and the bootstrap both work it out from clusters' totals. */
export interface Quantity {
  series: SeriesOrTotals[];
  /** May overwrite the means, which saves most of the memory that resampling would go through. */
  combine(means: Replicates[]): Replicates;
  n: number;
  /** The values that it could take, where they are known. */
  range?: Range;
  /** For a mean of 0-or-1 outcomes, or a difference of two: how many rows it rests on. */
  answers?: number;
  /** Whether it is k of n trials, which is all that a plain Wilson interval covers. */
  isShare?: boolean;
  /** For a difference between two sets of items that share none. */
  separateSides?: Quantity[];
  /** For such a side, the strata that its series are numbered within, where these are not those of the difference. */
  strata?: Strata;
  /** Whether those sets are known to share no cluster either. */
  sharesNoCluster?: boolean;
  /** For an average: whether it keeps its interval where one of its parts has a single cluster. */
  mayLoseParts?: boolean;
}

/** A quantity with the address, and any further fields, of the estimate that it will become. */
export type Statistic = Quantity &
  Pick<Estimate, "measure" | "by" | "p" | "q" | "note" | "reason" | "detail" | "format">;

const only: Quantity["combine"] = (means) => means[0];

export function mean(series: SeriesOrTotals): Quantity {
  return {series: [series], combine: only, n: sizeOf(series)};
}

export function share(series: Series): Quantity {
  return {...mean(series), range: SHARE, answers: series.rows.length, isShare: true};
}

/** The first quantity less the second. */
export function subtracted(a: Quantity, b: Quantity, n = a.n + b.n): Quantity {
  const combine = (means: Replicates[]): Replicates => {
    const [own, other] = [a.combine(means.slice(0, a.series.length)), b.combine(means.slice(a.series.length))];
    return addTo(own, other, -1);
  };
  return {series: [...a.series, ...b.series], combine, n};
}

/** The difference between two shares. */
export function difference(a: Series, b: Series, n: number): Quantity {
  const answers = Math.min(a.rows.length, b.rows.length);
  return {...subtracted(mean(a), mean(b), n), range: DIFFERENCE_OF_SHARES, answers};
}

/** The plain mean of several quantities. One that is undefined, in the sample or in a resample, is left out of it. */
export function average(all: Quantity[]): Quantity {
  const parts = all.filter(({series}) => series.every((one) => sizeOf(one) > 0));
  if (parts.length === 0) return mean({rows: new Int32Array(), values: new Float64Array()});
  const combine = (means: Replicates[]): Replicates => {
    let used = 0;
    return meanOfDefined(
      parts.map(({series, combine}) => {
        used += series.length;
        return combine(means.slice(used - series.length, used));
      }),
    );
  };
  const total = (field: "n" | "answers"): number => parts.reduce((sum, part) => sum + (part[field] ?? 0), 0);
  const series = parts.flatMap(({series}) => series);
  return {series, combine, n: total("n"), range: parts[0].range, answers: total("answers") || undefined};
}

export {divide};
