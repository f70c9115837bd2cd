import type {Replicates, Totalled} from "../../../stats/bootstrap.js";
import {crossValidate} from "../../../stats/cross-validation.js";
import {design, intercept} from "../../../stats/design.js";
import {byValue} from "../../../stats/factor.js";
import {percentileInterval} from "../../../stats/interval.js";
import {lifts} from "../../../stats/lift.js";
import {widened} from "../../../stats/small-samples.js";
import {clamp, gather, mean, meanBy, ratio, squaredErrors, subtract, tabulate} from "../../../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../../../study/estimate.js";
import {groupBy} from "../../../study/group.js";
import {QUESTIONS} from "../tables.js";
import type {Audit, Model, Sample} from "./audit.js";
import {family, TOO_FEW_GROUPS} from "./candidates.js";
import {compareFits} from "./fit-comparison.js";
import {betweenFits, forLongTails, LEFT, POSITIVE, type Replicated} from "./intervals.js";
import {sharedByRaters, type VariancePart} from "./raters.js";

const CALIBRATIONS = ["raw", "offset", "affine"] as const;
const extras = {reason: TOO_FEW_GROUPS};

/** For each row, the mean of `values` over the training rows of its outer fold. */
function trainingMeans(sample: Sample, values: Float64Array): Float64Array {
  const means = new Float64Array(values.length);
  for (const {train, test} of sample.splits()) {
    const average = mean(gather(values, train));
    for (const row of test) means[row] = average;
  }
  return means;
}

/** Held-out predictions of `target` from one score, in the order of CALIBRATIONS. */
function calibrated({scale}: Audit, sample: Sample, score: Float64Array, target: Float64Array): Float64Array[] {
  const offsets = trainingMeans(sample, subtract(target, score));
  const predictors = design(byValue(score), 1, (row) => [scale.z(score[row])]);
  const [affine] = crossValidate(
    {controls: intercept(score.length), predictors, outcome: target, weights: sample.ones, bounds: scale.bounds},
    sample.splits(),
    [family("affine", [0])],
  );
  return [
    score,
    tabulate(score.length, (row) => clamp(score[row] + offsets[row], ...scale.bounds)),
    affine.predictions,
  ];
}

/** How well each score predicts an item's mean human focal rating, as given and once calibrated. */
export function calibration(audit: Audit, model: Model): Totalled<Estimate[]> {
  const sample = audit.ratedItems(model);
  const n = sample.rows.length;
  const target = gather(audit.meanRating, sample.rows);
  const predictions = QUESTIONS.map((question) =>
    calibrated(audit, sample, gather(model.scores[question], sample.rows), target),
  );
  const ofConstant = trainingMeans(sample, target);
  const comparisons = predictions.map(([, , affine]) =>
    compareFits([ofConstant, affine], target, sample.ones, sample.splits()),
  );
  // More lenient raters would move every target alike, and only a raw score does not follow them.
  const leniency = sharedByRaters(audit, sample, audit.records.focal);
  const biases = predictions.map(([raw]) => mean(raw) - mean(target));
  const throughLeniency = (factor: number): VariancePart => ({...leniency, variance: factor * leniency.variance});
  const by = {model: model.name};
  const [{intervals}, {clustering}] = [audit, sample];
  return {
    clustering,
    columns: [sample.ones, ...[ofConstant, ...predictions.flat()].map((p) => squaredErrors(p, target))],
    finish: ([count, constant, ...errors]) => {
      const errorsOf = {base: errors.slice(0, 3), focal: errors.slice(3)};
      const [raw, , affine] = errorsOf.focal.map((totals) => totals[0] / n);
      const byCalibration = CALIBRATIONS.flatMap((calibration, index) => {
        const [base, focal] = QUESTIONS.map((question) => errorsOf[question][index]);
        const difference = tabulate(count.length, (r) => (focal[r] - base[r]) / count[r]);
        const byQuestion = QUESTIONS.flatMap((question, at) => {
          const error = errorsOf[question][index];
          const keys = {...by, question, calibration};
          const replicates = tabulate(count.length, (r) => ratio(error[r], constant[r]));
          const kinds: Record<typeof calibration, Partial<Replicated>> = {
            raw: {
              form: POSITIVE,
              ofRaters: throughLeniency((4 * biases[at] ** 2 + 2 * leniency.variance) / (error[0] / n) ** 2),
            },
            offset: {form: POSITIVE},
            affine: {form: LEFT, linear: {...comparisons[at], replicates}},
          };
          return [
            estimate("calibration_mse", keys, error[0] / n, n, extras),
            intervals.estimate("calibration_ratio", keys, {replicates, clustering, ...kinds[calibration]}, extras),
          ];
        });
        const ofRaters = calibration === "raw" ? throughLeniency(4 * (biases[1] - biases[0]) ** 2) : undefined;
        const gap = {replicates: difference, clustering, form: betweenFits(constant[0] / n), ofRaters};
        return [...byQuestion, intervals.estimate("calibration_difference", {...by, calibration}, gap, extras)];
      });
      return [
        ...byCalibration,
        estimate("calibration_mse", {...by, calibration: "constant"}, constant[0] / n, n, extras),
        estimate("removed_by_affine", by, ratio(raw - affine, raw), n),
        estimate("matched_by_constant", by, ratio(raw - constant[0] / n, raw - affine), n),
      ];
    },
  };
}

/** What one human reader achieves, and how much of the constant's error is sampling noise in the target. */
export function humanReference(audit: Audit): Totalled<Estimate[]> {
  const {records, readers, meanRating} = audit;
  const sample = audit.items((item) => readers[item] > 1);
  const n = sample.rows.length;
  const perRecord = (term: (record: number, readers: number, mean: number) => number): Float64Array =>
    tabulate(records.item.length, (at) => term(at, readers[records.item[at]], meanRating[records.item[at]]));
  const itemMeans = (terms: Float64Array): Float64Array =>
    gather(meanBy(records.item, readers.length, terms), sample.rows);
  const oneReader = QUESTIONS.map((question) => {
    const errors = perRecord(
      (at, k, average) => (records[question][at] - (k * average - records.focal[at]) / (k - 1)) ** 2,
    );
    return estimate("one_reader_mse", {question}, mean(itemMeans(errors)), n);
  });
  const noise = perRecord((at, k, average) => (records.focal[at] - average) ** 2 / (k - 1));
  const {variance, degrees} = sharedByRaters(audit, sample, noise);
  // The noise includes the spread of the raters' leniency, which is known no better than any normal sample's variance.
  const leniency = sharedByRaters(audit, sample, records.focal).variance;
  const ofRaters = {variance: variance + (2 * leniency ** 2) / degrees, degrees: forLongTails(degrees)};
  const target = gather(meanRating, sample.rows);
  return {
    clustering: sample.clustering,
    columns: [sample.ones, squaredErrors(trainingMeans(sample, target), target), itemMeans(noise)],
    finish: ([count, error, noise]) => {
      const replicates = tabulate(count.length, (r) => (error[r] - noise[r]) / count[r]);
      const corrected = {replicates, clustering: sample.clustering, ofRaters};
      return [
        ...oneReader,
        estimate("noise_diagnostic", {part: "constant_mse"}, error[0] / n, n, extras),
        estimate("noise_diagnostic", {part: "noise"}, noise[0] / n, n),
        audit.intervals.estimate("noise_diagnostic", {part: "corrected"}, corrected, extras),
      ];
    },
  };
}

/** How much higher people rate the items that each score ranks highest. A cut is not smooth enough for the jackknife. */
export function screening(audit: Audit): Estimate[] {
  const results = new Map<Model, Estimate[]>();
  for (const [{rows, clustering}, models] of groupBy(audit.models, (model) => audit.ratedItems(model))) {
    const scores = models.flatMap((model) => QUESTIONS.map((question) => gather(model.scores[question], rows)));
    const target = gather(audit.meanRating, rows);
    const all = lifts(scores, target, clustering.clusters, audit.settings.budget, audit.resampling);
    const resampled = (measure: string, by: Keys, replicates: Replicates): Estimate => {
      const percentile = percentileInterval(replicates);
      const interval = audit.intervals.isJackknife ? widened(percentile, clustering.clusters.count) : percentile;
      return estimate(measure, by, interval, rows.length);
    };
    models.forEach((model, index) => {
      const [base, focal] = all.slice(2 * index);
      const by = {model: model.name};
      results.set(model, [
        resampled("screening_lift", {...by, question: "base"}, base),
        resampled("screening_lift", {...by, question: "focal"}, focal),
        resampled("screening_difference", by, subtract(base, focal)),
      ]);
    });
  }
  return audit.models.flatMap((model) => results.get(model) ?? []);
}
