import type {Measure} from "../../study/estimate.js";
import type {Terms} from "../../study/study.js";
import type {RatingsSettings} from "./settings.js";

const ofItems = {unit: "number", digits: 3, counts: "items"} as const;
const byGroups = {...ofItems, resamples: "groups"} as const;
const share = {...ofItems, unit: "fraction", digits: 1} as const;
const correlation = {...byGroups, digits: 2} as const;
const gain = {
  unit: "percent",
  digits: 2,
  signed: true,
  counts: "records",
  resamples: "participants and groups",
} as const;

/** Measured once on each model's own items, and again in each format on the items that all its formats share. */
const perFormat: Record<string, Measure> = {
  reconstruction_r2: {
    ...share,
    resamples: "groups",
    label: "Reconstruction R²",
    formula: "1 − Σ(F − F̂)² / Σ(F − F̂₀)², with F̂ the held-out prediction of F from B and F̂₀ the training mean",
  },
  reconstruction_rmse: {...byGroups, label: "Reconstruction RMSE", formula: "√ mean (F − F̂)², in scale points"},
  within_share: {
    ...share,
    label: "Within-category share",
    formula: "Σe² / Σ(F − mean F)², with e = F less its mean among items in the same category of B",
  },
  gain: {
    ...gain,
    label: "Gain",
    formula: "100 (R₀ − R₁) / R₀, with R₀ the held-out risk without the added score and R₁ the risk with it",
  },
  risk: {
    ...ofItems,
    counts: "records",
    label: "Held-out risk",
    formula: "Σ w (f − f̂)² / Σ w over the pooled outer predictions",
  },
};

const power = {digits: 1, counts: "simulations"};

const ofChecks: Record<string, Measure> = {
  seed_gain: {
    ...gain,
    label: "Gain under other fold seeds",
    formula: "the median gain over other assignments of groups to folds",
    interval: "range over seeds",
  },
  refit_gain: {
    ...gain,
    label: "Gain with refitting",
    formula: "the median gain over resamples in which all selection and fitting is repeated",
    interval: "middle 95% of refits",
  },
  simultaneous_gain: {
    ...gain,
    label: "Gain, simultaneous interval",
    formula: "the fixed gain, with its interval at the level 0.95^(1/m) for m models (Šidák's rule)",
  },
  gain_bound: {...gain, label: "Upper bound on the gain", formula: "the upper end of the fixed gain's 90% interval"},
  power: {
    ...power,
    unit: "fraction",
    label: "Detection rate",
    formula: "the share of simulations with a planted signal in which the fixed gain's interval is above zero",
  },
  detectable_gain: {
    ...power,
    unit: "percent",
    label: "Detectable gain",
    formula: "the mean realised gain at which the detection rate reaches 80%, by linear interpolation",
  },
};

export const measures: Record<string, Measure> = {
  ...perFormat,
  ...Object.fromEntries(
    Object.entries(perFormat).map(([name, measure]) => [
      `format_${name}`,
      {...measure, label: `${measure.label} by format`, formula: `${measure.formula}; on the items in all formats`},
    ]),
  ),
  format_r2_difference: {
    ...perFormat.reconstruction_r2,
    unit: "points",
    signed: true,
    label: "Change in R²",
    formula: "the selected R² in this format less that in the reference format, in percentage points",
  },
  format_gain_difference: {
    ...gain,
    label: "Change in gain",
    formula: "the gain in this format less that in the reference format, in percentage points",
  },
  residual_correlation: {
    ...correlation,
    label: "Residual correlation",
    formula: "Pearson's r between the residuals of F in this format and in the reference format",
  },
  retest_correlation: {
    ...correlation,
    label: "Test–retest correlation",
    formula: "Pearson's r between the residuals of F in a model's first and second answers to the same prompt",
  },
  answers_changed: {
    ...share,
    label: "Answers changed",
    formula: "the share of items scored otherwise than in the reference format",
  },
  retest_changed: {
    ...share,
    label: "Answers changed on retest",
    formula: "the share of items scored otherwise the second time",
  },
  cross_model_correlation: {
    ...correlation,
    label: "Correlation between models",
    formula: "Pearson's r between two models' residuals of F, each after least squares on both models' B",
  },
  cross_model_summary: {
    ...ofItems,
    digits: 2,
    counts: "pairs of models",
    label: "Correlation over pairs",
    formula: "the median over defined pairs, and the range over pairs from different families",
  },
  calibration_mse: {
    ...ofItems,
    label: "Mean squared error",
    formula: "mean (ŷ − y)² over held-out items, with y an item's mean human focal rating",
  },
  calibration_ratio: {
    ...byGroups,
    digits: 2,
    label: "Error relative to a constant",
    formula: "the score's mean squared error over that of the training mean of y",
  },
  calibration_difference: {
    ...byGroups,
    signed: true,
    label: "Focal less base error",
    formula: "the focal score's mean squared error less the base score's",
  },
  removed_by_affine: {
    ...share,
    label: "Removed by affine calibration",
    formula: "(raw − affine) / raw, for the error of F",
  },
  matched_by_constant: {
    ...share,
    label: "Matched by a constant",
    formula: "(raw − constant) / (raw − affine), for the error of F",
  },
  one_reader_mse: {
    ...ofItems,
    label: "One reader's error",
    formula:
      "the squared error of one reader's raw rating against the other readers' mean f, averaged over readers, then items",
  },
  noise_diagnostic: {
    ...byGroups,
    label: "Noise diagnostic",
    formula: "corrected = the constant's mean squared error − noise, with noise the mean over items of s² / n",
  },
  screening_lift: {
    ...byGroups,
    signed: true,
    label: "Screening lift",
    formula: "the mean y of the items with the highest raw score, less the mean y of all, in scale points",
  },
  screening_difference: {
    ...byGroups,
    signed: true,
    label: "Base less focal lift",
    formula: "the base score's lift less the focal score's",
  },
  ...ofChecks,
};

export function terms({base_label, focal_label}: RatingsSettings): Terms {
  const named = (role: string, label: string): string =>
    label === role.toLowerCase() ? `${role} score` : `${role} score (${label})`;
  return {
    question: {base: named("Base", base_label), focal: named("Focal", focal_label)},
    calibration: {raw: "As given", offset: "Offset removed", affine: "Line fitted", constant: "Constant"},
    predictor: {selected: "Best predictor", affine: "Straight line", constant: "Constant"},
    predictors: {baseline: "Baseline", extended: "Extended"},
    rule: {fixed: "Straight-line predictors", selected: "Best of many predictors"},
    asked: {again: "asked again"},
    kind: {category: "Category residual", held_out: "Held-out residual", partial: "Partial residual"},
    variant: {
      main: "Main",
      companion: "Without the person's own base rating",
      reverse: "Questions swapped",
      largest_wave: "Largest wave only",
      record_weights: "Records weigh equally",
      no_purge: "Held-out raters kept in training",
      unflagged: "Unflagged participants",
    },
    part: {constant_mse: "Constant's error", noise: "Sampling noise", corrected: "Error beyond noise"},
    statistic: {
      median: "Median",
      cross_family_min: "Lowest across families",
      cross_family_max: "Highest across families",
    },
    intervals: {jackknife: "Jackknife", percentile: "Percentile bootstrap"},
    weighting: {participants: "Participants equally", records: "Records equally"},
  };
}
