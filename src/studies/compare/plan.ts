import {compact, cross, type Factor} from "../../stats/factor.js";
import type {Interval} from "../../stats/interval.js";
import {clamp, gather, indices, indicesWhere, subtract, sum} from "../../stats/vectors.js";
import type {Frame, FrameOf, Labels} from "../../tables/frame.js";
import {InputError, listed, quoted} from "../../tables/input-error.js";
import {type Estimate, estimate} from "../estimate.js";
import {plural} from "../format.js";
import type {Plan} from "../study.js";
import {clusteredMean, detectable, FEWEST_CLUSTERS, NO_CHANGE, pairedTest} from "./paired.js";
import type {CompareSettings} from "./settings.js";

/** One row for each arm and item. Texts come as hashes, since they are only compared. */
export const CELLS = `SELECT arm, task, item, min("group") AS "group", avg(score) AS score, count(score) AS scored,
  count(*) AS rows, CASE WHEN count(input) > 0 THEN min(hash(input)) END AS input,
  CASE WHEN count(target) > 0 THEN min(hash(target)) END AS target
FROM samples GROUP BY arm, task, item`;

type Cells = FrameOf<
  Record<"arm" | "task" | "item" | "group", string> & Record<"score" | "scored" | "rows" | "input" | "target", number>
>;
type Chosen = CompareSettings & {baseline: string; treatment: string};

/** The cells of the items that both arms have a score for, in the items' order. */
interface Pairs {
  baseline: Int32Array;
  treatment: Int32Array;
}

export function plan(inputs: Record<string, Frame>, given: CompareSettings): Plan<CompareSettings> {
  const cells = inputs.cells as Cells;
  const {arm, scored, rows} = cells.columns;
  const settings = withArms(given, arm.levels);
  const pairs = pair(cells, settings);
  const compared = [settings.baseline, settings.treatment].map((name) => arm.levels.indexOf(name));
  const own = indicesWhere(cells.rowCount, (cell) => compared.includes(arm.codes[cell]));
  const [ownRows, ownScored] = [rows, scored].map((counts) => sum(gather(counts, own)));
  const used = sum(gather(scored, pairs.baseline)) + sum(gather(scored, pairs.treatment));
  const excluded = Object.entries({
    "in another arm": sum(rows) - ownRows,
    "with no score": ownRows - ownScored,
    "with no score for the item in the other arm": ownScored - used,
  }).map(([reason, count]) => ({table: "samples", reason, count}));
  return {jobs: [{stage: "comparison", run: () => compare(cells, pairs, settings)}], excluded, settings};
}

function withArms(settings: CompareSettings, arms: string[]): Chosen {
  const baseline = settings.baseline ?? arms.find((arm) => arm !== settings.treatment);
  const treatment = settings.treatment ?? arms.find((arm) => arm !== baseline);
  const unknown = [baseline, treatment].find((arm) => arm !== undefined && !arms.includes(arm));
  if (unknown !== undefined) throw new InputError(`No row has the arm ${quoted(unknown)}. Use ${listed(arms)}.`);
  if (baseline === undefined || treatment === undefined || baseline === treatment) {
    throw new InputError(`A comparison needs two different arms. These rows have: ${listed(arms)}.`);
  }
  return {...settings, baseline, treatment};
}

const withBlanks = ({codes}: Labels): Factor => compact(codes.map((code) => code + 1));

function pair({columns: {arm, task, item, scored}}: Cells, settings: Chosen): Pairs {
  const items = cross(withBlanks(task), withBlanks(item));
  const [baseline, treatment] = [settings.baseline, settings.treatment].map((name) => {
    const code = arm.levels.indexOf(name);
    const cellOf = new Int32Array(items.count).fill(-1);
    for (let cell = 0; cell < scored.length; cell++) {
      if (arm.codes[cell] === code && scored[cell] > 0) cellOf[items.codes[cell]] = cell;
    }
    return cellOf;
  });
  const both = indicesWhere(items.count, (at) => baseline[at] >= 0 && treatment[at] >= 0);
  return {baseline: both.map((at) => baseline[at]), treatment: both.map((at) => treatment[at])};
}

function clustersOf({levels, codes}: Labels, {baseline, treatment}: Pairs, by: Chosen["cluster"]): Factor {
  return compact(
    indices(baseline.length).map((at) => {
      const group = Math.max(codes[baseline[at]], codes[treatment[at]]);
      return by === "group" && group >= 0 ? group : levels.length + at;
    }),
  );
}

/** Ids that are positions in a shuffled data set pair unrelated questions. */
function mismatchNote({columns: {input, target}}: Cells, {baseline, treatment}: Pairs): string | undefined {
  const differs = (hashes: Float64Array, at: number): boolean =>
    Math.abs(hashes[baseline[at]] - hashes[treatment[at]]) > 0;
  const {length} = indicesWhere(baseline.length, (at) => differs(input, at) && differs(target, at));
  if (length === 0) return undefined;
  return `the input and the target both differ between the arms for ${plural(length, "item")}, so the ids may not name the same questions`;
}

function compare(cells: Cells, pairs: Pairs, settings: Chosen): Estimate[] {
  const {baseline, treatment, resamples: flips, resample_seed: seed} = settings;
  const by = {baseline, treatment};
  const n = pairs.baseline.length;
  if (n === 0) {
    const reason = "no item has a score in both arms; an item is known by its task and its id";
    return [{...estimate("difference", by, Number.NaN, 0), reason}];
  }
  const scores = [pairs.baseline, pairs.treatment].map((rows) => gather(cells.columns.score, rows));
  const differences = subtract(scores[1], scores[0]);
  const clusters = clustersOf(cells.columns.group, pairs, settings.cluster);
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
      note: mismatchNote(cells, pairs),
    }),
    estimate("detectable_difference", by, detectable(difference, clusters.count), n, {reason}),
    estimate("items_higher", by, count(1), n),
    estimate("items_lower", by, count(-1), n),
    ...[baseline, treatment].map((arm, at) =>
      estimate("mean_score", {arm}, bounded(clusteredMean(scores[at], clusters), 0), n, {detail}),
    ),
  ];
}
