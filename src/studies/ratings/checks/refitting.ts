import {rowDraws} from "../../../stats/bootstrap.js";
import {quantile} from "../../../stats/interval.js";
import {gather, gatherCodes, indicesWhere, multiply, sum} from "../../../stats/vectors.js";
import {addressOf, type Estimate, estimate, select} from "../../../study/estimate.js";
import {groupBy} from "../../../study/group.js";
import type {Audit, Model, RecordSample} from "../analysis/audit.js";
import {fitRules, type GainData, gainColumns, gainOf, RULES} from "../analysis/gain-fit.js";
import {canPurge, gainData, sampleFor} from "../analysis/increment.js";

/** The main gain again, with all of its selection and fitting, under other folds or in a resample. */

function gainsOn(
  audit: Audit,
  {name, scores}: Model,
  measure: string,
  sample: RecordSample,
  data: GainData,
): Estimate[] {
  const original = sampleFor(audit, [scores]);
  return fitRules(data, sample.splits(canPurge(original)), audit.scale).map((fit, rule) => {
    const [gain] = gainOf(gainColumns(fit).map((column) => Float64Array.of(sum(column))));
    return estimate(measure, {model: name, variant: "main", rule: RULES[rule]}, gain, original.rows.length);
  });
}

/** Models that share a sample share the work of splitting it. */
const bySample = (audit: Audit): Map<RecordSample, Model[]> =>
  groupBy(audit.models, ({scores}) => sampleFor(audit, [scores]));

export function gainsUnderSeed(audit: Audit, seed: number): Estimate[] {
  const folds = audit.foldsFor(seed);
  return [...bySample(audit)].flatMap(([{rows}, models]) => {
    const sample = audit.recordsAt(rows, () => folds);
    return models.flatMap((model) => gainsOn(audit, model, "seed_gain", sample, gainData(audit, model.scores, sample)));
  });
}

/**
 * Draws become weights on the original people and groups: relabelled copies would land on both sides of a split.
 * Records that are not drawn leave the sample, so that they purge nobody.
 */
export function gainsInResamples(audit: Audit, replicates: readonly number[]): Estimate[] {
  return [...bySample(audit)].flatMap(([original, models]) => {
    const {weights} = gainData(audit, models[0].scores, original);
    return replicates.flatMap((replicate) => {
      const draws = rowDraws(original.clustering, audit.resampling.seed, replicate);
      const drawn = indicesWhere(draws.length, (row) => draws[row] > 0);
      const sample = audit.recordsAt(gatherCodes(original.rows, drawn));
      const weighted = {weights: gather(multiply(weights, draws), drawn)};
      return models.flatMap((model) =>
        gainsOn(audit, model, "refit_gain", sample, {...gainData(audit, model.scores, sample), ...weighted}),
      );
    });
  });
}

/** Turns the repeats of each `measure` into their median and two quantiles, and passes other estimates on. */
export function spreadOf(results: Estimate[], measure: string, tail: number): Estimate[] {
  const repeats = groupBy(select(results, {measure}), addressOf);
  const spreads = [...repeats.values()].map((own) => {
    const values = Float64Array.from(own.flatMap(({value}) => value ?? []));
    const [lo, value, hi] = [tail, 0.5, 1 - tail].map((q) => quantile(values, q));
    const extras = {detail: {repeats: own.length, undefined_in: own.length - values.length}, reason: own[0].reason};
    return estimate(measure, own[0].by, {value, lo, hi}, own[0].n, extras);
  });
  return [...results.filter((one) => one.measure !== measure), ...spreads];
}
