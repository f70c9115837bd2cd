import {type Clustering, finishAll, type Replicates, resampleTotals, type Totalled} from "../../../stats/bootstrap.js";
import {studentCritical} from "../../../stats/distributions.js";
import {type Interval, percentileInterval} from "../../../stats/interval.js";
import {type Jackknifed, jackknifeOfTotals, leaveOutTotals} from "../../../stats/leave-out.js";
import {tabulate} from "../../../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../../../study/estimate.js";
import {resamplingOf} from "../../../study/settings.js";
import {getOrAdd} from "../../../tables/get-or-add.js";
import type {RatingsSettings} from "../settings.js";

/** The scale on which a statistic's error is nearly symmetric, and what the jackknife of frozen errors cannot see of it. */
export interface Form {
  to?(value: number): number;
  from?(scaled: number): number;
  /** From n rows, the variance is `floor` / n² more, and grows by `slope` / n for each unit that the truth is higher. */
  floor?: number;
  slope?: number;
}

export const POSITIVE: Form = {to: Math.log, from: Math.exp};
export const CORRELATION: Form = {to: Math.atanh, from: Math.tanh};

/**
 * The share of error that a fitted predictor saves over a simpler one. A fit that is weak by chance also has a small
 * variance, so the interval holds every truth that is within reach of the estimate at that truth's own variance, as
 * Wilson's does. Even a useless fit varies. The two constants were chosen by simulation.
 */
export const saved = (whole: number): Form => ({
  to: (share) => -Math.log1p(-share / whole),
  from: (scaled) => -whole * Math.expm1(-scaled),
  floor: 7,
  slope: 3,
});

/** A fitted predictor's error over a simpler one's, which is 1 less the share saved. */
export const LEFT: Form = {...saved(1), to: (left) => -Math.log(left), from: (scaled) => Math.exp(-scaled)};

/** Two fits that chance made alike still differ in truth by about one row's worth of this unit. */
export const betweenFits = (unit: number): Form => ({floor: unit * unit});

/** Means of squared errors have long tails, so their variance is known about as well as from a third as many groups. */
const forLongTails = (degrees: number): number => Math.min(degrees, Math.max(3, degrees / 3));

/** A statistic's replicates, and what they replicate. */
export interface Replicated {
  replicates: Replicates;
  clustering: Clustering;
  form?: Form;
  /** Another statistic of the same form and rows, whose variance is the least that this one is given. */
  atLeast?: Replicates;
}

/** The audit's intervals: by the jackknife, or the paper's percentile bootstrap. Neither refits anything. */
export class Intervals {
  readonly isJackknife: boolean;
  /** One statistic's `atLeast` has mostly had an interval of its own. */
  private readonly known = new WeakMap<Form, WeakMap<Replicates, Jackknifed>>();

  constructor(private readonly settings: Pick<RatingsSettings, "intervals" | "resamples" | "resample_seed">) {
    this.isJackknife = settings.intervals === "jackknife";
  }

  readonly totals = (clustering: Clustering, columns: Float64Array[]): Replicates[] =>
    this.isJackknife
      ? leaveOutTotals(clustering, columns)
      : resampleTotals(clustering, columns, resamplingOf(this.settings));

  finish<Result>(statistics: readonly Totalled<Result>[]): Result[] {
    return finishAll(statistics, this.totals);
  }

  /** `miss` is how often the interval may miss the truth. */
  of({replicates, clustering, form = {}, atLeast}: Replicated, miss = 0.05): Interval {
    if (!this.isJackknife) return percentileInterval(replicates, {miss});
    const {to, from = (scaled: number) => scaled, floor = 0, slope = 0} = form;
    const jackknifed = (values: Replicates): Jackknifed =>
      getOrAdd(
        getOrAdd(this.known, form, () => new WeakMap()),
        values,
        () => jackknifeOfTotals(to ? tabulate(values.length, (at) => to(values[at])) : values, clustering),
      );
    const [own, other] = [jackknifed(replicates), jackknifed(atLeast ?? replicates)];
    const rows = clustering.clusters.codes.length;
    const variance = Math.max(own.variance, other.variance) + floor / rows ** 2;
    const degrees = forLongTails(own.degrees);
    const t = studentCritical(miss, degrees);
    const shift = (t * t * slope) / rows / 2;
    const reach = variance > 0 ? Math.sqrt(t * t * variance + shift * shift) : Number.NaN;
    const ends = [-reach, reach].map((arm) => from(own.value + shift + arm));
    return {value: replicates[0], lo: Math.min(...ends), hi: Math.max(...ends)};
  }

  /** Its n is the number of rows. */
  estimate(
    measure: string,
    by: Keys,
    statistic: Replicated,
    extras: Parameters<typeof estimate>[4] = {},
    miss?: number,
  ): Estimate {
    const {clusters, crossedWith} = statistic.clustering;
    const interval = `by a jackknife that leaves out one group${crossedWith ? " or participant" : ""} at a time`;
    const detail = this.isJackknife ? {...extras.detail, interval} : extras.detail;
    return estimate(measure, by, this.of(statistic, miss), clusters.codes.length, {...extras, detail});
  }
}
