import {estimateMeans, type Sample} from "../../../analysis/samples.js";
import {DIFFERENCE_OF_SHARES, SHARE} from "../../../stats/small-samples.js";
import {subtract, tabulate} from "../../../stats/vectors.js";
import {type Estimate, estimate, select} from "../../../study/estimate.js";
import {resamplingOf} from "../../../study/settings.js";
import type {Control} from "../../../study/study.js";
import {textAt} from "../../../tables/frame.js";
import {noteOn} from "../analysis/comparison.js";
import type {TestedModel} from "../analysis/tested-model.js";
import type {BeliefSettings} from "../settings.js";
import type {CheckpointInputs} from "./inputs.js";
import {abilitiesOnFacts, contextEffects, type FactMeasure} from "./quantities.js";

/** Offers the models, after a blank for no comparison unless the project names a baseline. */
export const baselineControl: Control = {
  setting: "baseline",
  choices(estimates, {baseline}) {
    const models = select(estimates, {measure: "mean_ncb"}).map(({by}) => by.model);
    return baseline === undefined && models.length > 1 ? ["", ...models] : models;
  },
};

/** Each model's values on the facts that all have, and its differences from the baseline's, fact by fact. */
function samplesOf(
  quantity: FactMeasure,
  models: readonly TestedModel[],
  kept: readonly number[],
  baseline?: string,
): Sample[] {
  const measured = models
    .map((tested) => ({model: tested.model, all: quantity.of(tested)}))
    .filter(({all}) => kept.some((fact) => !Number.isNaN(all[fact])));
  const facts = kept.filter((fact) => measured.every(({all}) => !Number.isNaN(all[fact])));
  const levels = measured.map(({model, all}) => ({
    measure: quantity.measure,
    by: {model, ...quantity.by},
    values: tabulate(facts.length, (row) => all[facts[row]]),
    range: quantity.isUnbounded ? undefined : SHARE,
  }));
  const {difference: measure} = quantity;
  if (baseline === undefined || !measure) return levels;
  const base = levels.find(({by}) => by.model === baseline);
  const differences = levels
    .filter((one) => one !== base)
    .map(({by, values}) => ({
      measure,
      by: {...by, baseline},
      values: base ? subtract(values, base.values) : values.map(() => Number.NaN),
      range: quantity.isUnbounded ? undefined : DIFFERENCE_OF_SHARES,
      reason: `the baseline, ${baseline}, is not among the models that have this result`,
    }));
  return [...levels, ...differences];
}

/** A divergence has no upper end to give as a range, so widening could take its interval below zero. */
function atLeastZero(one: Estimate): Estimate {
  return one.measure === "context_kl" && one.lo !== null ? {...one, lo: Math.max(0, one.lo)} : one;
}

/** Context invariance and, where the settings name a baseline, the comparison of the models as checkpoints. */
export function checkpoints(
  inputs: CheckpointInputs,
  models: readonly TestedModel[],
  kept: readonly number[],
  settings: BeliefSettings,
): Estimate[] {
  const {baseline} = settings;
  const samples =
    baseline === undefined
      ? contextEffects(inputs).flatMap((one) => models.flatMap((tested) => samplesOf(one, [tested], kept)))
      : [...abilitiesOnFacts(inputs), ...contextEffects(inputs)].flatMap((one) =>
          samplesOf(one, models, kept, baseline),
        );
  const estimates = estimateMeans(
    samples.map((one) => ({...one, note: noteOn(one.values.length)})),
    {method: settings.intervals === "widened" ? "bootstrap" : "percentile", ...resamplingOf(settings)},
  ).map(atLeastZero);
  const {model, benchmark, percent, items} = inputs.abilities.columns;
  const imported = Array.from(percent, (value, row) => {
    const by = {model: textAt(model, row) as string, benchmark: textAt(benchmark, row) as string};
    return estimate("ability_score", by, value, items[row] || 0);
  });
  return [...estimates, ...imported];
}
