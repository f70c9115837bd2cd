import {andThen, type Totalled, together} from "../../../stats/bootstrap.js";
import {correlation} from "../../../stats/correlation.js";
import {residuals} from "../../../stats/cross-validation.js";
import {design, intercept} from "../../../stats/design.js";
import {byValue, cross} from "../../../stats/factor.js";
import {quantile} from "../../../stats/interval.js";
import {indicesWhere, subtract} from "../../../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../../../study/estimate.js";
import type {Scale} from "../scale.js";
import {QUESTIONS} from "../tables.js";
import {type Audit, type Model, type Sample, type Scores, scoredIn, scoresAt} from "./audit.js";
import {TOO_FEW_GROUPS} from "./candidates.js";
import {RULES} from "./gain-fit.js";
import {increment, MAIN, sampleFor} from "./increment.js";
import {betweenFits, CORRELATION} from "./intervals.js";
import {type Reconstruction, reconstruct, summariseReconstruction} from "./reconstruction.js";

type Estimates = Totalled<Estimate[]>;

const NO_RESIDUAL = "one side has no residual, because its focal score is fixed by the base score";

/** What is left of each focal score after least squares on both base scores and their product. */
function partialResiduals(one: Scores, other: Scores, sample: Sample, scale: Scale): Float64Array[] {
  const predictors = design(cross(byValue(one.base), byValue(other.base)), 2 * scale.knots - 1, (row) => [
    ...scale.ramps(one.base[row]),
    ...scale.ramps(other.base[row]),
    scale.z(one.base[row]) * scale.z(other.base[row]),
  ]);
  const controls = intercept(sample.rows.length);
  return [one, other].map(({focal}) => residuals({controls, predictors, outcome: focal, weights: sample.ones}));
}

/** Three kinds of residual, each for two sets of one model's answers to the same items. */
export function residualPairs(fits: Reconstruction[], sample: Sample, scale: Scale): Record<string, Float64Array[]> {
  return {
    category: fits.map((fit) => fit.categoryResidual),
    held_out: fits.map((fit) => fit.heldOutResidual),
    partial: partialResiduals(fits[0], fits[1], sample, scale),
  };
}

/** The items that two models share, and their partial residuals on those. */
export function betweenModels(audit: Audit, one: Model, other: Model): [Sample, Float64Array[]] {
  const items = audit.items(scoredIn(one.scores, other.scores));
  const [a, b] = [one, other].map(({scores}) => scoresAt(scores, items.rows));
  return [items, partialResiduals(a, b, items, audit.scale)];
}

function correlate(
  audit: Audit,
  measure: string,
  by: Keys,
  {clustering, ones}: Sample,
  [a, b]: Float64Array[],
): Estimates {
  return andThen(correlation(clustering, ones, a, b), (replicates) => [
    audit.intervals.estimate(measure, by, {replicates, clustering, form: CORRELATION}, {reason: NO_RESIDUAL}),
  ]);
}

function residualCorrelations(
  audit: Audit,
  measure: string,
  by: Keys,
  fits: Reconstruction[],
  sample: Sample,
): Estimates[] {
  const kinds = Object.entries(residualPairs(fits, sample, audit.scale));
  return kinds.map(([kind, pair]) => correlate(audit, measure, {...by, kind}, sample, pair));
}

function answersChanged(measure: string, by: Keys, one: Scores, other: Scores): Estimate[] {
  const n = one.base.length;
  return QUESTIONS.map((question) => {
    const changed = indicesWhere(n, (row) => one[question][row] !== other[question][row]);
    return estimate(measure, {...by, question}, changed.length / n, n);
  });
}

/** Redoes reconstruction and gain in each of a model's formats, on the items that all have, and compares them. */
export function compareFormats(audit: Audit, models: readonly Model[]): Estimate[] {
  const comparisons = models.map((model) => formatsOf(audit, model));
  const results = audit.intervals.finish(comparisons.flatMap(({statistics}) => statistics));
  return comparisons.flatMap(({statistics, changed}) => [...results.splice(0, statistics.length).flat(), ...changed]);
}

function formatsOf(audit: Audit, model: Model): {statistics: Estimates[]; changed: Estimate[]} {
  const {scale, intervals} = audit;
  const scores = [...model.formats.values()];
  const keys = [...model.formats.keys()].map((format) => ({model: model.name, format}));
  const items = audit.items(scoredIn(...scores));
  const fits = scores.map((own) => reconstruct(own, items, scale));
  const others = keys.slice(1).map((by, index) => ({by, at: index + 1}));
  const reason = TOO_FEW_GROUPS;

  const statistics = others.flatMap(({by, at}) =>
    residualCorrelations(audit, "residual_correlation", by, [fits[0], fits[at]], items),
  );
  statistics.push(
    andThen(
      together(fits.map((fit, at) => summariseReconstruction(audit, fit, items, keys[at], "format_"))),
      (results) => [
        ...results.flatMap(({estimates}) => estimates),
        ...others.map(({by, at}) => {
          const change = {
            replicates: subtract(results[at].r2, results[0].r2),
            clustering: items.clustering,
            form: betweenFits(1),
          };
          return intervals.estimate("format_r2_difference", by, change, {reason});
        }),
      ],
    ),
  );
  if (audit.records.item.length > 0) {
    const records = sampleFor(audit, scores);
    const increments = scores.map((own, at) => increment(audit, own, records, MAIN, keys[at], "format_"));
    statistics.push(
      andThen(together(increments), (results) => [
        ...results.flatMap(({estimates}) => estimates),
        ...others.flatMap(({by, at}) =>
          RULES.map((rule, index) => {
            const replicates = subtract(results[at].gains[index], results[0].gains[index]);
            const change = {replicates, clustering: records.clustering, form: betweenFits(100)};
            return intervals.estimate("format_gain_difference", {...by, rule}, change, {note: results[0].note, reason});
          }),
        ),
      ]),
    );
  }
  const changed = others.flatMap(({by, at}) => answersChanged("answers_changed", by, fits[0], fits[at]));
  return {statistics, changed};
}

/** The same comparison between a model's first and second answers in one format: the ceiling for persistence. */
export function compareRetests(audit: Audit, model: Model): Estimate[] {
  return [...model.retests].flatMap(([format, second]) => {
    const first = model.formats.get(format) as Scores;
    const by = {model: model.name, format};
    const items = audit.items(scoredIn(first, second));
    const [one, other] = [first, second].map((scores) => reconstruct(scores, items, audit.scale));
    const statistics = residualCorrelations(audit, "retest_correlation", by, [one, other], items);
    return [...audit.intervals.finish(statistics).flat(), ...answersChanged("retest_changed", by, one, other)];
  });
}

/** Partial correlations between every pair of models, on their common items. */
export function compareModels(audit: Audit): Estimate[] {
  const pairs = audit.models.flatMap((one, index) => audit.models.slice(index + 1).map((other) => ({one, other})));
  const estimates: Estimate[] = [];
  // In batches, so that memory does not grow with the square of the number of models.
  for (let start = 0; start < pairs.length; start += 32) {
    const statistics = pairs.slice(start, start + 32).map(({one, other}) => {
      const by = {model: one.name, other: other.name};
      return correlate(audit, "cross_model_correlation", by, ...betweenModels(audit, one, other));
    });
    estimates.push(...audit.intervals.finish(statistics).flat());
  }
  const valuesWhere = (keep: (pair: (typeof pairs)[number]) => boolean): Float64Array =>
    Float64Array.from(estimates.flatMap(({value}, index) => (value !== null && keep(pairs[index]) ? value : [])));
  const summary = (statistic: string, values: Float64Array, q: number): Estimate =>
    estimate("cross_model_summary", {statistic}, quantile(values, q), values.length);
  const across = valuesWhere(({one, other}) => !!one.family && !!other.family && one.family !== other.family);
  const range =
    across.length > 0 ? [summary("cross_family_min", across, 0), summary("cross_family_max", across, 1)] : [];
  const all = valuesWhere(() => true);
  return [...estimates, summary("median", all, 0.5), ...range];
}
