import {type Clustering, finishAll, type Replicates, resampleTotals, type Totalled} from "../../../stats/bootstrap.js";
import {studentCritical} from "../../../stats/distributions.js";
import {type Interval, percentileInterval} from "../../../stats/interval.js";
import {type Jackknifed, jackknifeOfTotals, leaveOutTotals} from "../../../stats/leave-out.js";
import {tabulate} from "../../../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../../../study/estimate.js";
import {resamplingOf} from "../../../study/settings.js";
import {getOrAdd} from "../../../tables/get-or-add.js";
import type {RatingsSettings} from "../settings.js";
import {armsOfFit, type FitComparison, unitOf} from "./fit-comparison.js";
import type {VariancePart} from "./raters.js";

/** The scale on which a statistic's error is nearly symmetric, and what the jackknife of frozen errors cannot see of it. */
export interface Form {
  to?(value: number): number;
  from?(scaled: number): number;
  /** From n rows, the variance is `floor` / n² more. */
  floor?: number;
}

export const POSITIVE: Form = {to: Math.log, from: Math.exp};
export const CORRELATION: Form = {to: Math.atanh, from: Math.tanh};

/** The share of error that a fitted predictor saves over a simpler one. */
export const saved = (whole: number): Form => ({
  to: (share) => -Math.log1p(-share / whole),
  from: (scaled) => -whole * Math.expm1(-scaled),
});

/** A fitted predictor's error over a simpler one's, which is 1 less the share saved. */
export const LEFT: Form = {to: (left) => -Math.log(left), from: (scaled) => Math.exp(-scaled)};

/** Two fits that chance made alike still differ in truth by about one row's worth of this unit. */
export const betweenFits = (unit: number): Form => ({floor: unit * unit});

/** Means of squared errors have long tails, so their variance is known about as well as from a third as many groups. */
export const forLongTails = (degrees: number): number => Math.min(degrees, Math.max(3, degrees / 3));

/** A statistic's replicates, and what they replicate. */
export interface Replicated {
  replicates: Replicates;
  clustering: Clustering;
  form?: Form;
  /**
   * For a statistic that compares a fit with a simpler one: the same of straight-line fits. Its variance is the least that
   * this one is given, since selection could have gone the other way.
   */
  linear?: FitComparison & {replicates: Replicates};
  /** What the choice of raters adds on the form's scale, where only groups are left out. */
  ofRaters?: VariancePart;
}

/** The audit's intervals: by the jackknife, or the paper's percentile bootstrap. Neither refits anything. */
export class Intervals {
  readonly isJackknife: boolean;
  /** One statistic's `linear` has mostly had an interval of its own. */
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
  of({replicates, clustering, form = {}, linear, ofRaters}: Replicated, miss = 0.05): Interval {
    if (!this.isJackknife) return percentileInterval(replicates, {miss});
    const {to, from = (scaled: number) => scaled, floor = 0} = form;
    const jackknifed = (values: Replicates): Jackknifed =>
      getOrAdd(
        getOrAdd(this.known, form, () => new WeakMap()),
        values,
        () => jackknifeOfTotals(to ? tabulate(values.length, (at) => to(values[at])) : values, clustering),
      );
    const [own, other] = [jackknifed(replicates), jackknifed(linear?.replicates ?? replicates)];
    const rows = clustering.clusters.codes.length;
    // The straight line is among the candidates, so what selection lost against it is chance.
    const lost = Math.max(0, other.value - own.value);
    const variance = Math.max(own.variance, other.variance) + lost * lost + floor / rows ** 2;
    const t = studentCritical(miss, forLongTails(own.degrees));
    // A few raters may show little of their spread by chance, so their part keeps its own t.
    const added = ofRaters ? studentCritical(miss, ofRaters.degrees) ** 2 * ofRaters.variance : 0;
    const reach = variance > 0 ? Math.sqrt(t * t * variance + added) : Number.NaN;
    const arms = linear ? armsOfFit(linear, variance, unitOf(linear, other.variance, rows), t) : [-reach, reach];
    const ends = arms.map((arm) => from(own.value + arm));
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
