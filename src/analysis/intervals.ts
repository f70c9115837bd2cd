import type {Resampling} from "../stats/bootstrap.js";
import {wilson} from "../stats/classical.js";
import {type Interval, percentileInterval} from "../stats/interval.js";
import {scratchArrays} from "../stats/kernel/vector-ops.js";
import {NO_CHANGE} from "../stats/leave-out.js";
import {widened} from "../stats/small-samples.js";
import type {Strata} from "../stats/stratified.js";
import {type Estimate, estimate, type Keys} from "../study/estimate.js";
import {clustersOf, resampledTotals, restsOnOneCluster} from "./cluster-totals.js";
import {jackknife, jackknifeInterval} from "./jackknife.js";
import {divide, type Statistic} from "./quantity.js";

export interface IntervalChoice extends Resampling {
  /** `bootstrap` is `percentile` widened for few clusters. `wilson` takes rows to be independent. */
  method: "jackknife" | "bootstrap" | "percentile" | "wilson";
  /** What a cluster is called, such as "item". */
  unit?: string;
}

interface Found {
  interval: Interval | number;
  how?: Keys;
}

/** Replicates held at once, which bounds memory however many statistics and resamples there are. */
const BATCH_REPLICATES = 2 ** 24;

/** Turns statistics into estimates with 95% intervals. Their series number their rows within `strata`. */
export function estimateAll(statistics: readonly Statistic[], strata: Strata, choice: IntervalChoice): Estimate[] {
  const how = {interval: `by a jackknife that leaves out one ${choice.unit ?? "cluster"} at a time`};
  const found: Found[] =
    choice.method === "jackknife"
      ? statistics.map((one) => ({interval: jackknifeInterval(jackknife(one, strata), one), how}))
      : resampled(statistics, strata, choice);
  return statistics.map(({measure, by, n, p, q, note, reason, detail, format}, index) => {
    const {interval, how} = found[index];
    return estimate(measure, by, interval, n, {p, q, note, reason, format, detail: how ? {...detail, ...how} : detail});
  });
}

/** Thirds that cancel must leave neither a mean nor an end on one side of zero. */
function withoutRounding({value, lo, hi}: Interval): Interval {
  const exact = (number: number): number => (Math.abs(number) < NO_CHANGE * (hi - lo) ? 0 : number);
  return {value: exact(value), lo: exact(lo), hi: exact(hi)};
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
  return batches.flatMap((batch) => {
    const all = [...new Set(batch.flatMap(({series}) => series))];
    const totals = resampledTotals(all, strata, resampling);
    const places = new Map(all.map((one, place) => [one, place]));
    return batch.map((statistic) => {
      const {series, combine, n, isShare, separateSides, range} = statistic;
      const own = series.map((one) => totals[places.get(one) as number]);
      if (method === "wilson" && isShare)
        return {interval: wilson(own[0].sum[0], n), how: {interval: "Wilson's, on trials"}};
      const scratch = scratchArrays(own.length, own[0].sum.length);
      const means = own.map(({sum, count}, place) => divide(sum, count, scratch[place]));
      const percentile = withoutRounding(percentileInterval(combine(means)));
      if (restsOnOneCluster(statistic, strata)) return {interval: percentile.value};
      if (method === "percentile") return {interval: percentile};
      const clusters = series.map((one) => clustersOf(one, strata));
      return {interval: widened(percentile, (separateSides ? Math.min : Math.max)(...clusters), range)};
    });
  });
}
