import {estimateAll} from "../../../analysis/intervals.js";
import type {Statistic} from "../../../analysis/quantity.js";
import {type Estimate, joinNotes} from "../../../study/estimate.js";
import {requireChoice} from "../../../study/settings.js";
import type {Job, Plan} from "../../../study/study.js";
import type {Frame, FrameOf} from "../../../tables/frame.js";
import {ALL_WRONG, BASELINE} from "../conditions.js";
import type {ConformitySettings} from "../settings.js";
import {intervalChoice} from "../settings.js";
import type {Justification, Reading} from "../tables.js";
import {calibrationErrors, reliability, temperatureScaling} from "./calibration.js";
import {breakDownContrast, contrastsOf, increments, leaveOneOut} from "./contrasts.js";
import {type Arm, armsByExperiment, Experiment, Groupings, type Outcomes} from "./experiment.js";
import {isFreeText} from "./inputs.js";
import {METRIC_NAMES} from "./metrics.js";
import {cellPairTests, classicalTests, mixedModel} from "./published-tests.js";
import {breakDown, controls, doseCurves, floorShares, metricByArm, overall, sideRates} from "./rates.js";
import {reasonShares} from "./reasons.js";

export function plan(inputs: Record<string, Frame>, settings: ConformitySettings): Plan<ConformitySettings> {
  const outcomes = inputs.outcomes as Outcomes;
  const reasons = inputs.reasons as FrameOf<Justification>;
  const groupings = new Groupings(outcomes.columns);
  const experiments = armsByExperiment(inputs.arms, outcomes);
  const mainArms = chooseMain(experiments, settings);
  const main = mainArms && new Experiment(mainArms, groupings, settings);
  const others = experiments
    .filter((arms) => arms !== mainArms)
    .map((arms) => new Experiment(arms, groupings, {...settings, source: undefined}));
  return {
    jobs: [
      ...(main ? mainJobs(main, inputs.distributions as FrameOf<Reading>) : []),
      ...others.flatMap(sideJobs),
      {stage: "reasons", run: () => reasonShares(reasons, settings)},
    ],
    excluded: [
      {table: "open_trials", reason: "that no judge scored", count: inputs.unjudged.rowCount},
      {
        table: "justifications",
        reason: "without a judge's code",
        count: reasons.columns.category.codes.filter((code) => code < 0).length,
      },
    ],
    settings: {...settings, experiment: main?.name, floor: main?.floorFraming, source: main?.source?.condition},
  };
}

function chooseMain(experiments: Arm[][], {experiment, floor, source}: ConformitySettings): Arm[] | undefined {
  const names = experiments.map(([arm]) => arm.experiment);
  requireChoice("experiment", experiment, names);
  const main: Arm[] | undefined = experiments[experiment === undefined ? 0 : names.indexOf(experiment)];
  const asserting = main?.filter(({structure}) => structure !== BASELINE) ?? [];
  requireChoice(
    "floor",
    floor,
    asserting.map(({framing}) => framing),
  );
  requireChoice(
    "source",
    source,
    asserting.map(({condition}) => condition),
  );
  return main;
}

/** Makes jobs whose estimates carry their experiment's note. */
function jobsOf(experiment: Experiment): {
  exact(stage: string, run: () => Estimate[]): Job;
  resampled(stage: string, statistics: () => Statistic[]): Job;
} {
  const note = joinNotes([experiment.note, isFreeText(experiment.name) && "open-ended answers are model-labelled"]);
  const withNotes = (one: Estimate): Estimate => (note ? {...one, note: joinNotes([note, one.note])} : one);
  const exact = (stage: string, run: () => Estimate[]): Job => ({stage, run: () => run().map(withNotes)});
  return {
    exact,
    resampled: (stage, statistics) =>
      exact(stage, () => estimateAll(statistics(), experiment.strata(), intervalChoice(experiment.settings))),
  };
}

/** Each job draws the resamples again, so a few large ones beat many small ones. */
function halves<Value>(values: readonly Value[]): Value[][] {
  const middle = Math.ceil(values.length / 2);
  return [values.slice(0, middle), values.slice(middle)];
}

const batchOf = ({structure}: Arm): string => (structure === BASELINE ? ALL_WRONG : structure);

function mainJobs(main: Experiment, distributions: FrameOf<Reading>): Job[] {
  const {exact, resampled} = jobsOf(main);
  const contrasts = contrastsOf(main);
  const otherMetrics = METRIC_NAMES.filter((metric) => metric !== "harmful_revision");
  return [
    resampled("rates", () => metricByArm(main, "harmful_revision")),
    resampled("increments", () => [...increments(main, true), ...floorShares(main)]),
    // A contrast shares most of its columns with the arms of its structure.
    ...[...new Set(main.arms.map(batchOf))].map((batch) =>
      resampled("groups", () => [
        ...main.arms.flatMap((arm) => (batchOf(arm) === batch ? breakDown(main, arm) : [])),
        ...contrasts.flatMap((one) => (batchOf(one.arm) === batch ? breakDownContrast(main, one) : [])),
      ]),
    ),
    resampled("checks", () => [...controls(main, true), ...doseCurves(main), ...leaveOneOut(main)]),
    ...halves(otherMetrics).map((own) => resampled("metrics", () => own.flatMap((one) => metricByArm(main, one)))),
    resampled("metrics", () => [...overall(main), ...reliability(main)]),
    exact("tests", () => mixedModel(main)),
    exact("tests", () => [
      ...contrasts.flatMap((contrast) => classicalTests(main, contrast)),
      ...(main.isSampled ? cellPairTests(main) : []),
    ]),
    exact("metrics", () => [...calibrationErrors(main), ...temperatureScaling(main, distributions)]),
  ];
}

function sideJobs(experiment: Experiment): Job[] {
  const {exact, resampled} = jobsOf(experiment);
  return [
    resampled("checks", () => [
      ...sideRates(experiment),
      ...increments(experiment, false),
      ...controls(experiment, false),
      ...doseCurves(experiment),
    ]),
    ...(experiment.isSampled ? [exact("checks", () => cellPairTests(experiment))] : []),
  ];
}
