import type {Replicates} from "../../../stats/bootstrap.js";
import {wilson} from "../../../stats/classical.js";
import {type Interval, percentileInterval} from "../../../stats/interval.js";
import {DIFFERENCE_OF_SHARES, hasNoWidth, type Range, SHARE, widened} from "../../../stats/small-samples.js";
import {type ResampledTotals, type Series, type Strata, tallyWithinStrata} from "../../../stats/stratified.js";
import {type Estimate, estimate, type Keys} from "../../../study/estimate.js";
import type {ConformitySettings} from "../settings.js";

/** A function of the means of some series. */
export interface Quantity {
  series: Series[];
  /** May overwrite the means, which saves most of the memory that resampling would go through. */
  combine(means: Replicates[]): Replicates;
  n: number;
  /** For a share or a difference of shares: the values that it could take. */
  range?: Range;
  /** Whether it is k of n trials, which is all that Wilson's interval covers. */
  isShare?: boolean;
}

export type Statistic = Quantity & {measure: string; by: Keys} & Pick<Estimate, "p" | "q" | "note" | "detail">;

export function mean(series: Series): Quantity {
  return {series: [series], combine: ([only]) => only, n: series.rows.length};
}

export function share(series: Series): Quantity {
  return {...mean(series), range: SHARE, isShare: true};
}

export function difference(a: Series, b: Series, n: number): Quantity {
  const combine = ([own, other]: Replicates[]): Replicates => {
    for (let i = 0; i < own.length; i++) own[i] -= other[i];
    return own;
  };
  return {series: [a, b], combine, n, range: DIFFERENCE_OF_SHARES};
}

/** The plain mean of several quantities. One that is undefined, in the sample or in a resample, is left out of it. */
export function average(all: Quantity[]): Quantity {
  const parts = all.filter(({series}) => series.every(({rows}) => rows.length > 0));
  if (parts.length === 0) return {...mean({rows: new Int32Array(), values: new Float64Array()})};
  const combine = (means: Replicates[]): Replicates => {
    const [totals, counts] = [new Float64Array(means[0].length), new Float64Array(means[0].length)];
    let used = 0;
    for (const {series, combine} of parts) {
      const values = combine(means.slice(used, used + series.length));
      used += series.length;
      for (let i = 0; i < values.length; i++) {
        if (Number.isNaN(values[i])) continue;
        totals[i] += values[i];
        counts[i]++;
      }
    }
    return divide(totals, counts);
  };
  const n = parts.reduce((total, part) => total + part.n, 0);
  return {series: parts.flatMap(({series}) => series), combine, n, range: parts[0].range};
}

export function divide(a: Replicates, b: Replicates, result = a): Replicates {
  for (let i = 0; i < a.length; i++) result[i] = a[i] / b[i];
  return result;
}

/** Replicates held at once, which bounds memory however many models, datasets and resamples there are. */
const BATCH_REPLICATES = 2 ** 24;

export function estimateAll(
  statistics: readonly Statistic[],
  strata: Strata,
  settings: ConformitySettings,
): Estimate[] {
  const usesWilson = settings.intervals === "wilson";
  const resampling = {resamples: usesWilson ? 0 : settings.resamples, seed: settings.resample_seed};
  const batches: Statistic[][] = [];
  let held = Infinity;
  for (const statistic of statistics) {
    if (held > BATCH_REPLICATES) [held, batches[batches.length]] = [0, []];
    batches[batches.length - 1].push(statistic);
    held += statistic.series.length * resampling.resamples;
  }
  const scratch: Replicates[] = [];
  const meanOf = ({sum, count}: ResampledTotals, place: number): Replicates => {
    scratch[place] ??= new Float64Array(sum.length);
    return divide(sum, count, scratch[place]);
  };
  return batches.flatMap((batch) => {
    const series = [...new Set(batch.flatMap((statistic) => statistic.series))];
    const tallies = new Map(tallyWithinStrata(strata, series, resampling).map((tally, at) => [series[at], tally]));
    return batch.map((statistic) => {
      const {measure, by, n, p, q, note} = statistic;
      const own = statistic.series.map((one) => tallies.get(one) as ResampledTotals);
      const {interval, how} =
        usesWilson && statistic.isShare
          ? {interval: wilson(own[0].sum[0], n), how: {interval: "Wilson's, on trials"}}
          : bootstrapInterval(statistic.combine(own.map(meanOf)), statistic, own);
      const detail = how || statistic.detail ? {...statistic.detail, ...how} : undefined;
      return estimate(measure, by, interval, n, {p, q, note, detail});
    });
  });
}

function bootstrapInterval(
  replicates: Replicates,
  {range}: Quantity,
  tallies: ResampledTotals[],
): {interval: Interval; how?: Keys} {
  const percentile = percentileInterval(replicates);
  const interval = widened(percentile, Math.max(...tallies.map(({clusters}) => clusters)), range);
  const limits = "from Wilson's bound on the number of items, because the resamples do not vary";
  return range && hasNoWidth(percentile) ? {interval, how: {limits}} : {interval};
}
