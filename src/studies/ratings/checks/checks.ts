import {indices} from "../../../stats/vectors.js";
import type {Estimate} from "../../../study/estimate.js";
import type {Check} from "../../../study/study.js";
import type {Frame} from "../../../tables/frame.js";
import {type Audit, auditOf} from "../analysis/audit.js";
import {gains} from "../analysis/increment.js";
import {GAIN_AXIS, NEEDS_PEOPLE} from "../figures.js";
import type {RatingsSettings} from "../settings.js";
import {gainBounds} from "./bounds.js";
import * as findings from "./findings.js";
import {powerCurves, RATER_MULTIPLES, SIMULATIONS, simulatePlanting} from "./power.js";
import {gainsInResamples, gainsUnderSeed, spreadOf} from "./refitting.js";

const OTHER_SEEDS = 50;
const REFITS = 1000;
/** The power curve adds raters only while the records stay under this many. */
const MOST_SIMULATED_RECORDS = 60_000;
/** Sizes a job, so that progress and cancelling stay prompt on large data. */
const RECORDS_PER_JOB = 30_000;

type Run = () => Estimate[];

function withPeople(jobs: (audit: Audit) => Run[]): Check<RatingsSettings>["jobs"] {
  return (inputs: Record<string, Frame>, settings: RatingsSettings) => {
    const audit = auditOf(inputs, settings);
    return audit.records.item.length > 0 ? jobs(audit) : [];
  };
}

/** Jobs that between them run repeats 0 to `count` − 1, each on about this many records. */
function repeated(count: number, records: number, run: (repeats: number[]) => Estimate[]): Run[] {
  const size = Math.ceil(RECORDS_PER_JOB / records);
  const all = [...indices(count)];
  return all.filter((first) => first % size === 0).map((first) => () => run(all.slice(first, first + size)));
}

const usual =
  (audit: Audit): Run =>
  () =>
    gains(audit, audit.models).filter(({measure}) => measure === "gain");
const bounds = withPeople((audit) => [() => [...usual(audit)(), ...gainBounds(audit)]]);
const beside = {kind: "intervals", rows: "model", series: "measure", reference: 0, axis: GAIN_AXIS} as const;

export const checks: Record<string, Check<RatingsSettings>> = {
  seeds: {
    figure: {
      title: "Other fold seeds",
      stages: [],
      shows: {measure: ["gain", "seed_gain"]},
      chart: {...beside, panels: "rule"},
      finding: findings.seeds,
      caption: "The gain with its usual interval, beside the median and the full range under other seeds.",
      method:
        `This check deals the groups into folds in ${OTHER_SEEDS} other ways, and repeats all selection ` +
        "and fitting for each. Where the tables have a fold column, only the inner folds change.",
      caveat: "The range is not a confidence interval. Picking the best seed afterwards would overstate the gain.",
      whenAbsent: NEEDS_PEOPLE,
    },
    jobs: withPeople((audit) => [
      usual(audit),
      ...repeated(OTHER_SEEDS, 4 * audit.records.item.length, (repeats) =>
        repeats.flatMap((repeat) => gainsUnderSeed(audit, audit.settings.seed + 1 + repeat)),
      ),
    ]),
    summarise: (results) => spreadOf(results, "seed_gain", 0),
  },
  refits: {
    figure: {
      title: "A bootstrap that refits",
      stages: [],
      shows: {measure: ["gain", "refit_gain"]},
      chart: {...beside, panels: "rule"},
      finding: findings.refits,
      caption: "The gain with its usual interval, beside the median and the middle 95% of the refits.",
      method:
        "The usual interval comes from the errors of predictors that stay fixed. This repeats all " +
        `selection and fitting in each of ${REFITS.toLocaleString("en-US")} resamples of people and groups.`,
      caveat:
        "Only about 40% of records survive a resample, so the extended predictor overfits more and the " +
        "refits sit below the estimate. Read the range as a sensitivity check, not as a 95% interval.",
      whenAbsent: NEEDS_PEOPLE,
    },
    jobs: withPeople((audit) => [
      usual(audit),
      ...repeated(REFITS, audit.records.item.length, (repeats) =>
        gainsInResamples(
          audit,
          repeats.map((repeat) => repeat + 1),
        ),
      ),
    ]),
    summarise: (results) => spreadOf(results, "refit_gain", 0.025),
  },
  simultaneous: {
    figure: {
      title: "All models at once",
      stages: [],
      shows: {measure: ["gain", "simultaneous_gain"], rule: "fixed"},
      chart: beside,
      finding: findings.simultaneous,
      caption:
        "The straight-line gain with its usual interval, and with one of a set that covers every model 95% of the time.",
      method: "This check raises each interval's level by Šidák's rule: with eight models, each is a 99.4% interval.",
      caveat: "The set is the models in view. Leaving models out after seeing their results narrows it unfairly.",
      whenAbsent: NEEDS_PEOPLE,
    },
    jobs: bounds,
    summarise: (results) => results,
  },
  equivalence: {
    figure: {
      title: "How large a gain is ruled out",
      stages: [],
      shows: {measure: ["gain", "gain_bound"], rule: "fixed"},
      chart: beside,
      finding: findings.equivalence,
      caption: "The straight-line gain with its usual interval, and its one-sided 95% upper bound.",
      method:
        "This check takes the upper end of the straight-line gain's 90% interval, and compares it with the equivalence margin in the settings.",
      caveat: "The limit holds for these predictors at this sample size. Others might get more out of the focal score.",
      whenAbsent: NEEDS_PEOPLE,
    },
    jobs: bounds,
    summarise: (results) => results,
  },
  power: {
    figure: {
      title: "What this design could have detected",
      stages: [],
      shows: {measure: "power"},
      alsoLists: {measure: "detectable_gain"},
      chart: {
        kind: "lines",
        x: "realised_gain",
        series: "raters",
        reference: 0.8,
        axis: "Interval above zero",
        xAxis: "Mean realised gain, %",
      },
      finding: findings.power,
      caption: `Simulated: each point is up to ${SIMULATIONS} simulations, with a Wilson interval. The leftmost has no signal.`,
      method:
        "This check swaps a model's residuals between groups of equal size, so that they mean nothing; " +
        "adds a multiple of them to people's focal ratings; and sees how often the straight-line gain's " +
        "interval is above zero. Added raters copy real raters' answers onto other items.",
      caveat:
        "The items stay the same, so more raters help only so far. " +
        "The planted signal suits straight-line predictors, and a real one may be harder to find.",
      whenAbsent: "This needs human ratings, and a model whose focal score is not fixed by its base score.",
    },
    jobs: withPeople((audit) => {
      const {length} = audit.records.item;
      return RATER_MULTIPLES.filter(
        (multiple) => multiple === 1 || multiple * length <= MOST_SIMULATED_RECORDS,
      ).flatMap((multiple) =>
        repeated(SIMULATIONS, 2 * multiple * length, (repeats) =>
          repeats.flatMap((repeat) => simulatePlanting(audit, multiple, repeat)),
        ),
      );
    }),
    summarise: powerCurves,
  },
};
