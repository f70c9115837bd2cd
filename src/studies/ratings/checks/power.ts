import {wilson} from "../../../stats/classical.js";
import {Random} from "../../../stats/random.js";
import {clamp, gather, mean, multiply, tabulate} from "../../../stats/vectors.js";
import {type Estimate, estimate, select} from "../../../study/estimate.js";
import {formatCount} from "../../../study/format.js";
import {aboveZero} from "../../../study/sentence.js";
import type {Audit} from "../analysis/audit.js";
import {fitRules, fixedGain, gainColumns, gainOf} from "../analysis/gain-fit.js";
import {canPurge, sampleFor} from "../analysis/increment.js";
import {Intervals} from "../analysis/intervals.js";
import {nullScore, plantedDesign} from "./planted-design.js";

/** The gains aimed at, in percent. Clamping and the fit's own error make the realised ones smaller. */
const PLANTED = [0, 1.5, 3, 5, 8, 12, 18, 30];
export const RATER_MULTIPLES = [1, 2, 4, 8];
export const SIMULATIONS = 96;
const POWER_RESAMPLES = 500;
const TARGET_POWER = 0.8;

/** One simulation at each planted gain. Simulations take the models' scores in turn. */
export function simulatePlanting(audit: Audit, multiple: number, simulation: number): Estimate[] {
  const {scale, records, models, resampling} = audit;
  const {scores} = models[simulation % models.length];
  const random = new Random(resampling.seed, "power", multiple, simulation);
  const {item, sample, noise, outcome, ...design} = plantedDesign(audit, scores, multiple, random);
  const {focal, residual} = nullScore(audit, scores, random);
  const signal = gather(residual, item);
  const variance = mean(multiply(signal, signal));
  // A model whose base score fixes its focal score has no residual to plant.
  if (!(variance > 1e-12)) return [];
  const data = {...design, first: gather(scores.base, item), added: gather(focal, item)};
  const splits = sample.splits(canPurge(sampleFor(audit, [scores])));
  // A whole rating stands for anything within half a point. Plain rounding would erase a small signal.
  const isWhole = records.focal.every(Number.isInteger);
  const dither = tabulate(item.length, () => random.uniform() - 0.5);
  const fits = PLANTED.flatMap((gain) => {
    const gamma = Math.sqrt((gain / (100 - gain)) * (noise / variance));
    const planted = tabulate(item.length, (row) => {
      const rating = outcome[row] + gamma * signal[row];
      return clamp(isWhole ? Math.round(rating + dither[row]) : rating, ...scale.bounds);
    });
    return fitRules({...data, outcome: planted}, splits, scale, ["fixed"]);
  });
  const intervals = new Intervals({
    ...audit.settings,
    resamples: POWER_RESAMPLES,
    resample_seed: random.integer(2 ** 31),
  });
  const {clustering} = sample;
  const totals = intervals.totals(clustering, fits.flatMap(gainColumns));
  const raters = `${formatCount(multiple * audit.recordsWhere(() => true).people.count)} raters`;
  return PLANTED.map((gain, index) =>
    intervals.estimate(
      "gain",
      {raters, planted: `${gain}%`},
      fixedGain(fits[index], gainOf(totals.slice(2 * index)), clustering),
    ),
  );
}

/** The detection rate against the mean realised gain, and where it reaches the target, for each number of raters. */
export function powerCurves(results: Estimate[]): Estimate[] {
  return [...new Set(results.map(({by}) => by.raters))].flatMap((raters) => {
    const points = PLANTED.map((gain) => {
      const own = select(results, {raters, planted: `${gain}%`}).filter(({value}) => value !== null);
      const realised = mean(Float64Array.from(own, ({value}) => value as number));
      return {gain, realised, rate: wilson(own.filter(aboveZero).length, own.length), n: own.length};
    });
    const reached = points.findIndex(({rate}) => rate.value >= TARGET_POWER);
    const [below, above] = [points[reached - 1], points[reached]];
    const share = below ? (TARGET_POWER - below.rate.value) / (above.rate.value - below.rate.value) : Number.NaN;
    const detectable = below ? below.realised + share * (above.realised - below.realised) : Number.NaN;
    return [
      ...points.map(({gain, realised, rate, n}) =>
        estimate("power", {raters, planted: `aiming at ${gain}%`}, rate, n, {
          detail: {realised_gain: Number(realised.toFixed(2))},
        }),
      ),
      estimate("detectable_gain", {raters}, detectable, points[0].n, {
        reason: "no planted gain was detected 80% of the time",
      }),
    ];
  });
}
