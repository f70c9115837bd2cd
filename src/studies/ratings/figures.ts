import type {Figure} from "../../study/figure.js";
import * as findings from "./findings.js";
import type {RatingsSettings} from "./settings.js";

export const NEEDS_PEOPLE = "This needs human ratings of the items that the models scored, and these data have none.";
export const GAIN_AXIS = "Gain: fall in held-out error";

export const figures: Record<string, Figure<RatingsSettings>> = {
  calibration: {
    prominence: "summary",
    title: "Error against people's mean rating, relative to a constant",
    stages: ["calibration"],
    shows: {measure: "calibration_ratio"},
    alsoLists: {measure: ["calibration_mse", "calibration_difference", "removed_by_affine", "matched_by_constant"]},
    chart: {
      kind: "intervals",
      rows: "model",
      series: "question",
      panels: "calibration",
      reference: 1,
      axis: "Error ÷ a constant's error",
    },
    finding: findings.calibration,
    caption: "Left of the rule, a score predicts better than always guessing the average.",
    method:
      "The target is an item's mean human focal rating. Each score predicts it as " +
      "given (raw), after adding the mean gap (offset), or through a fitted line (affine). " +
      "Offsets, lines and the constant are learnt on the other folds' groups.",
    caveat:
      "Which score does best as given depends on whether a model rates high or low in " +
      "general. The order can reverse once that offset is removed.",
    whenAbsent: NEEDS_PEOPLE,
  },
  readers: {
    title: "What one reader achieves, and how noisy the target is",
    stages: ["calibration"],
    shows: {measure: ["one_reader_mse", "noise_diagnostic"]},
    chart: {
      kind: "intervals",
      rows: ["question", "part"],
      panels: "measure",
      independent: true,
      reference: 0,
      axis: "Mean squared error",
    },
    finding: findings.oneReader,
    caption: "Only items with two or more readers count. Only the error beyond noise has an interval.",
    method:
      "Each reader in turn predicts the mean focal rating of an item's other readers. " +
      "The noise is the variance that a mean of so few readers has by chance; what " +
      "the constant's error has beyond it is all that any predictor could explain.",
    caveat: "The error beyond noise is the difference of two uncertain numbers, so it can come out negative.",
    whenAbsent: "This needs items that two or more people rated, and these data have none.",
  },
  reconstruction: {
    prominence: "summary",
    title: "Predicting a model's focal score from its own base score",
    stages: ["reconstruction"],
    shows: {measure: ["reconstruction_r2", "reconstruction_rmse"], predictor: ["selected", "affine"]},
    alsoLists: {measure: ["within_share", "reconstruction_rmse"]},
    chart: {kind: "intervals", rows: "model", series: "predictor", panels: "measure", independent: true, reference: 0},
    finding: findings.reconstruction,
    caption:
      "The higher the R², the less the second question adds to the first. RMSE is " +
      "the typical error of the prediction, in points on the scale.",
    method:
      "Whole groups are held out in up to ten folds. Within each, five inner folds choose among a constant, a " +
      "line, a parabola and one shrunken value per level; the winner is refitted and predicts the held-out items.",
    caveat:
      "A model that hardly varies its answers can have a low R² and yet a small error, so read " +
      "the two panels together. What is left unpredicted need not mean anything.",
    whenAbsent: "This needs scores from at least three groups of items.",
  },
  persistence: {
    prominence: "summary",
    title: "Does the residual survive another way of asking?",
    stages: ["formats"],
    shows: {measure: ["residual_correlation", "retest_correlation"]},
    alsoLists: {measure: ["answers_changed", "retest_changed"]},
    chart: {
      kind: "intervals",
      rows: ["model", "format"],
      series: "measure",
      panels: "kind",
      reference: 0,
      axis: "Correlation of residuals",
    },
    finding: findings.persistence,
    caption:
      "Each format is compared with the main one. The panels are three ways of working out the residual, which “Method” describes.",
    method:
      "On the items that a model scored in every format, the focal score's residual " +
      "is taken three ways: from its mean at that base score (category), from the held-out " +
      "prediction, and from least squares on both formats' base scores (partial).",
    caveat:
      "A residual that comes back is not noise, but it may still say nothing about people. Where a " +
      "model answered the very same prompt twice, that correlation is the most to expect.",
    whenAbsent: "This needs a model that was asked in two formats, or twice in one, and these data have none.",
  },
  formats: {
    title: "What another format changes",
    stages: ["formats"],
    shows: {measure: ["format_r2_difference", "format_gain_difference"]},
    alsoLists: {
      measure: [
        "answers_changed",
        "format_reconstruction_r2",
        "format_reconstruction_rmse",
        "format_within_share",
        "format_gain",
        "format_risk",
      ],
    },
    chart: {
      kind: "intervals",
      rows: ["model", "format"],
      panels: ["measure", "rule"],
      independent: true,
      reference: 0,
      axis: "Format less reference",
    },
    finding: findings.formats,
    caption: "Each dot is a format's result less that of the main format, on the same items.",
    method:
      "Reconstruction and the main gain are redone in every format, the reference included, on the items that all of a model's formats share.",
    caveat:
      "If formats were collected at different times, a change in the model could pass for an effect of the wording.",
    whenAbsent: "This needs a model that was asked in two formats, and these data have none.",
  },
  models: {
    title: "Do models share the residual?",
    stages: ["models"],
    shows: {measure: "cross_model_correlation"},
    alsoLists: {measure: "cross_model_summary"},
    chart: {kind: "matrix", rows: "other", columns: "model", limit: 1},
    finding: findings.models,
    caption: "Each cell is the correlation between two models' residuals, on the items that both scored.",
    method:
      "Both models' focal scores are fitted by least squares on both models' base scores and their product, and the two residuals are correlated.",
    caveat:
      "Models that share a provider or training data are not independent witnesses, and agreement between models is not agreement with people.",
    whenAbsent: "This needs two or more models.",
  },
  gain: {
    title: "Does a model's second score help to predict what people answer?",
    stages: ["gain"],
    shows: {measure: "gain", variant: "main"},
    alsoLists: {measure: "risk", variant: "main"},
    chart: {kind: "intervals", rows: "model", series: "rule", reference: 0, axis: GAIN_AXIS},
    finding: findings.gain,
    caption:
      "Right of the rule, the model's score on the second (focal) question adds to its " +
      "score on the first (base) question, and to the person's own rating on that one.",
    method:
      "A person's focal rating is predicted from their wave, their own base rating and the model's " +
      "base score, then again with the model's focal score added. Groups are held out, and so " +
      "is everyone who rated them. The straight-line predictors (the paper's fixed rule) are two " +
      "linear ones. For the best of many (its selected rule), inner folds choose among 13 and 25. " +
      "Where their gain is exactly zero, both chose the same predictor.",
    caveat:
      "An interval that spans zero does not show that the score is useless. The gain is a test of the score, " +
      "and no recipe for predicting people, since it uses each person's own first rating. " +
      "With many models, run the check “All models at once” below.",
    whenAbsent: NEEDS_PEOPLE,
  },
  companions: {
    title: "The gain without people's own base rating, and with the questions swapped",
    stages: ["variants"],
    shows: {measure: "gain", variant: ["companion", "reverse"]},
    alsoLists: {measure: "risk", variant: ["companion", "reverse"]},
    chart: {kind: "intervals", rows: "model", series: "rule", panels: "variant", reference: 0, axis: GAIN_AXIS},
    finding: findings.companions,
    caption: "With the questions swapped, the gain is what the base score adds to the focal score.",
    method: "Each changes one thing in the main analysis and repeats all of its fitting and selection.",
    caveat:
      "Each gain is a share of a different predictor's error, so their sizes cannot be " +
      "compared. A real signal need not give a gain with the questions swapped.",
    whenAbsent: NEEDS_PEOPLE,
  },
  sensitivity: {
    title: "The gain under other samples, weights and splits",
    stages: ["gain", "variants"],
    shows: {measure: "gain", variant: ["largest_wave", "record_weights", "no_purge", "unflagged"]},
    alsoLists: {measure: "risk", variant: ["largest_wave", "record_weights", "no_purge", "unflagged"]},
    chart: {kind: "intervals", rows: "model", series: "rule", panels: "variant", reference: 0, axis: GAIN_AXIS},
    finding: findings.sensitivity,
    caption: "Each panel changes one thing in the main analysis.",
    method:
      "The checks keep only the wave with most records, weigh records instead of people equally, let held-out " +
      "raters stay in training, or leave out flagged participants. Each repeats all fitting and selection.",
    caveat: "Among many exploratory intervals, a few will exclude zero by chance.",
    whenAbsent: NEEDS_PEOPLE,
  },
  screening: {
    title: "Using a score to pick the items that people rate highest",
    stages: ["screening"],
    shows: {measure: ["screening_lift", "screening_difference"]},
    chart: {
      kind: "intervals",
      rows: "model",
      series: "question",
      panels: "measure",
      reference: 0,
      axis: "Scale points",
    },
    finding: findings.screening,
    caption:
      "The lift is how far people's mean rating of the chosen items lies above that " +
      "of all items. The second panel compares the two scores' lifts.",
    method:
      "Items are ranked by a raw score and the top share is taken; items tied at the cut share the remaining places. Every resample makes its own cut.",
    caveat: "A score can pick out items well and still add nothing to the base score.",
    whenAbsent: NEEDS_PEOPLE,
  },
};
