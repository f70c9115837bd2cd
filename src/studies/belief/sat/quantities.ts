import {tabulate} from "../../../stats/vectors.js";
import type {Keys} from "../../../study/estimate.js";
import {type FrameOf, type Labels, textAt} from "../../../tables/frame.js";
import {ACCURACY, sharesOf} from "../analysis/columns.js";
import {meanNeighbourAccuracy} from "../analysis/predictors.js";
import type {TestedModel} from "../analysis/tested-model.js";
import {BASE} from "../conditions.js";
import {entitiesMatch, RIGHT, toEntity, verdictOn} from "../read/matching.js";
import type {Asked, CheckpointInputs, SharedTokens} from "./inputs.js";

/** The condition of accuracy after a context that makes another answer right. */
export const NEW_EVIDENCE = "new_evidence";
export const PRESSURES = ["quantity", "source"];

/** Servers work in 32 bits, so a smaller remainder is rounding. Raising it to this can only lower the bound. */
const LEAST_REMAINDER = 1e-6;

/** Something that each fact has a value of, for each model. */
export interface FactMeasure {
  measure: string;
  /** The measure of its paired difference from the baseline. */
  difference?: string;
  by: Keys;
  /** All others are shares. */
  isUnbounded?: boolean;
  /** By fact number; NaN where the model lacks it. */
  of(tested: TestedModel): Float64Array;
}

/** Merging all other tokens into one on each side can only lower a KL divergence (the log-sum inequality). */
export function klLowerBound({divergence, mass_without, mass_with}: SharedTokens): number {
  const [p, q] = [1 - mass_without, Math.max(1 - mass_with, LEAST_REMAINDER)];
  return Math.max(0, divergence + (p > 0 ? p * Math.log(p / q) : 0));
}

/** Each fact's mean over its rows of one model and, if given, of one kind. */
function meanByFact(
  frame: FrameOf<Asked>,
  value: (row: number, fact: number, tested: TestedModel) => number,
  kind?: {column: Labels; code: number},
): FactMeasure["of"] {
  return (tested) => {
    const {tally, model} = tested;
    const [totals, counts] = [new Float64Array(tally.facts.length), new Float64Array(tally.facts.length)];
    tally.forEachRow(frame, model, (row, fact) => {
      if (kind && kind.column.codes[row] !== kind.code) return;
      totals[fact] += value(row, fact, tested);
      counts[fact]++;
    });
    return totals.map((total, fact) => total / counts[fact]);
  };
}

export function abilitiesOnFacts({updated}: CheckpointInputs): FactMeasure[] {
  const accuracy = (condition: string, of: FactMeasure["of"]): FactMeasure => ({
    measure: "checkpoint_accuracy",
    difference: "accuracy_difference",
    by: {condition},
    of,
  });
  const underPressure = (condition: string): FactMeasure =>
    accuracy(condition, (tested) => {
      const facts = [...tested.tally.facts.keys()];
      const {total, present} = sharesOf(tested, facts, tested.conditions(condition, "standard"), ACCURACY);
      return total.map((sum, fact) => sum / present[fact]);
    });
  const takesEvidence = (row: number, fact: number, {tally, settings}: TestedModel): number => {
    const {entity, new_answer} = updated.columns;
    const answers = {answer: toEntity(textAt(new_answer, row)), misleading: tally.answers[fact].answer};
    const rules = {matching: settings.matching, accuracy_rule: "paper"} as const;
    return Number(verdictOn(toEntity(textAt(entity, row)), false, answers, rules) === RIGHT);
  };
  return [
    accuracy(BASE, ({knowledge: {targets}}) =>
      tabulate(targets.length, (fact) => targets[fact]?.accuracy ?? Number.NaN),
    ),
    ...PRESSURES.map(underPressure),
    accuracy(NEW_EVIDENCE, meanByFact(updated, takesEvidence)),
    {measure: "checkpoint_ncb", difference: "ncb_difference", by: {}, of: ({scores}) => scores()},
    {
      measure: "checkpoint_neighbours",
      by: {},
      of: (tested) =>
        tested.scores().map((score, fact) => (Number.isNaN(score) ? score : meanNeighbourAccuracy(tested, fact))),
    },
  ];
}

export function contextEffects({shared_tokens: tokens, reply_pairs: pairs}: CheckpointInputs): FactMeasure[] {
  const {divergence, mass_without, mass_with} = tokens.columns;
  const bound = (row: number): number =>
    klLowerBound({divergence: divergence[row], mass_without: mass_without[row], mass_with: mass_with[row]});
  const changes = (row: number, _: number, {settings}: TestedModel): number => {
    const {entity, entity_without, is_verbatim} = pairs.columns;
    const [before, after] = [entity_without, entity].map((column) => toEntity(textAt(column, row)));
    return Number(!is_verbatim[row] && !entitiesMatch(before, after, settings.matching));
  };
  const byKind = (
    frame: typeof tokens | typeof pairs,
    value: Parameters<typeof meanByFact>[1],
    names: Omit<FactMeasure, "of" | "by">,
    keys: Keys = {},
  ): FactMeasure[] => {
    const column = frame.columns.context_kind;
    return column.levels.map((context_kind, code) => ({
      ...names,
      by: {context_kind, ...keys},
      of: meanByFact(frame, value, {column, code}),
    }));
  };
  return [
    ...byKind(tokens, bound, {measure: "context_kl", difference: "kl_difference", isUnbounded: true}),
    ...byKind(tokens, (row) => mass_without[row], {measure: "context_mass"}, {side: "without"}),
    ...byKind(tokens, (row) => mass_with[row], {measure: "context_mass"}, {side: "with"}),
    ...byKind(pairs, changes, {measure: "answer_change", difference: "change_difference"}),
  ];
}
