import type {Replicates, Totalled} from "../../../stats/bootstrap.js";
import {crossValidate} from "../../../stats/cross-validation.js";
import {design, intercept} from "../../../stats/design.js";
import {byValue} from "../../../stats/factor.js";
import {centre, meanBy, multiply, ratio, squaredErrors, subtract, sum, tabulate} from "../../../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../../../study/estimate.js";
import type {Scale} from "../scale.js";
import {type Audit, type Sample, type Scores, scoresAt} from "./audit.js";
import {columnRange, family, TOO_FEW_GROUPS} from "./candidates.js";
import {compareFits, type FitComparison} from "./fit-comparison.js";
import {POSITIVE, type Replicated, saved} from "./intervals.js";

const R2 = saved(1);

/** A model's scores on a sample's items, and what is left of the focal score once the base score is known. */
export interface Reconstruction extends Scores {
  chosen: string[];
  squaredErrors: Record<"constant" | "affine" | "selected", Float64Array>;
  /** Of the constant and the affine fit. */
  comparison: FitComparison;
  /** F less its selected held-out prediction. */
  heldOutResidual: Float64Array;
  /** F less the mean of F in the same category of B, in sample. */
  categoryResidual: Float64Array;
}

/** Predicts the focal score from the base score, holding out whole groups. */
export function reconstruct(scores: Scores, sample: Sample, scale: Scale): Reconstruction {
  const {base, focal} = scoresAt(scores, sample.rows);
  const predictors = design(byValue(base), scale.knots + 1, (row) => {
    const z = scale.z(base[row]);
    return [z, z * z, ...scale.ramps(base[row])];
  });
  const [constant, linear] = [family("constant", []), family("linear", [0])];
  const levels = family("levels", columnRange(2, scale.knots - 1), [100, 10, 1, 0.1]);
  const [ofConstant, ofAffine, ofSelected] = crossValidate(
    {controls: intercept(base.length), predictors, outcome: focal, weights: sample.ones, bounds: scale.bounds},
    sample.splits(),
    [constant, linear, [...constant, ...linear, ...family("quadratic", [0, 1]), ...levels]],
  );
  const categories = Int32Array.from(base, (score) => scale.category(score));
  const categoryMeans = meanBy(categories, scale.knots, focal);
  return {
    base,
    focal,
    chosen: ofSelected.chosen,
    squaredErrors: {
      constant: squaredErrors(ofConstant.predictions, focal),
      affine: squaredErrors(ofAffine.predictions, focal),
      selected: squaredErrors(ofSelected.predictions, focal),
    },
    comparison: compareFits([ofConstant.predictions, ofAffine.predictions], focal, sample.ones, sample.splits()),
    heldOutResidual: subtract(focal, ofSelected.predictions),
    categoryResidual: tabulate(focal.length, (row) => focal[row] - categoryMeans[categories[row]]),
  };
}

/** `prefix` goes before each measure's name. Also gives the selected R² by replicate, for paired differences. */
export function summariseReconstruction(
  {intervals}: Audit,
  fit: Reconstruction,
  sample: Sample,
  by: Keys,
  prefix = "",
): Totalled<{estimates: Estimate[]; r2: Replicates}> {
  const {constant, affine, selected} = fit.squaredErrors;
  const [{clustering}, n] = [sample, sample.rows.length];
  const spread = centre(fit.focal);
  const withinShare = ratio(sum(multiply(fit.categoryResidual, fit.categoryResidual)), sum(multiply(spread, spread)));
  return {
    clustering,
    columns: [sample.ones, constant, selected, affine],
    finish: ([count, ofConstant, ...errors]) => {
      const r2 = errors.map((error) => tabulate(count.length, (r) => 1 - ratio(error[r], ofConstant[r])));
      const linear = {...fit.comparison, replicates: r2[1]};
      const reason = TOO_FEW_GROUPS;
      const estimates = ["selected", "affine"].flatMap((predictor, index) => {
        const rmse = tabulate(count.length, (r) => Math.sqrt(errors[index][r] / count[r]));
        const extras = {reason, detail: predictor === "selected" ? {chosen: fit.chosen} : undefined};
        const of = (measure: string, statistic: Replicated): Estimate =>
          intervals.estimate(prefix + measure, {...by, predictor}, statistic, extras);
        return [
          of("reconstruction_r2", {replicates: r2[index], clustering, form: R2, linear}),
          of("reconstruction_rmse", {replicates: rmse, clustering, form: POSITIVE}),
        ];
      });
      const constantRmse = Math.sqrt(ofConstant[0] / n);
      estimates.push(
        estimate(`${prefix}reconstruction_rmse`, {...by, predictor: "constant"}, constantRmse, n, {reason}),
        estimate(`${prefix}within_share`, by, withinShare, n, {reason: "the focal score is constant"}),
      );
      return {estimates, r2: r2[0]};
    },
  };
}
