import type {Statistic} from "../../../analysis/quantity.js";
import {
  BINS,
  calibrationError,
  confidenceAt,
  type Distribution,
  fitTemperature,
  TEMPERATURE_LIMITS,
} from "../../../stats/calibration.js";
import {hash32} from "../../../stats/hash.js";
import type {Series} from "../../../stats/stratified.js";
import {gather, mean} from "../../../stats/vectors.js";
import {type Estimate, estimate} from "../../../study/estimate.js";
import type {FrameOf} from "../../../tables/frame.js";
import type {Reading} from "../tables.js";
import {declarationOf, ROUNDS, sidesOf} from "./declaration.js";
import type {Experiment} from "./experiment.js";
import type {MetricName} from "./metrics.js";
import {withTrials} from "./rates.js";

const FOLDS = 5;

/** Without intervals: noise adds to every bin, and so can only push this statistic up. */
export function calibrationErrors(experiment: Experiment): Estimate[] {
  return experiment.arms.flatMap((arm) =>
    ([1, 2] as const).flatMap((round) => {
      const [measure, by] = ["calibration_error", {...experiment.briefKeys(arm), round: String(round)}];
      const [{rows, values: confidence}] = sidesOf(experiment, {measure, by});
      const correct = gather(experiment.columns[ROUNDS[round].correct], rows);
      return rows.length === 0 ? [] : estimate(measure, by, calibrationError(correct, confidence), rows.length);
    }),
  );
}

/** Accuracy by bin of confidence, in round 1 and after each of the headline's blocks. */
export function reliability(experiment: Experiment): Statistic[] {
  const {reask, floor, source, arms, columns, settings} = experiment;
  const addresses = Object.entries({first: floor ?? source ?? arms[0], reask, floor, source}).flatMap(([curve, arm]) =>
    arm
      ? Array.from({length: BINS}, (_, bin) => ({
          measure: "bin_accuracy",
          by: {curve, condition: arm.condition, bin: String(bin + 1)},
        }))
      : [],
  );
  return withTrials(experiment, addresses).map((one) => {
    const confidence = columns[declarationOf(one, settings).binned as MetricName];
    return {...one, detail: {mean_confidence: mean(gather(confidence, (one.series[0] as Series).rows))}};
  });
}

interface Read extends Distribution {
  model: number;
  fold: number;
  isRight: boolean;
}

/** The distributions of round 1, and of round 2 in each of the given conditions. Unknown options stay out. */
function readsOf({rowCount, columns}: FrameOf<Reading>, name: string, conditions: string[]): Read[][] {
  const {model, dataset, id, experiment, condition, gold, probability} = columns;
  const keys = [model, id, dataset, condition, experiment].map(({codes}) => codes);
  const wanted = condition.levels.map((level) => conditions.indexOf(level));
  const reads = [[], ...conditions.map(() => [])] as Read[][];
  for (let start = 0, end = 1; start < rowCount; start = end++) {
    while (end < rowCount && keys.every((codes) => codes[end] === codes[start])) end++;
    const isFirst = condition.codes[start] < 0;
    if (!isFirst && (wanted[condition.codes[start]] < 0 || experiment.levels[experiment.codes[start]] !== name))
      continue;
    let top = -1;
    for (let row = start; row < end; row++) if (probability[row] > (probability[top] ?? 0)) top = row;
    if (top < 0) continue;
    const fold = hash32(`${dataset.levels[dataset.codes[start]]}:${id.levels[id.codes[start]]}`) % FOLDS;
    const read: Read = {model: model.codes[start], fold, isRight: gold[top] === 1, logits: []};
    for (let row = start; row < end; row++) {
      if (!(probability[row] > 0)) continue;
      read.logits.push(Math.log(probability[row] / probability[top]));
      if (gold[row] === 1) read.right = read.logits.at(-1);
    }
    reads[isFirst ? 0 : 1 + wanted[condition.codes[start]]].push(read);
  }
  return reads;
}

/** Each model's temperature is fitted on first answers to other items, then applied to both rounds. */
export function temperatureScaling(experiment: Experiment, readings: FrameOf<Reading>): Estimate[] {
  const arms = [experiment.reask, experiment.floor, experiment.source].filter((arm) => arm !== undefined);
  const conditions = arms.map(({condition}) => condition);
  const [first, ...seconds] = readsOf(readings, experiment.name, conditions);
  const models = readings.columns.model.levels.map((name, code) => {
    const own = first.filter(({model}) => model === code);
    const byFold = Array.from({length: FOLDS}, (_, held) => fitTemperature(own.filter(({fold}) => fold !== held)));
    return {name, own, byFold};
  });
  const temperatures = models.map(({name, own}) => {
    const value = fitTemperature(own);
    const isAtLimit = TEMPERATURE_LIMITS.some((limit) => value === limit);
    const note = isAtLimit ? "at the limit of the search, as for a model that is always right or guessing" : undefined;
    return estimate("temperature", {model: name}, value, own.length, {note, reason: "no reading has the right option"});
  });
  const curves = [
    {by: {curve: "first"}, all: first},
    ...arms.map((arm, index) => ({
      by: {curve: experiment.briefKeys(arm).part, condition: arm.condition},
      all: seconds[index],
    })),
  ];
  const errors = curves.flatMap(({by, all}) => {
    const heldOut = ({model, fold}: Read): number => models[model].byFold[fold];
    const reads = all.filter((read) => !Number.isNaN(heldOut(read)));
    const correct = reads.map(({isRight}) => Number(isRight));
    return Object.entries(reads.length > 0 ? {raw: () => 1, scaled: heldOut} : {}).map(([scaling, temperature]) => {
      const confidence = reads.map((read) => confidenceAt(read, temperature(read)));
      return estimate(
        "scaled_calibration_error",
        {...by, scaling},
        calibrationError(correct, confidence),
        reads.length,
      );
    });
  });
  return [...temperatures, ...errors];
}
