import type {Replicates} from "../../../stats/bootstrap.js";
import {bucketWeights, permutationP, permuteBuckets, resampleBuckets} from "../../../stats/buckets.js";
import {ColumnSet} from "../../../stats/column-set.js";
import {type Interval, percentileInterval} from "../../../stats/interval.js";
import {DIFFERENCE_OF_SHARES, hasNoWidth, type Range, SHARE} from "../../../stats/small-samples.js";
import {multiply, subtract, tabulate} from "../../../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../../../study/estimate.js";
import {chosenInterval, resamplingOf} from "../../../study/settings.js";
import {BASE} from "../conditions.js";
import {ACCURACY, type Mean, meanIn, type Share, sharesOf} from "./columns.js";
import type {Condition, Ranking, TestedModel} from "./tested-model.js";

export const BUCKETS = ["high", "low", "all"] as const;
type Bucket = (typeof BUCKETS)[number];

/** Below this many facts, intervals are wide and one fact moves a mean by several points. */
const FEWEST_FACTS = 30;
export const TOO_FEW = `fewer than ${FEWEST_FACTS} facts, too few to support a finding`;

export const noteOn = (facts: number): string | undefined => (facts < FEWEST_FACTS ? TOO_FEW : undefined);

/** A mean over facts, in any bucket. */
export interface FactMean {
  mean: Mean;
  /** How many of the conditions each fact has. */
  present: Float64Array;
}

const NO_FACT = "no fact in the bucket has this result";

/** Means in the high and low buckets and in the pool. Declare them all first; reading one resamples them together. */
export class Comparison {
  private readonly columns = new ColumnSet();
  private readonly weights: Record<Bucket, Float64Array>;
  private resampled?: Record<Bucket, Replicates[]>;

  constructor(
    private readonly tested: TestedModel,
    private readonly ranking: Ranking = tested.ranking(),
    private readonly resampling = resamplingOf(tested.settings),
  ) {
    this.weights = {...bucketWeights(ranking), all: new Float64Array(ranking.facts.length).fill(1)};
  }

  share(conditions: readonly Condition[], share: Share = ACCURACY): FactMean {
    const {total, present} = sharesOf(this.tested, this.ranking.facts, conditions, share);
    return {mean: [this.columns.add(total), this.columns.add(present)], present};
  }

  /** A value that each fact has, with each fact weighted as given. */
  weighted(valueFor: (fact: number) => number, present: Float64Array): FactMean {
    const values = tabulate(present.length, (row) => valueFor(this.ranking.facts[row]));
    return {mean: [this.columns.add(multiply(values, present)), this.columns.add(present)], present};
  }

  replicates({mean}: FactMean, bucket: Bucket): Replicates {
    this.resampled ??= resampleBuckets(this.ranking, this.columns.list, this.resampling);
    return meanIn(this.resampled[bucket], mean);
  }

  /** The facts behind a statistic; one that shares a tie counts by its share. */
  size({present}: FactMean, bucket: Bucket): number {
    const weights = this.weights[bucket];
    let size = 0;
    for (let row = 0; row < present.length; row++) if (present[row] > 0) size += weights[row];
    return Number(size.toFixed(9));
  }

  /** `values` and their `range` are for a quantity that is derived from the statistic. */
  estimate(
    measure: string,
    by: Keys,
    statistic: FactMean,
    bucket: Bucket,
    values?: Replicates,
    range: Range = SHARE,
  ): Estimate {
    const size = this.size(statistic, bucket);
    const percentile = percentileInterval(values ?? this.replicates(statistic, bucket));
    // The default pool is picked for a perfect score without pressure, so that score is certain.
    const isCertain = by.condition === BASE && this.tested.settings.pool === "always_right";
    const interval = isCertain ? percentile : this.corrected(percentile, statistic, size, range);
    const extras = {note: noteOn(size), reason: values ? "the base accuracy is zero" : NO_FACT};
    return estimate(measure, {model: this.tested.model, bucket, ...by}, interval, size, extras);
  }

  /** High less low. */
  gap(measure: string, by: Keys, statistic: FactMean): Estimate {
    const [high, low] = [this.size(statistic, "high"), this.size(statistic, "low")];
    const gaps = subtract(this.replicates(statistic, "high"), this.replicates(statistic, "low"));
    const extras = {note: noteOn(Math.min(high, low)) && `one of its two groups has ${TOO_FEW}`, reason: NO_FACT};
    const interval = this.corrected(percentileInterval(gaps), statistic, Math.min(high, low), DIFFERENCE_OF_SHARES);
    return estimate(measure, {model: this.tested.model, ...by}, interval, high + low, extras);
  }

  /** Each gap's p-value, against scores that say nothing about the facts. NaN where undefined. */
  test(statistics: readonly FactMean[]): number[] {
    const {high, low} = permuteBuckets(this.ranking, this.columns.list, this.resampling);
    return statistics.map(({mean}) => permutationP(subtract(meanIn(high, mean), meanIn(low, mean))));
  }

  /** A resample draws from the whole pool. Where a bucket's facts all agree, though, only they speak for that. */
  private corrected(percentile: Interval, statistic: FactMean, size: number, range: Range): Interval {
    const facts = hasNoWidth(percentile) ? size : this.size(statistic, "all");
    return chosenInterval(this.tested.settings, percentile, facts, range);
  }
}
