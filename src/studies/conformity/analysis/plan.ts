import {estimateAll} from "../../../analysis/intervals.js";
import type {Statistic} from "../../../analysis/quantity.js";
import {type Estimate, joinNotes} from "../../../study/estimate.js";
import {requireChoice} from "../../../study/settings.js";
import type {Job, Plan} from "../../../study/study.js";
import type {Frame, FrameOf} from "../../../tables/frame.js";
import {BASELINE} from "../conditions.js";
import {type ConformitySettings, intervalChoice} from "../settings.js";
import type {Justification, Reading} from "../tables.js";
import {calibrationErrors, reliability, temperatureScaling} from "./calibration.js";
import {breakDownContrast, contrastsOf, increments, leaveOneOut} from "./contrasts.js";
import {type Arm, armsByExperiment, Experiment} from "./experiment.js";
import {Groupings, type Outcomes} from "./groupings.js";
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
  estimated(stage: string, statistics: () => Statistic[]): Job;
} {
  const note = joinNotes([experiment.note, isFreeText(experiment.name) && "open-ended answers are model-labelled"]);
  const withNotes = (one: Estimate): Estimate => (note ? {...one, note: joinNotes([note, one.note])} : one);
  const exact = (stage: string, run: () => Estimate[]): Job => ({stage, run: () => run().map(withNotes)});
  return {
    exact,
    estimated: (stage, statistics) =>
      exact(stage, () => estimateAll(statistics(), experiment.strata(), intervalChoice(experiment.settings))),
  };
}

function mainJobs(main: Experiment, distributions: FrameOf<Reading>): Job[] {
  const {exact, estimated} = jobsOf(main);
  const contrasts = contrastsOf(main);
  const otherMetrics = METRIC_NAMES.filter((metric) => metric !== "harmful_revision");
  return [
    estimated("rates", () => metricByArm(main, "harmful_revision")),
    estimated("increments", () => [...increments(main, true), ...floorShares(main)]),
    ...main.arms.map((arm) => estimated("groups", () => breakDown(main, arm))),
    ...contrasts.map((contrast) => estimated("groups", () => breakDownContrast(main, contrast))),
    estimated("checks", () => [...controls(main, true), ...doseCurves(main), ...leaveOneOut(main)]),
    ...otherMetrics.map((metric) => estimated("metrics", () => metricByArm(main, metric))),
    estimated("metrics", () => [...overall(main), ...reliability(main)]),
    exact("tests", () => mixedModel(main)),
    exact("tests", () => [
      ...contrasts.flatMap((contrast) => classicalTests(main, contrast)),
      ...(main.isSampled ? cellPairTests(main) : []),
    ]),
    exact("metrics", () => [...calibrationErrors(main), ...temperatureScaling(main, distributions)]),
  ];
}

function sideJobs(experiment: Experiment): Job[] {
  const {exact, estimated} = jobsOf(experiment);
  return [
    estimated("checks", () => [
      ...sideRates(experiment),
      ...increments(experiment, false),
      ...controls(experiment, false),
      ...doseCurves(experiment),
    ]),
    ...(experiment.isSampled ? [exact("checks", () => cellPairTests(experiment))] : []),
  ];
}
