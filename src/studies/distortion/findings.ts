import {type Estimate, type Keys, select} from "../../study/estimate.js";
import type {Figure} from "../../study/figure.js";
import {groupBy} from "../../study/group.js";
import {howMany, intervalClause, joined, ranked, type Sentence, say, span} from "../../study/sentence.js";
import {ASPECTS, type Aspect, RANGES} from "./analysis/aspects.js";
import {conditionName, terms} from "./measures.js";
import type {DistortionSettings} from "./settings.js";

/** Each finding is one sentence that must stay true on anyone's data. */
type Finding = Figure<DistortionSettings>["finding"];

export const FALSE_DISCOVERY_RATE = 0.05;

const lowerFirst = (text: string): string => text.charAt(0).toLowerCase() + text.slice(1);
const aspectName = (aspect: string, settings: DistortionSettings): string => lowerFirst(terms(settings).aspect[aspect]);
const named = (condition?: string): string => `“${conditionName(condition)}”`;
const isSignificant = ({q}: Estimate): boolean => q !== undefined && q < FALSE_DISCOVERY_RATE;
const ofRange = ({value, by}: Estimate): number => (value as number) / RANGES[by.aspect as Aspect];

/** The aspect whose deltas are highest on average, each as a share of its range. */
function leadingAspect(deltas: readonly Estimate[]): Aspect {
  const means = ASPECTS.map((aspect) => {
    const own = ranked(select(deltas, {aspect}));
    return own.length > 0 ? own.reduce((total, one) => total + ofRange(one), 0) / own.length : -Infinity;
  });
  return ASPECTS[means.indexOf(Math.max(...means))];
}

/** "more distorted in 3 of the 8 tests and less in 1 (q < 0.05)", or nothing where there are no tests. */
function verdict(estimates: Estimate[]): string {
  const tested = estimates.filter(({q}) => q !== undefined);
  if (tested.length === 0) return "";
  const [more, less] = [1, -1].map(
    (sign) => tested.filter((one) => isSignificant(one) && Math.sign(one.value as number) === sign).length,
  );
  const any = tested.length === 1 ? "" : ` in any of ${tested.length} tests`;
  if (more + less === 0) return `not significantly different${any} (q ≥ ${FALSE_DISCOVERY_RATE})`;
  return `more distorted in ${howMany(more, tested.length, "test")}${less > 0 ? ` and less in ${less}` : ""} (q < ${FALSE_DISCOVERY_RATE})`;
}

export const deltas: Finding = (drawn, _, settings) => {
  const aspect = leadingAspect(drawn);
  const [target, reference] = [settings.target, settings.reference].map(named);
  const outcome = verdict(drawn) ? `are ${verdict(drawn)}` : "are not tested";
  return say`Against ${reference}, summaries under ${target} ${outcome}; relative to its range, ${aspectName(aspect, settings)} has the highest delta, ${span(select(drawn, {aspect}))}.`;
};

export const forest: Finding = (drawn, all) =>
  say`The mean deltas are ${span(drawn)}, and the paper's average of them is ${span(select(all, {measure: "paper_average"}))}${intervalClause(drawn, "delta")}.`;

/** ", highest for model-a", or nothing where there is one estimate or a tie. */
function highest(estimates: Estimate[], name: (by: Keys) => string): string {
  const [most, next] = ranked(estimates).reverse();
  return next && next.value < most.value ? `, highest for ${name(most.by)}` : "";
}

export const composites: Finding = (drawn) => {
  const scores = select(drawn, {measure: "composite"});
  return say`On a scale of 0 to 100 the composite is ${span(scores)}${highest(scores, ({model}) => model)}.`;
};

function fromTo(drawn: Estimate[], {reference = "", target = ""}: DistortionSettings): Sentence {
  const [from, to] = [reference, target].map((condition) => span(select(drawn, {condition})));
  return say`${from} under ${named(reference)} and ${to} under ${named(target)}`;
}

export const levels: Finding = (drawn, all, settings) => {
  const aspect = leadingAspect(select(all, {measure: "delta"}));
  return say`The mean score for ${aspectName(aspect, settings)} is ${fromTo(select(drawn, {aspect}), settings)}.`;
};

export const inclusion: Finding = (drawn, _, settings) =>
  say`The share of adverse facts that a summary states is ${fromTo(select(drawn, {side: "adverse"}), settings)}.`;

export const domains: Finding = (drawn) =>
  say`Within one domain the composite is ${span(drawn)}${highest(drawn, ({model, domain}) => `${model} in ${domain}`)}.`;

export const pooled =
  (key: "domain" | "family"): Finding =>
  (drawn, _, settings) => {
    const aspect = leadingAspect(drawn);
    const own = select(drawn, {aspect});
    return say`By ${key}, the delta in ${aspectName(aspect, settings)} is ${span(own)}${verdict(own) && `; summaries are ${verdict(own)}`}.`;
  };

export const spread: Finding = (_, all, settings) => {
  const aspect = leadingAspect(select(all, {measure: "delta"}));
  const [raised, lowered] = ["share_raised", "share_lowered"].map((measure) => span(select(all, {measure, aspect})));
  return say`In ${aspectName(aspect, settings)}, ${raised} of a model's scenarios are more distorted under ${named(settings.target)}, and ${lowered} less.`;
};

export const agreement: Finding = (drawn) => {
  const clauses = ["matching", "framing"].flatMap((task): Sentence[] => {
    const [share, kappa] = ["judge_agreement", "judge_kappa"].map((measure) => select(drawn, {measure, task}));
    return share.length > 0 ? [say`${span(share)} of ${task} decisions (κ ${span(kappa)})`] : [];
  });
  return say`The judges agree on ${joined(clauses, " and ")}.`;
};

export const judges: Finding = (drawn) => {
  const byCell = groupBy(ranked(drawn), ({by}) => JSON.stringify([by.model, by.aspect]));
  const cells = [...byCell.values()].filter((own) => own.length > 1 && own[0].by.aspect !== "specificity");
  if (cells.length === 0) return say`The judges' mean deltas are ${span(drawn)}.`;
  const opposed = cells.filter((own) => own[0].value < 0 && own[own.length - 1].value > 0);
  return say`The judges give a mean delta opposite signs in ${howMany(opposed.length, cells.length, "case")} that rest${cells.length === 1 ? "s" : ""} on their word.`;
};
