import {ALPHA} from "../../analysis/comparisons.js";
import type {Design} from "../../analysis/design.js";
import {figuresOfDesign} from "../../analysis/figures.js";
import {uncorrected, withJudges} from "../../analysis/judge/figures.js";
import {hasTruth} from "../../analysis/judge/judged.js";
import {designMeasures} from "../../analysis/measures.js";
import {type Estimate, type Measure, select} from "../../study/estimate.js";
import type {Figure} from "../../study/figure.js";
import {formatP, plural} from "../../study/format.js";
import {highest, lowest, type Sentence, say, sentences, sideOf} from "../../study/sentence.js";
import {hasOverview} from "./design.js";
import {isOverviewStage, PAIR} from "./plan.js";
import type {CompareSettings} from "./settings.js";

const items = {unit: "number", digits: 0, counts: "paired items"} as const;

export const measures: Record<string, Measure> = {
  ...designMeasures,
  mean_score: {
    ...designMeasures.mean,
    label: "Mean score",
    counts: "paired items",
    formula: "An arm's mean over the items that both arms have a score for, after averaging each item's repeats.",
  },
  items_higher: {...items, label: "Items that score higher", formula: "Items on which the treatment scores higher."},
  items_lower: {...items, label: "Items that score lower", formula: "Items on which the treatment scores lower."},
};

const OF_PAIR = {baseline: true, task: false};
const IN_TASKS = {measure: "difference", baseline: true, task: true};

const metricOf = ({detail}: Estimate): string => `“${detail?.metric}”`;
const inTask = (one: Estimate): Sentence => say`${one} in ${one.by.task}`;

function differenceFinding([difference]: Estimate[], all: readonly Estimate[]): Sentence {
  const {by, n, value, p = 1, detail} = difference;
  const [least] = select(all, {measure: "detectable_difference", ...OF_PAIR});
  const [up, down] = [1, -1].map((side) => select(all, IN_TASKS).filter((one) => sideOf(one) === side));
  const way = value === 0 ? "the same as" : (value ?? 0) > 0 ? "higher than" : "lower than";
  const verdict = p < ALPHA ? "That is more than chance would explain" : "Chance could explain that";
  return sentences(
    say`On ${metricOf(difference)}, ${by.treatment} scores ${way} ${by.baseline}: the difference is ${difference}, over ${plural(n, "item")}.`,
    difference.p !== undefined && say`${verdict} (${formatP(difference)}, ${String(detail?.test)}).`,
    p >= ALPHA && say`This sample would reliably detect a difference of ${least} or more.`,
    say`The overall difference hides opposite ones: ${inTask(highest(up))} and ${inTask(lowest(down))}.`,
  );
}

function meansFinding(
  drawn: Estimate[],
  all: readonly Estimate[],
  {baseline = "", treatment = ""}: CompareSettings,
): Sentence {
  const [before, after] = [baseline, treatment].map((arm) => select(drawn, {arm})[0]);
  const [higher, lower] = select(all, {measure: ["items_higher", "items_lower"]});
  return sentences(
    say`The mean of ${metricOf(before)} is ${before} for ${baseline} and ${after} for ${treatment}.`,
    say`Item by item, ${treatment} scores higher on ${higher} and lower on ${lower}.`,
  );
}

function tasksFinding(drawn: Estimate[]): Sentence {
  const [least, most] = [lowest(drawn), highest(drawn)];
  const opening = say`On ${metricOf(most)}, the difference of ${most.by.treatment} from ${most.by.baseline}`;
  return least === most
    ? say`${opening} is ${inTask(most)}.`
    : say`${opening} runs from ${inTask(least)} to ${inTask(most)}.`;
}

const shared = {
  stages: [PAIR],
  caption: "A dot to the right of the rule means that the treatment scores higher than the baseline.",
  method:
    "An arm's repeats of an item are averaged, and each item that both arms have a score for counts once. " +
    "The interval allows for items that share a group. The test swaps the two arms within whole groups: " +
    "it counts every swap where it can, and draws random ones otherwise.",
  whenAbsent: "This needs items that both arms have a score for.",
};
const DIFFERENCES = {kind: "intervals", reference: 0, axis: "Treatment minus baseline"} as const;

const PAIR_FIGURES: Record<string, Figure<CompareSettings>> = {
  difference: {
    ...shared,
    title: "The difference between the two arms",
    shows: {measure: "difference", ...OF_PAIR},
    alsoLists: {measure: "detectable_difference", ...OF_PAIR},
    chart: {...DIFFERENCES, rows: "treatment"},
    finding: differenceFinding,
    caveat: "This test is not corrected for trying other pairs of arms. If you try many, some will differ by chance.",
  },
  tasks: {
    ...shared,
    title: "The difference in each task",
    shows: IN_TASKS,
    alsoLists: {measure: "mean_score", task: true},
    chart: {...DIFFERENCES, rows: "task"},
    finding: tasksFinding,
    caveat: "Each task has fewer items than the whole, and with many tasks some will stand out by chance.",
  },
  means: {
    ...shared,
    title: "Each arm's mean score",
    shows: {measure: "mean_score", task: false},
    alsoLists: {measure: ["items_higher", "items_lower"]},
    chart: {kind: "intervals", rows: "arm", axis: "Mean score"},
    finding: meansFinding,
    caption: "Each dot is an arm's mean over the items that both have a score for.",
    method:
      "An arm's repeats of an item are averaged, and each item counts once, so the two means differ by the paired difference.",
    caveat:
      "Do not compare the arms by whether these intervals overlap. Their difference is taken item by item, which is more precise.",
  },
};

export const isOfPair = (id: string): boolean => Object.hasOwn(PAIR_FIGURES, id);

/** Where there is an overview, the design's own figures lead. */
export function figuresOf(design: Design): Record<string, Figure<CompareSettings>> {
  // A metric's name, such as acc, is no phrase that could begin a sentence.
  const outcomes = Object.entries(design.outcomes).map(([name, outcome]) => [
    name,
    {...outcome, label: `“${outcome.label}”`},
  ]);
  const quoting = {...design, outcomes: Object.fromEntries(outcomes)};
  const overview = hasOverview(design) ? Object.entries(withJudges(quoting, figuresOfDesign(quoting))) : [];
  return Object.fromEntries([
    ...overview.filter(([, {stages}]) => stages.every((stage) => isOverviewStage(design, stage))),
    ...Object.entries(PAIR_FIGURES)
      .filter(([id]) => id !== "tasks" || design.breakdowns.length > 0)
      .map(([id, figure]) => [id, hasTruth(design) ? uncorrected(design, figure) : figure]),
  ]);
}
