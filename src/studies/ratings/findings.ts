import {select} from "../../study/estimate.js";
import type {Figure} from "../../study/figure.js";
import {
  aboveZero,
  clarity,
  hasInterval,
  highest,
  howMany,
  lowest,
  ranked,
  type Sentence,
  say,
  sentences,
  sideOf,
  span,
} from "../../study/sentence.js";
import type {RatingsSettings} from "./settings.js";

/** Each finding must stay true on anyone's data. */
export type Finding = Figure<RatingsSettings>["finding"];

export const calibration: Finding = (drawn, _, {focal_label}) => {
  const [raw, affine] = ["raw", "affine"].map((calibration) => ranked(select(drawn, {question: "focal", calibration})));
  const judged = affine.filter(hasInterval);
  const better = judged.filter(({hi}) => (hi ?? 1) < 1);
  return sentences(
    say`Taken as given, the ${focal_label} score misses people's mean rating with ${span(raw)} times the error of a constant guess.`,
    say`Once a line is fitted to the scores, that becomes ${span(affine)}.`,
    judged.length > 0 &&
      say`The fitted score then beats the guess, by more than chance would explain, for ${howMany(better.length, judged.length, "model")}.`,
  );
};

export const oneReader: Finding = (drawn, _, {focal_label}) =>
  sentences(
    say`People disagree too: one person's ${focal_label} rating misses the other readers' mean
      by a squared error of ${span(select(drawn, {measure: "one_reader_mse", question: "focal"}))}.`,
    say`A constant guess misses the mean of all readers by ${span(select(drawn, {part: "constant_mse"}))},
      and the luck of who read each item accounts for ${span(select(drawn, {part: "noise"}))}.`,
  );

export const reconstruction: Finding = (drawn, _, {base_label, focal_label}) => {
  const of = (measure: string): Sentence => span(select(drawn, {measure, predictor: "selected"}));
  return sentences(
    say`A model's ${base_label} score predicts ${of("reconstruction_r2")} of the variation in its own ${focal_label} score (R²).`,
    say`With the best predictor, a guess at the ${focal_label} score is typically off by ${of("reconstruction_rmse")} points on the scale.`,
  );
};

export const persistence: Finding = (drawn, _, {base_label, focal_label}) => {
  const [across, retest] = ["residual_correlation", "retest_correlation"].map((measure) =>
    ranked(select(drawn, {measure})),
  );
  const residual = `The part of the ${focal_label} score that the ${base_label} score does not predict`;
  return sentences(
    say`${residual} correlates at ${span(across)} between two ways of asking.`,
    clarity(across, "comparison", ["agreement", "disagreement"]),
    say`When the very same prompt is asked again, ${across.length > 0 ? "it" : residual.replace("The", "the")} correlates at ${span(retest)}.`,
  );
};

export const formats: Finding = (drawn, all, {base_label, focal_label}) => {
  const moves = select(drawn, {measure: "format_r2_difference"});
  return sentences(
    say`Putting the questions another way changes ${span(select(all, {measure: "answers_changed", question: "focal"}))} of a model's ${focal_label} scores.`,
    say`The share of their variation that the ${base_label} score predicts moves by ${span(moves)}.`,
    clarity(moves, "comparison"),
  );
};

export const models: Finding = (drawn, _, {base_label, focal_label}) => {
  return sentences(
    say`Once their ${base_label} scores are allowed for, two models' ${focal_label} scores correlate at ${span(drawn)}.`,
    clarity(drawn, "pair", ["agreement", "disagreement"]),
  );
};

export const gain: Finding = (drawn, _, {focal_label}) => {
  const fixed = ranked(select(drawn, {rule: "fixed"}));
  const helped = fixed.filter(aboveZero);
  const note = fixed.find(({note}) => note)?.note;
  const caution = note !== undefined && say`Take care: ${note}.`;
  const helps = `a model for a ${focal_label} score helps to predict people's own ${focal_label} ratings`;
  if (helped.length === 0) {
    const verdict = fixed.some(hasInterval)
      ? `These data do not show that asking ${helps}.`
      : `It is not tested here whether asking ${helps}.`;
    return sentences(
      [verdict],
      say`With straight-line predictors, the gain, which is the fall in their error, is ${span(fixed)}.`,
      caution,
    );
  }
  const which =
    helped.length === 1 && fixed.length > 1
      ? `${helped[0].by.model} alone`
      : howMany(helped.length, fixed.length, "model");
  const others = fixed.filter((one) => !aboveZero(one));
  const rest = others.length > 0 ? say`, against at most ${highest(others)} for the other models` : [];
  return sentences(
    say`Asking ${helps} for ${which}.`,
    say`With straight-line predictors, the gain, which is the fall in their error, is ${span(helped)}${rest}.`,
    caution,
  );
};

export const companions: Finding = (drawn, _, {base_label, focal_label}) => {
  const [companion, reverse] = ["companion", "reverse"].map((variant) => span(select(drawn, {variant, rule: "fixed"})));
  return sentences(
    say`When the prediction may not use a person's own ${base_label} rating,
      the ${focal_label} score gives straight-line predictors a gain of ${companion}.`,
    say`With the two questions swapped, the ${base_label} score gives them a gain of ${reverse}.`,
  );
};

export const sensitivity: Finding = (drawn, all) => {
  const fixed = ranked(select(drawn, {rule: "fixed"}));
  const main = select(all, {measure: "gain", variant: "main", rule: "fixed"});
  const judged = fixed.filter(hasInterval);
  const changed = judged.filter((one) =>
    main.some((own) => own.by.model === one.by.model && sideOf(own) !== sideOf(one)),
  );
  return sentences(
    judged.length > 0 &&
      say`Other samples, weights and splits change the conclusion about a model in ${howMany(changed.length, judged.length, "check")}.`,
    say`Across the checks, the gain of straight-line predictors is ${span(fixed)}.`,
  );
};

export const screening: Finding = (drawn, _, {base_label, focal_label, budget}) => {
  const [base, focal] = ["base", "focal"].map((question) => select(drawn, {measure: "screening_lift", question}));
  const rated =
    (lowest(focal).value ?? 0) > 0
      ? "do get higher ratings from people"
      : "do not always get higher ratings from people";
  return sentences(
    say`The ${100 * budget}% of items with the highest ${focal_label} score ${rated}: they differ from the average item by ${span(focal)} points.`,
    say`Choosing by the ${base_label} score gives ${span(base)} points.`,
  );
};
