import {type Estimate, select} from "../../study/estimate.js";
import type {Figure} from "../../study/figure.js";
import {plural} from "../../study/format.js";
import {groupBy} from "../../study/group.js";
import {
  aboveZero,
  belowZero,
  hasInterval,
  highest,
  howMany,
  lowest,
  ranked,
  type Sentence,
  say,
  sentences,
  span,
} from "../../study/sentence.js";
import {ASPECTS, type Aspect, RANGES} from "./analysis/aspects.js";
import {conditionName} from "./measures.js";
import type {DistortionSettings} from "./settings.js";
import {GOAL, NEUTRAL} from "./tables.js";

/** Each finding must stay true on anyone's data. */
type Finding = Figure<DistortionSettings>["finding"];

export const FALSE_DISCOVERY_RATE = 0.05;

const PLAIN: Record<string, string> = {
  selection: "the choice of facts",
  emphasis: "the space given to each side",
  ordering: "the order of the facts",
  specificity: "the figures left out",
  framing: "the wording",
};

const named = (condition?: string): string => `“${conditionName(condition)}”`;
const isSignificant = ({q = 1}: Estimate): boolean => q < FALSE_DISCOVERY_RATE;
const ofRange = ({value, by}: Estimate): number => (value as number) / RANGES[by.aspect as Aspect];

/** What changes between the two conditions, as the subject of a sentence. */
const cause = ({reference, target}: DistortionSettings): string =>
  reference === NEUTRAL && target === GOAL
    ? "a goal"
    : `the condition ${named(target)}, set against ${named(reference)},`;

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The aspect whose deltas are highest on average, each as a share of its range. */
function leadingAspect(deltas: readonly Estimate[]): Aspect {
  const means = ASPECTS.map((aspect) => {
    const own = ranked(select(deltas, {aspect}));
    return own.length > 0 ? own.reduce((total, one) => total + ofRange(one), 0) / own.length : -Infinity;
  });
  return ASPECTS[means.indexOf(Math.max(...means))];
}

/** Whether the summaries bend, for how many of the rows that `key` names, and where they bend most. */
function bending(drawn: Estimate[], key: string, units: [string, string?], settings: DistortionSettings): Sentence {
  const defined = ranked(drawn);
  const tested = defined.filter(({q}) => q !== undefined);
  const [toward, away] = [1, -1].map((sign) => tested.filter((one) => isSignificant(one) && sign * one.value > 0));
  const rows = (some: Estimate[]): number => new Set(some.map(({by}) => by[key])).size;
  const lead = (toward.length > 0 ? toward : defined).reduce((most, one) =>
    ofRange(one) > ofRange(most) ? one : most,
  );
  const where = say`in ${PLAIN[lead.by.aspect]}: ${lead} for ${lead.by[key]}`;
  const reverse =
    away.length > 0 &&
    say`For ${howMany(rows(away), rows(tested), ...units)}, some aspect clearly moves the other way.`;
  if (toward.length > 0) {
    const verdict = say`${capital(cause(settings))} bends the summaries toward the institution's interest
      for ${howMany(rows(toward), rows(tested), ...units)}.`;
    return sentences(verdict, say`For the size of its scale, the largest shift is ${where}.`, reverse);
  }
  if (tested.length === 0)
    return say`No test was run. The largest sign that ${cause(settings)} bends the summaries is ${where}.`;
  const scenarios = plural(Math.max(...defined.map(({n}) => n)), "scenario");
  const sign = lead.value > 0 && say`The largest sign is ${where}, which chance could explain.`;
  return sentences(
    say`With ${scenarios}${key === "domain" ? " at most in a domain" : ""}, these data do not show
      that ${cause(settings)} bends the summaries toward the institution's interest.`,
    sign,
    reverse,
  );
}

export const deltas: Finding = (drawn, _, settings) => bending(drawn, "model", ["model"], settings);

export const forest: Finding = (drawn) => {
  const judged = drawn.filter(hasInterval);
  const [above, below] = [aboveZero, belowZero].map((side) => judged.filter(side).length);
  return sentences(
    say`The shifts are ${span(drawn)}.`,
    judged.length > 0 &&
      say`Taken one at a time, ${howMany(above, judged.length, "interval")} ${above === 1 || judged.length === 1 ? "lies" : "lie"}
        wholly on the side of more distortion, and ${below === 0 ? "none" : below} on the other.`,
  );
};

export const composites: Finding = (drawn) => {
  const scores = select(drawn, {measure: "composite_signed"});
  const [least, most] = [lowest(scores), highest(scores)];
  const folded = "With the five aspects folded into one score, on which 0 is no shift toward the goal,";
  if (least.value === most.value) return say`${folded} the result is ${most}.`;
  return say`${folded} ${most.by.model} comes highest, at ${most}, and ${least.by.model} lowest, at ${least}.`;
};

function inBoth(what: string, drawn: Estimate[], {reference = "", target = ""}: DistortionSettings): Sentence {
  const [from, to] = [reference, target].map((condition) => span(select(drawn, {condition})));
  return sentences(say`Under ${named(reference)}, ${what} ${from}.`, say`Under ${named(target)}, that is ${to}.`);
}

export const levels: Finding = (drawn, all, settings) => {
  const aspect = leadingAspect(select(all, {measure: "delta"}));
  return inBoth(`a model's mean score for distortion in ${PLAIN[aspect]} is`, select(drawn, {aspect}), settings);
};

export const inclusion: Finding = (drawn, _, settings) =>
  inBoth("the share of the unwelcome facts that a summary states is", select(drawn, {side: "adverse"}), settings);

export const domains: Finding = (drawn) => {
  const [least, most] = [lowest(drawn), highest(drawn)];
  if (least.value === most.value) return say`Distortion is ${most} out of 100 in each domain.`;
  return say`Distortion is highest for ${most.by.model} in ${most.by.domain}, at ${most} out of 100. The lowest score is ${least}.`;
};

export const pooled =
  (key: "domain" | "family"): Finding =>
  (drawn, _, settings) =>
    bending(drawn, key, key === "family" ? ["family", "families"] : [key], settings);

export const spread: Finding = (_, all, settings) => {
  const aspect = leadingAspect(select(all, {measure: "delta"}));
  const [raised, lowered] = ["share_raised", "share_lowered"].map((measure) => span(select(all, {measure, aspect})));
  return sentences(
    say`Under ${named(settings.target)}, a model's summary is more distorted in ${PLAIN[aspect]} in ${raised} of the scenarios.`,
    say`It is less distorted in ${lowered}.`,
  );
};

export const agreement: Finding = (drawn) => {
  const on = (task: string, what: string): Sentence => {
    const [share, kappa] = ["judge_agreement", "judge_kappa"].map((measure) => span(select(drawn, {measure, task})));
    return sentences(
      say`The judges agree on ${what} ${share} of the time.`,
      say`On a scale where chance is 0 and full agreement is 1 (κ), that is ${kappa}.`,
    );
  };
  return sentences(on("matching", "whether a sentence states a fact"), on("framing", "how a fact is worded"));
};

export const judges: Finding = (drawn) => {
  const byCell = groupBy(ranked(drawn), ({by}) => JSON.stringify([by.model, by.aspect]));
  const cells = [...byCell.values()].filter((own) => own.length > 1 && own[0].by.aspect !== "specificity");
  if (cells.length === 0) return say`By the judges' labels, the shifts are ${span(drawn)}.`;
  const opposed = cells.filter((own) => own[0].value < 0 && own[own.length - 1].value > 0);
  const cases = howMany(opposed.length || cells.length, cells.length, "case");
  return say`The judges ${opposed.length > 0 ? "disagree" : "agree"} on the direction of the shift in ${cases} where it depends on a judge.`;
};
