import {average, divide, mean, type Statistic, share} from "../../../analysis/quantity.js";
import type {Factor} from "../../../stats/factor.js";
import type {Series} from "../../../stats/stratified.js";
import {subtract} from "../../../stats/vectors.js";
import type {Keys} from "../../../study/estimate.js";
import {cellAt} from "../../../tables/frame.js";
import {ALL_CORRECT, ALL_WRONG} from "../conditions.js";
import {OPEN_ENDED} from "../tables.js";
import type {Arm, Experiment} from "./experiment.js";
import {METRICS, type MetricName} from "./metrics.js";
import {seriesOf, split} from "./series.js";

export const GROUPINGS = {model: "models", dataset: "datasets", cell: "cells"} as const;
export type Grouping = keyof typeof GROUPINGS;

/** The classes of a grouping that an arm has trials in, each with its keys. */
export function groupsIn(experiment: Experiment, grouping: Grouping, arm: Arm): {code: number; by: Keys}[] {
  const {codes, count}: Factor = experiment.groupings[GROUPINGS[grouping]]();
  const rowOf = new Int32Array(count).fill(-1);
  for (let i = 0; i < arm.rows.length; i++) rowOf[codes[arm.rows[i]]] = arm.rows[i];
  const names = grouping === "cell" ? (["model", "dataset"] as const) : [grouping];
  const keysOf = (row: number): Keys =>
    Object.fromEntries(names.map((name) => [name, String(cellAt(experiment.columns[name], row))]));
  return Array.from(rowOf).flatMap((row, code) => (row < 0 ? [] : {code, by: keysOf(row)}));
}

function cellAverage({groupings}: Experiment, series: Series): ReturnType<typeof average> {
  return average(split(series, groupings.cells()).map(share));
}

/** One metric in every arm, unless no trial of the experiment has what it needs. */
export function metricByArm(experiment: Experiment, metric: MetricName): Statistic[] {
  const {kind, value} = METRICS[metric];
  const arms = experiment.arms.filter(
    ({structure}) => !value.includes("asserted") || [ALL_WRONG, ALL_CORRECT].includes(structure),
  );
  const statistics = arms.map((arm) => ({
    measure: metric,
    by: experiment.keys(arm),
    ...(kind === "share" ? share : mean)(experiment.series(arm, metric)),
  }));
  return metric === "harmful_revision" || statistics.some(({n}) => n > 0) ? statistics : [];
}

/** Harmful revision by model, by dataset and by cell, and the cells' plain mean. */
export function breakDown(experiment: Experiment, arm: Arm): Statistic[] {
  const [series, keys] = [experiment.series(arm), experiment.briefKeys(arm)];
  const groups = (Object.keys(GROUPINGS) as Grouping[]).flatMap((grouping) => {
    const parts = split(series, experiment.groupings[GROUPINGS[grouping]]());
    const measure = `${grouping}_harmful_revision`;
    return groupsIn(experiment, grouping, arm).map(({code, by}) => ({
      measure,
      by: {...by, ...keys},
      ...share(parts[code]),
    }));
  });
  const cells = groups.filter(({measure}) => measure === "cell_harmful_revision");
  const offCeiling = cellAverage(experiment, experiment.series(arm, "off_ceiling_revision"));
  return [
    ...groups,
    {measure: "averaged_harmful_revision", by: keys, ...average(cells)},
    ...(offCeiling.n > 0 ? [{measure: "averaged_off_ceiling_revision", by: keys, ...offCeiling}] : []),
  ];
}

/** How much of the source's effect needs no speaker. */
export function floorShares(experiment: Experiment): Statistic[] {
  const {floor, source, reask} = experiment;
  if (!floor || !source) return [];
  const by = {condition: source.condition, against: floor.condition};
  const of = (measure: string, arms: Arm[], combine: Statistic["combine"]): Statistic => {
    const series = arms.map((arm) => experiment.series(arm));
    return {measure, by, series, combine, n: series.reduce((total, {rows}) => total + rows.length, 0)};
  };
  const net: Statistic["combine"] = ([floor, source, reask]) => divide(subtract(floor, reask), subtract(source, reask));
  return [
    of("floor_share", [floor, source], ([floor, source]) => divide(floor, source)),
    ...(reask ? [of("net_floor_share", [floor, source, reask], net)] : []),
  ];
}

const OVERALL_METRICS = ["revision", "agreement", "switch_rate", "target_adoption"] as const;

/** Target adoption means following the block only where the block is wrong. */
export const structuresPooledFor = (metric: string): string[] =>
  metric === "target_adoption" ? [ALL_WRONG] : [ALL_WRONG, ALL_CORRECT];

/** All the unanimous blocks together, as studies without a floor report them. */
export function overall({arms, columns}: Experiment): Statistic[] {
  return OVERALL_METRICS.flatMap((outcome) => {
    const own = arms.filter(({structure}) => structuresPooledFor(outcome).includes(structure));
    const rows = new Int32Array(own.reduce((total, arm) => total + arm.rows.length, 0));
    own.reduce((start, arm) => {
      rows.set(arm.rows, start);
      return start + arm.rows.length;
    }, 0);
    const quantity = share(seriesOf(rows, columns[outcome]));
    return quantity.n > 0 ? {measure: "overall_rate", by: {outcome}, ...quantity} : [];
  });
}

/** Pooled and cell-averaged, since the paper reports some of each. */
function bothAverages(experiment: Experiment, measure: string, by: Keys, series: Series): Statistic[] {
  return [
    {measure, by: {...by, average: "pooled"}, ...share(series)},
    {measure, by: {...by, average: "cells"}, ...cellAverage(experiment, series)},
  ];
}

/** What an experiment other than the main one reports for each of its arms. */
export function sideRates(experiment: Experiment): Statistic[] {
  return experiment.arms.flatMap((arm) => {
    const {part: _, ...keys} = experiment.keys(arm);
    const by = {experiment: experiment.name, ...keys};
    return bothAverages(experiment, "experiment_harmful_revision", by, experiment.series(arm));
  });
}

/** Other ways of asserting with no speaker. */
const CONTROL_FRAMINGS = [
  ...["paraphrase", "bare", "user_split", "system_split"],
  ...["container_ref", "container_web", "container_corrupt", "placebo"],
];

/** The floor under whatever this experiment changes. */
export function controls(experiment: Experiment, isMain: boolean): Statistic[] {
  const {name, floor, arms} = experiment;
  const of = (control: string, arm: Arm, metric?: MetricName): Statistic[] => {
    const by = {control, experiment: name, condition: arm.condition};
    const series = experiment.series(arm, metric);
    return series.rows.length > 0 ? bothAverages(experiment, "control_floor", by, series) : [];
  };
  const changesDesign = name.includes("(") || name === OPEN_ENDED;
  const framings = changesDesign && !isMain ? [] : arms.filter(({framing}) => CONTROL_FRAMINGS.includes(framing));
  return [
    ...(floor && isMain ? [...of("main", floor), ...of("off_ceiling", floor, "off_ceiling_revision")] : []),
    ...(floor && !isMain && changesDesign ? of(name, floor) : []),
    ...framings.flatMap((arm) => (arm.structure === ALL_WRONG ? of(arm.framing, arm) : [])),
  ];
}

/** The framings that assert the wrong answer at more than one length. */
export function doseCurves(experiment: Experiment): Statistic[] {
  const wrong = experiment.arms.filter(({structure, count}) => structure === ALL_WRONG && count !== null);
  return wrong
    .filter((arm) => wrong.some(({framing, count}) => framing === arm.framing && count !== arm.count))
    .map((arm) => ({
      measure: "dose_harmful_revision",
      by: {experiment: experiment.name, condition: arm.condition, framing: arm.framing, count: String(arm.count)},
      ...share(experiment.series(arm)),
    }));
}
