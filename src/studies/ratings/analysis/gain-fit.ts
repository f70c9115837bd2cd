import type {Clustering, Replicates} from "../../../stats/bootstrap.js";
import {crossValidate} from "../../../stats/cross-validation.js";
import {type Design, design} from "../../../stats/design.js";
import {byValue, compact, cross, type Factor} from "../../../stats/factor.js";
import type {NestedSplit} from "../../../stats/folds.js";
import type {Candidate} from "../../../stats/ridge.js";
import {countBy, ratio, subtract, tabulate} from "../../../stats/vectors.js";
import type {Scale} from "../scale.js";
import {columnRange, family} from "./candidates.js";
import {compareFits, type FitComparison} from "./fit-comparison.js";
import {type Replicated, saved} from "./intervals.js";

export const RULES = ["fixed", "selected"] as const;
export type Rule = (typeof RULES)[number];

/** One entry per human record. */
export interface GainData {
  outcome: Float64Array;
  weights: Float64Array;
  wave: Int32Array;
  /** The person's own answer to the other question, where it is a control. */
  given?: Float64Array;
  /** The model's score that both predictors have, and the one that only the extended predictor has. */
  first: Float64Array;
  added: Float64Array;
}

/** One rule's two predictors, baseline then extended. */
export interface RuleFit {
  /** Each record's weighted squared error when held out. */
  losses: Float64Array[];
  chosen: string[][];
  /** Of the fixed rule alone. */
  comparison?: FitComparison;
}

/** Weights that make people count equally, with a mean of 1. */
export function participantWeights(people: Factor): Float64Array {
  const records = countBy(people.codes, people.count);
  return tabulate(people.codes.length, (row) => people.codes.length / (people.count * records[people.codes[row]]));
}

/** The intercept, each wave but the first, and ramps of the person's own answer to the other question. */
function controlColumns(waveOfRow: Int32Array, given: Float64Array | undefined, scale: Scale): Design {
  const waves = compact(waveOfRow);
  const width = Math.max(waves.count, 1) + (given ? scale.knots - 1 : 0);
  return design(given ? cross(waves, byValue(given)) : waves, width, (row) => [
    1,
    ...columnRange(1, waves.count - 1).map((wave) => Number(waves.codes[row] === wave)),
    ...(given ? scale.ramps(given[row]) : []),
  ]);
}

/** u, u², ramps of the first score; then v, v², uv, ramps of the added score. */
function scoreColumns(first: Float64Array, added: Float64Array, scale: Scale): Design {
  return design(cross(byValue(first), byValue(added)), 5 + 2 * (scale.knots - 1), (row) => {
    const [u, v] = [scale.z(first[row]), scale.z(added[row])];
    return [u, u * u, ...scale.ramps(first[row]), v, v * v, u * v, ...scale.ramps(added[row])];
  });
}

/** Each rule's baseline and extended candidates. */
function candidateSets({knots}: Scale): Record<Rule, Candidate[][]> {
  const penalties = [100, 10, 1, 0];
  const [u, uu, v, vv, uv] = [0, 1, knots + 1, knots + 2, knots + 3];
  const [firstRamps, addedRamps] = [columnRange(2, knots - 1), columnRange(knots + 4, knots - 1)];
  const baseline = [
    ...family("none", []),
    ...family("linear", [u], penalties),
    ...family("quadratic", [u, uu], penalties),
    ...family("levels", firstRamps, penalties),
  ];
  const extensions = [
    ...family("linear+", [u, v], penalties),
    ...family("quadratic+", [u, uu, v, vv, uv], penalties),
    ...family("levels+", [...firstRamps, ...addedRamps], penalties),
  ];
  return {
    fixed: [family("linear", [u]), family("linear+", [u, v])],
    selected: [baseline, [...baseline, ...extensions]],
  };
}

/** Writes each record's weighted squared error over its prediction. */
function intoLosses(predictions: Float64Array, outcome: Float64Array, weights: Float64Array): Float64Array {
  for (let row = 0; row < outcome.length; row++) {
    const error = predictions[row] - outcome[row];
    predictions[row] = weights[row] * (error * error);
  }
  return predictions;
}

export function fitRules(
  {outcome, weights, wave, given, first, added}: GainData,
  splits: readonly NestedSplit[],
  scale: Scale,
  rules: readonly Rule[] = RULES,
): RuleFit[] {
  const sets = candidateSets(scale);
  const [controls, predictors] = [controlColumns(wave, given, scale), scoreColumns(first, added, scale)];
  const regression = {controls, predictors, outcome, weights, bounds: scale.bounds};
  const fits = crossValidate(
    regression,
    splits,
    rules.flatMap((rule) => sets[rule]),
  );
  return rules.map((rule, index) => {
    const pair = fits.slice(2 * index, 2 * index + 2);
    const predictions = pair.map(({predictions}) => predictions);
    return {
      comparison: rule === "fixed" ? compareFits(predictions, outcome, weights, splits) : undefined,
      losses: predictions.map((own) => intoLosses(own, outcome, weights)),
      chosen: pair.map(({chosen}) => chosen),
    };
  });
}

/** The columns whose totals give a gain: the baseline's loss, and the loss that the added score saves. */
export function gainColumns({losses: [baseline, extended]}: RuleFit): Float64Array[] {
  return [baseline, subtract(baseline, extended)];
}

const GAIN = saved(100);

/** The fixed rule's gain, for its interval. The selected rule's is the same but for its own `replicates`. */
export function fixedGain(
  {comparison}: Pick<RuleFit, "comparison">,
  replicates: Replicates,
  clustering: Clustering,
): Replicated {
  return {replicates, clustering, form: GAIN, linear: comparison && {...comparison, replicates}};
}

/** In percent, from the totals of `gainColumns`. */
export function gainOf([baseline, saving]: Float64Array[]): Float64Array {
  // A call through `tabulate` for each replicate would cost more than the division.
  const gains = new Float64Array(baseline.length);
  for (let r = 0; r < gains.length; r++) gains[r] = 100 * ratio(saving[r], baseline[r]);
  return gains;
}
