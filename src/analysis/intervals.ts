import type {Replicates, Resampling} from "../stats/bootstrap.js";
import {wilson} from "../stats/classical.js";
import {type Interval, percentileInterval} from "../stats/interval.js";
import {widened} from "../stats/small-samples.js";
import {type ResampledTotals, type Strata, tallyWithinStrata} from "../stats/stratified.js";
import {type Estimate, estimate, type Keys} from "../study/estimate.js";
import {jackknife, jackknifeInterval} from "./jackknife.js";
import {divide, type Statistic} from "./quantity.js";

export interface IntervalChoice extends Resampling {
  /** `bootstrap` is `percentile` widened for few clusters. `wilson` takes rows to be independent. */
  method: "jackknife" | "bootstrap" | "percentile" | "wilson";
}

interface Found {
  interval: Interval;
  how?: Keys;
}

/** Replicates held at once, which bounds memory however many statistics and resamples there are. */
const BATCH_REPLICATES = 2 ** 24;
const BY_JACKKNIFE = {interval: "by a jackknife that leaves out one cluster at a time"};

/** Turns statistics into estimates with 95% intervals. Their series number their rows within `strata`. */
export function estimateAll(statistics: readonly Statistic[], strata: Strata, choice: IntervalChoice): Estimate[] {
  const found: Found[] =
    choice.method === "jackknife"
      ? statistics.map((one) => ({interval: jackknifeInterval(jackknife(one, strata), one), how: BY_JACKKNIFE}))
      : resampled(statistics, strata, choice);
  return statistics.map(({measure, by, n, p, q, note, reason, detail, format}, index) => {
    const {interval, how} = found[index];
    return estimate(measure, by, interval, n, {p, q, note, reason, format, detail: how ? {...detail, ...how} : detail});
  });
}

function resampled(
  statistics: readonly Statistic[],
  strata: Strata,
  {method, resamples, seed}: IntervalChoice,
): Found[] {
  const resampling = {resamples: method === "wilson" ? 0 : resamples, seed};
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
    const totals = new Map(tallyWithinStrata(strata, series, resampling).map((own, at) => [series[at], own]));
    return batch.map((statistic) => {
      const own = statistic.series.map((one) => totals.get(one) as ResampledTotals);
      if (method === "wilson" && statistic.isShare)
        return {interval: wilson(own[0].sum[0], statistic.n), how: {interval: "Wilson's, on trials"}};
      const percentile = percentileInterval(statistic.combine(own.map(meanOf)));
      const clusters = own.map(({clusters}) => clusters);
      // One cluster resamples only to itself, which would look like certainty.
      if (clusters.some((count) => count < 2)) return {interval: {...percentile, lo: Number.NaN, hi: Number.NaN}};
      if (method === "percentile") return {interval: percentile};
      return {
        interval: widened(percentile, (statistic.separateSides ? Math.min : Math.max)(...clusters), statistic.range),
      };
    });
  });
}
