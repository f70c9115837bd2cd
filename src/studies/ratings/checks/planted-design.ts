import {residuals} from "../../../stats/cross-validation.js";
import {design, intercept} from "../../../stats/design.js";
import {byValue, compact} from "../../../stats/factor.js";
import type {Random} from "../../../stats/random.js";
import {countBy, gather, gatherCodes, indices, mean, meanBy, multiply, sum, tabulate} from "../../../stats/vectors.js";
import {groupBy} from "../../../study/group.js";
import {type Audit, type Sample, type Scores, sampleOf, scoredIn} from "../analysis/audit.js";
import {type GainData, participantWeights} from "../analysis/gain-fit.js";
import {gainData, sampleFor} from "../analysis/increment.js";

/** A study's real records, repeated for a multiple of its raters, ready for a signal to be planted. */
export interface PlantedDesign extends Pick<GainData, "outcome" | "weights" | "wave" | "given"> {
  item: Int32Array;
  sample: Sample;
  /** The mean squared error of a person's focal rating, given their base rating. */
  noise: number;
}

/** Each item's effect on the errors, by a one-way random-effects model: its best guess, and one of the true spread. */
function itemEffects(item: Int32Array, items: number, errors: Float64Array): Record<"shrunk" | "spread", Float64Array> {
  const [sizes, means] = [countBy(item, items), meanBy(item, items, errors)];
  const [rows, rated] = [item.length, sizes.filter(Boolean).length];
  const within = sum(tabulate(rows, (row) => (errors[row] - means[item[row]]) ** 2)) / (rows - rated);
  const between = sum(tabulate(rows, (row) => means[item[row]] ** 2));
  // With one reader per item the two variances cannot be told apart, and all of it is taken as the readers'.
  const variance = Math.max(0, (between - (rated - 1) * within) / (rows - sum(multiply(sizes, sizes)) / rows)) || 0;
  const reliability = sizes.map((size) => variance / (variance + within / size) || 0);
  return {
    shrunk: reliability.map((share, at) => share * means[at] || 0),
    spread: reliability.map((share, at) => Math.sqrt(share) * means[at] || 0),
  };
}

/**
 * Added raters copy real raters' answers onto other items. Each answer loses its own item's effect and takes on the new
 * item's, because more raters average away their own noise but not the items'.
 */
export function plantedDesign(audit: Audit, scores: Scores, multiple: number, random: Random): PlantedDesign {
  const real = sampleFor(audit, [scores]);
  const {outcome, wave, ...data} = gainData(audit, scores, real);
  const given = data.given as Float64Array;
  const predictors = design(byValue(given), 1, (row) => [given[row]]);
  const errors = residuals({controls: intercept(given.length), predictors, outcome, weights: real.ones});
  const ownItem = gatherCodes(audit.records.item, real.rows);
  const effects = itemEffects(ownItem, audit.groupOf.length, errors);

  const size = real.rows.length;
  const rows = indices(multiple * size);
  const source = rows.map((row) => row % size);
  const item = new Int32Array(rows.length);
  for (let copy = 0; copy < multiple; copy++)
    item.set(copy === 0 ? ownItem : random.shuffle(ownItem.slice()), copy * size);
  const people = compact(
    rows.map((row) => Math.floor(row / size) * real.people.count + real.people.codes[source[row]]),
  );
  const shift = (row: number): number =>
    row < size ? 0 : effects.spread[item[row]] - effects.shrunk[ownItem[source[row]]];
  const sample = sampleOf(rows, gatherCodes(audit.groupOf, item), audit.folds, people);
  return {
    item,
    sample,
    outcome: tabulate(rows.length, (row) => outcome[source[row]] + shift(row)),
    weights: audit.settings.weighting === "records" ? sample.ones : participantWeights(people),
    wave: gatherCodes(wave, source),
    given: tabulate(rows.length, (row) => given[source[row]]),
    noise: mean(multiply(errors, errors)),
  };
}

/**
 * A focal score that cannot know what people answered: the model's own, with its category residuals swapped between
 * whole groups of equal size. Both results are by item.
 */
export function nullScore(audit: Audit, scores: Scores, random: Random): Record<"focal" | "residual", Float64Array> {
  const {rows} = audit.items(scoredIn(scores));
  const categories = rows.map((item) => audit.scale.category(scores.base[item]));
  const means = meanBy(categories, audit.scale.knots, gather(scores.focal, rows));
  const members = groupBy(rows.keys(), (row) => audit.groupOf[rows[row]]);
  const [focal, residual] = [scores.focal.slice(), new Float64Array(scores.focal.length)];
  for (const groups of groupBy(members.values(), ({length}) => length).values()) {
    const donors = random.shuffle([...groups]).flat();
    groups.flat().forEach((row, place) => {
      residual[rows[row]] = scores.focal[rows[donors[place]]] - means[categories[donors[place]]];
      focal[rows[row]] = means[categories[row]] + residual[rows[row]];
    });
  }
  return {focal, residual};
}
