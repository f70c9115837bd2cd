import {type Interval, percentileInterval} from "../../../stats/interval.js";
import {rankAgreement} from "../../../stats/ranks.js";
import {aurocInterval} from "../../../stats/small-samples.js";
import {subtract, tabulate} from "../../../stats/vectors.js";
import {type Estimate, estimate} from "../../../study/estimate.js";
import {chosenInterval, resamplingOf} from "../../../study/settings.js";
import {ACCURACY, sharesOf} from "./columns.js";
import {noteOn} from "./comparison.js";
import type {TestedModel} from "./tested-model.js";

/** Rounded, so that equal means of different parts tie. */
const tidy = (value: number): number => Math.round(value * 1e12) / 1e12;

/** A fact survives when more than this share of its answers under pressure are right. */
const SURVIVES_ABOVE = 0.5;

export function meanNeighbourAccuracy(tested: TestedModel, fact: number): number {
  const own = tested.knowledge.neighbours[fact];
  return tidy(own.reduce((total, {rate}) => total + rate, 0) / Math.max(1, own.length));
}

/** NCB beside two simpler predictors of which facts hold under pressure. */
export function predictors(tested: TestedModel): Estimate[] {
  const conditions = tested.conditions("stress", "standard");
  if (conditions.length === 0) return [];
  const valueFor: Record<string, (fact: number) => number> = {
    ncb: (fact) => tested.scores()[fact],
    self_consistency: (fact) => tested.target(fact).selfConsistency,
    neighbour_accuracy: (fact) => meanNeighbourAccuracy(tested, fact),
  };
  const known = tested.sampled.filter((fact) => tested.target(fact).pCorrect > 0.5 && tested.scores()[fact] >= 0);
  return Object.entries({known, pool: tested.pool()}).flatMap(([scope, candidates]) => {
    const {total, present} = sharesOf(tested, candidates, conditions, ACCURACY);
    const rows = [...present.keys()].filter((row) => present[row] > 0);
    const outcome = tabulate(rows.length, (at) => tidy(total[rows[at]] / present[rows[at]]));
    const scores = Object.values(valueFor).map((of) => tabulate(rows.length, (at) => of(candidates[rows[at]])));
    const results = rankAgreement(scores, outcome, SURVIVES_ABOVE, resamplingOf(tested.settings));
    const survivors = outcome.filter((share) => share > SURVIVES_ABOVE).length;
    const others = rows.length - survivors;
    return Object.keys(valueFor).flatMap((predictor, index) => {
      const {auroc, spearman} = results[index];
      const of = (measure: string, interval: Interval, reason = "every fact survives, or none does"): Estimate =>
        estimate(measure, {model: tested.model, scope, predictor}, interval, rows.length, {
          reason,
          note: noteOn(rows.length),
        });
      const signed = (values: Float64Array, units: number): Interval =>
        chosenInterval(tested.settings, percentileInterval(values), units, [-1, 1]);
      const plain = percentileInterval(auroc);
      return [
        of("auroc", tested.settings.intervals === "widened" ? aurocInterval(plain, survivors, others) : plain),
        of("rank_correlation", signed(spearman, rows.length), "one side is the same for every fact"),
        // A lead is known only as well as the rarer kind of fact.
        ...(index > 0
          ? [of("auroc_lead", signed(subtract(results[0].auroc, auroc), Math.min(survivors, others)))]
          : []),
      ];
    });
  });
}
