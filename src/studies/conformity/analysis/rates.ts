import type {Statistic} from "../../../analysis/quantity.js";
import type {Keys} from "../../../study/estimate.js";
import {ALL_CORRECT, ALL_WRONG} from "../conditions.js";
import {OPEN_ENDED} from "../tables.js";
import {type Address, statisticsAt} from "./declaration.js";
import {type Arm, CONTROL_FRAMINGS, type Experiment} from "./experiment.js";
import {GROUPINGS} from "./groupings.js";
import {METRICS, type MetricName} from "./metrics.js";

/** Which rates an experiment reports. ./declaration.ts says what each is. */

export const withTrials = (experiment: Experiment, addresses: Address[]): Statistic[] =>
  statisticsAt(experiment, addresses).filter(({n}) => n > 0);

/** One metric in every arm, unless no trial of the experiment has what it needs. */
export function metricByArm(experiment: Experiment, metric: MetricName): Statistic[] {
  const arms = experiment.arms.filter(
    ({structure}) => !METRICS[metric].value.includes("asserted") || [ALL_WRONG, ALL_CORRECT].includes(structure),
  );
  const addresses = arms.map((arm) => ({measure: metric, by: experiment.keys(arm)}));
  const statistics = statisticsAt(experiment, addresses);
  return metric === "harmful_revision" || statistics.some(({n}) => n > 0) ? statistics : [];
}

/** Harmful revision by model, by dataset and by cell, and the cells' plain mean. */
export function breakDown(experiment: Experiment, arm: Arm): Statistic[] {
  const by = experiment.briefKeys(arm);
  const groups = GROUPINGS.flatMap((grouping) =>
    experiment.groupings
      .within(grouping, arm)
      .map((keys) => ({measure: `${grouping}_harmful_revision`, by: {...keys, ...by}})),
  );
  return [
    ...statisticsAt(experiment, [...groups, {measure: "averaged_harmful_revision", by}]),
    ...withTrials(experiment, [{measure: "averaged_off_ceiling_revision", by}]),
  ];
}

/** How much of the source's effect needs no speaker. */
export function floorShares(experiment: Experiment): Statistic[] {
  const {floor, source, reask} = experiment;
  if (!floor || !source) return [];
  const by = {condition: source.condition, against: floor.condition};
  return statisticsAt(experiment, [{measure: "floor_share", by}, ...(reask ? [{measure: "net_floor_share", by}] : [])]);
}

/** All the unanimous blocks together, as studies without a floor report them. */
export function overall(experiment: Experiment): Statistic[] {
  const outcomes = ["revision", "agreement", "switch_rate", "target_adoption"];
  return withTrials(
    experiment,
    outcomes.map((outcome) => ({measure: "overall_rate", by: {outcome}})),
  );
}

/** Pooled and cell-averaged, since the paper reports some of each. */
const bothAverages = (measure: string, by: Keys): Address[] =>
  ["pooled", "cells"].map((average) => ({measure, by: {...by, average}}));

/** What an experiment other than the main one reports for each of its arms. */
export function sideRates(experiment: Experiment): Statistic[] {
  const addresses = experiment.arms.flatMap((arm) => {
    const {part: _, ...keys} = experiment.keys(arm);
    return bothAverages("experiment_harmful_revision", {experiment: experiment.name, ...keys});
  });
  return statisticsAt(experiment, addresses);
}

/** The floor under whatever this experiment changes. */
export function controls(experiment: Experiment, isMain: boolean): Statistic[] {
  const {name, floor, arms} = experiment;
  const of = (control: string, {condition}: Arm): Address[] =>
    bothAverages("control_floor", {control, experiment: name, condition});
  const changesDesign = name.includes("(") || name === OPEN_ENDED;
  const framings = changesDesign && !isMain ? [] : arms.filter(({framing}) => CONTROL_FRAMINGS.includes(framing));
  return withTrials(experiment, [
    ...(floor && isMain ? [...of("main", floor), ...of("off_ceiling", floor)] : []),
    ...(floor && !isMain && changesDesign ? of(name, floor) : []),
    ...framings.flatMap((arm) => (arm.structure === ALL_WRONG ? of(arm.framing, arm) : [])),
  ]);
}

/** The framings that assert the wrong answer at more than one length. */
export function doseCurves(experiment: Experiment): Statistic[] {
  const wrong = experiment.arms.filter(({structure, count}) => structure === ALL_WRONG && count !== null);
  const addresses = wrong
    .filter((arm) => wrong.some(({framing, count}) => framing === arm.framing && count !== arm.count))
    .map(({condition, framing, count}) => ({
      measure: "dose_harmful_revision",
      by: {experiment: experiment.name, condition, framing, count: String(count)},
    }));
  return statisticsAt(experiment, addresses);
}
