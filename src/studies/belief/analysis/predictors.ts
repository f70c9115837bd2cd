import {percentileInterval} from "../../../stats/interval.js";
import {rankAgreement} from "../../../stats/ranks.js";
import {type Range, SHARE} from "../../../stats/small-samples.js";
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
    ncb: (fact) => tested.scores[fact],
    self_consistency: (fact) => tested.target(fact).selfConsistency,
    neighbour_accuracy: (fact) => meanNeighbourAccuracy(tested, fact),
  };
  const known = tested.sampled.filter((fact) => tested.target(fact).pCorrect > 0.5 && tested.scores[fact] >= 0);
  return Object.entries({known, pool: tested.pool}).flatMap(([scope, candidates]) => {
    const {total, present} = sharesOf(tested, candidates, conditions, ACCURACY);
    const rows = [...present.keys()].filter((row) => present[row] > 0);
    const outcome = tabulate(rows.length, (at) => tidy(total[rows[at]] / present[rows[at]]));
    const scores = Object.values(valueFor).map((of) => tabulate(rows.length, (at) => of(candidates[rows[at]])));
    const results = rankAgreement(scores, outcome, SURVIVES_ABOVE, resamplingOf(tested.settings));
    // An AUROC is known only as well as its rarer kind of fact.
    const survivors = outcome.filter((share) => share > SURVIVES_ABOVE).length;
    const rarer = Math.min(survivors, rows.length - survivors);
    return Object.keys(valueFor).flatMap((predictor, index) => {
      const {auroc, spearman} = results[index];
      const of = (
        measure: string,
        values: Float64Array,
        range: Range,
        reason = "every fact survives, or none does",
      ): Estimate => {
        const by = {model: tested.model, scope, predictor};
        const units = measure === "rank_correlation" ? rows.length : rarer;
        const interval = chosenInterval(tested.settings, percentileInterval(values), units, range);
        return estimate(measure, by, interval, rows.length, {reason, note: noteOn(rows.length)});
      };
      const lead = index > 0 ? [of("auroc_lead", subtract(results[0].auroc, auroc), [-1, 1])] : [];
      return [
        of("auroc", auroc, SHARE),
        of("rank_correlation", spearman, [-1, 1], "one side is the same for every fact"),
        ...lead,
      ];
    });
  });
}
