import {outcomeLabel} from "../../analysis/design.js";
import {planOf, stageOf} from "../../analysis/plan.js";
import {designSettings} from "../../analysis/settings.js";
import {OUTSIDE, outcomeColumn} from "../../analysis/sql.js";
import {type Estimate, estimate} from "../../study/estimate.js";
import {plural} from "../../study/format.js";
import {once} from "../../study/once.js";
import {requireChoice} from "../../study/settings.js";
import type {Job, Plan} from "../../study/study.js";
import type {Frame, Labels} from "../../tables/frame.js";
import {InputError, listed, quoted} from "../../tables/input-error.js";
import {type CompareDesign, hasOverview} from "./design.js";
import {type Pairs, pairItems} from "./pairs.js";
import type {CompareSettings} from "./settings.js";

type Chosen = CompareSettings & Record<"baseline" | "treatment" | "metric", string>;

/** The stage of the chosen pair's estimates. */
export const PAIR = "comparison";

/** Compare leaves to the experiment its variances and its differences between tasks. */
export const isOverviewStage = ({outcomes}: CompareDesign, stage: string): boolean =>
  Object.keys(outcomes).every((name) => stage !== stageOf("more", name));

/** The chosen pair on the items that both have and then, where there is more to see, the whole design. */
export function plan(
  fitted: CompareDesign,
  samples: Frame,
  given: CompareSettings,
  whole = samples,
): Plan<CompareSettings> {
  const settings = choose(fitted, given, (samples.columns.arm as Labels).levels);
  const design = settings.cluster === "item" ? {...fitted, cluster: undefined} : fitted;
  const {correction, resamples: flips, resample_seed} = settings;
  const jobsOf = (own: CompareDesign, rows: Frame): Job[] =>
    planOf(own, rows, designSettings.parse({correction, flips, resample_seed}), whole).jobs.filter(({stage}) =>
      isOverviewStage(own, stage),
    );
  const {baseline, treatment, metric} = settings;
  const pairs = once(() => pairItems(samples, metric, [baseline, treatment]));
  const ofPair = {
    ...design,
    outcomes: {[metric]: {...design.outcomes[metric], truth: undefined}},
    contrasts: [{factor: "arm", against: baseline}],
  };
  const compare = (): Estimate[] =>
    pairs().samples.rowCount === 0
      ? [{...estimate("difference", {baseline, treatment}, Number.NaN, 0), reason: "no item has a score in both arms"}]
      : pairEstimates(
          jobsOf(ofPair, pairs().samples).flatMap(({run}) => run()),
          pairs(),
          design,
          settings,
        );
  const scores = Object.keys(design.outcomes).map((name) => samples.columns[outcomeColumn(name)] as Float64Array);
  const leftOut = {
    "with no score": scores.reduce((total, own) => total + own.filter(Number.isNaN).length, 0),
    "in a task whose metric has no score for each item": scores[0].filter((_, row) =>
      scores.every((own) => own[row] === OUTSIDE),
    ).length,
    "with no score for the item in the other arm": hasOverview(design) ? 0 : pairs().unpaired,
  };
  return {
    jobs: [{stage: PAIR, run: compare}, ...(hasOverview(design) ? jobsOf(design, samples) : [])],
    excluded: Object.entries(leftOut).map(([reason, count]) => ({table: "samples", reason, count})),
    settings,
  };
}

function choose({outcomes}: CompareDesign, settings: CompareSettings, arms: string[]): Chosen {
  const baseline = settings.baseline ?? arms.find((arm) => arm !== settings.treatment);
  const treatment = settings.treatment ?? arms.find((arm) => arm !== baseline);
  const unknown = [baseline, treatment].find((arm) => arm !== undefined && !arms.includes(arm));
  if (unknown !== undefined) throw new InputError(`No row has the arm ${quoted(unknown)}. Use ${listed(arms)}.`);
  if (baseline === undefined || treatment === undefined || baseline === treatment) {
    throw new InputError(`A comparison needs two different arms. These rows have: ${listed(arms)}.`);
  }
  const metrics = Object.keys(outcomes);
  const metric = metrics.find((name) => outcomes[name].label === settings.metric) ?? settings.metric ?? metrics[0];
  requireChoice("metric", metric, metrics);
  return {...settings, baseline, treatment, metric};
}

/** The design's estimates of one pair, under the keys `baseline` and `treatment`. One test needs no correction. */
function pairEstimates(
  found: Estimate[],
  {higher, lower, unpaired}: Pairs,
  design: CompareDesign,
  settings: Chosen,
): Estimate[] {
  const pair = {baseline: settings.baseline, treatment: settings.treatment};
  const metric = outcomeLabel(design, settings.metric);
  const renamed = found.flatMap(({measure, by: {arm, task}, q: _, ...rest}): Estimate[] => {
    const own = {...rest, detail: {...rest.detail, metric}};
    if (measure === "mean" && arm)
      return [
        {
          ...own,
          measure: "mean_score",
          by: {arm, ...(task && {task})},
          detail: {metric, interval: rest.detail?.interval ?? ""},
        },
      ];
    return ["difference", "detectable_difference"].includes(measure)
      ? [{...own, measure, by: {...pair, ...(task && {task})}}]
      : [];
  });
  const difference = renamed.find(({measure}) => measure === "difference") as Estimate;
  difference.detail = {...difference.detail, "rows with no partner": unpaired};
  if (design.mismatched) {
    difference.note =
      `the input and the target both differ between the arms for ${plural(design.mismatched, "item")}, ` +
      "so the ids may not name the same questions";
  }
  const counts = Object.entries({items_higher: higher, items_lower: lower});
  return [
    ...new Set([difference, ...renamed]),
    ...counts.map(([measure, count]) => estimate(measure, pair, count, difference.n)),
  ];
}
