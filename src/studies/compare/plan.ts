import type {Interval} from "../../stats/interval.js";
import {clamp, indices, subtract} from "../../stats/vectors.js";
import {type Estimate, estimate} from "../../study/estimate.js";
import {plural} from "../../study/format.js";
import type {Plan} from "../../study/study.js";
import type {Frame} from "../../tables/frame.js";
import {InputError, listed, quoted} from "../../tables/input-error.js";
import {clusteredMean, detectable, FEWEST_CLUSTERS, NO_CHANGE, pairedTest} from "./inference.js";
import {type Pairs, pairItems, type Samples} from "./pairs.js";
import type {CompareSettings} from "./settings.js";

type Chosen = CompareSettings & {baseline: string; treatment: string};

export function plan(inputs: Record<string, Frame>, given: CompareSettings): Plan<CompareSettings> {
  const samples = inputs.samples as Samples;
  const settings = chooseArms(given, samples.columns.arm.levels);
  const pairs = pairItems(samples, [settings.baseline, settings.treatment]);
  return {jobs: [{stage: "comparison", run: () => compare(pairs, settings)}], excluded: pairs.excluded, settings};
}

function chooseArms(settings: CompareSettings, arms: string[]): Chosen {
  const baseline = settings.baseline ?? arms.find((arm) => arm !== settings.treatment);
  const treatment = settings.treatment ?? arms.find((arm) => arm !== baseline);
  const unknown = [baseline, treatment].find((arm) => arm !== undefined && !arms.includes(arm));
  if (unknown !== undefined) throw new InputError(`No row has the arm ${quoted(unknown)}. Use ${listed(arms)}.`);
  if (baseline === undefined || treatment === undefined || baseline === treatment) {
    throw new InputError(`A comparison needs two different arms. These rows have: ${listed(arms)}.`);
  }
  return {...settings, baseline, treatment};
}

const mismatchNote = (items: number): string =>
  `the input and the target both differ between the arms for ${plural(items, "item")}, so the ids may not name the same questions`;

function compare({scores, groups, mismatched}: Pairs, settings: Chosen): Estimate[] {
  const {baseline, treatment, resamples: flips, resample_seed: seed} = settings;
  const by = {baseline, treatment};
  const n = scores[0].length;
  if (n === 0) {
    const reason = "no item has a score in both arms; an item is known by its task and its id";
    return [{...estimate("difference", by, Number.NaN, 0), reason}];
  }
  const differences = subtract(scores[1], scores[0]);
  const clusters = settings.cluster === "group" ? groups : {codes: indices(n), count: n};
  const unit = plural(clusters.count, clusters.count < n ? "group" : "item");
  const detail = {interval: `Student's t, clustered by ${unit}`, clusters: clusters.count};
  // Shares cannot leave 0 to 1, though a t interval on few items does.
  const areShares = scores.every((values) => values.every((value) => value >= 0 && value <= 1));
  const bounded = ({value, lo, hi}: Interval, least: number): Interval =>
    areShares ? {value, lo: clamp(lo, least, 1), hi: clamp(hi, least, 1)} : {value, lo, hi};
  const difference = clusteredMean(differences, clusters);
  const {p, test} = pairedTest(differences, clusters, {flips, seed});
  const count = (sign: number): number => differences.filter((change) => sign * change > NO_CHANGE).length;
  const reason =
    clusters.count < FEWEST_CLUSTERS
      ? `with only ${unit} no difference could be significant`
      : "the differences do not vary, so there is no standard error";
  return [
    estimate("difference", by, bounded(difference, -1), n, {
      p,
      detail: {...detail, test},
      note: mismatched > 0 ? mismatchNote(mismatched) : undefined,
    }),
    estimate("detectable_difference", by, detectable(difference, clusters.count), n, {reason}),
    estimate("items_higher", by, count(1), n),
    estimate("items_lower", by, count(-1), n),
    ...[baseline, treatment].map((arm, at) =>
      estimate("mean_score", {arm}, bounded(clusteredMean(scores[at], clusters), 0), n, {detail}),
    ),
  ];
}
