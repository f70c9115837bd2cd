import {type Estimate, select} from "../../study/estimate.js";
import {
  aboveZero,
  belowZero,
  hasInterval,
  howMany,
  intervalClause,
  ranked,
  type Sentence,
  say,
  span,
} from "../../study/sentence.js";
import type {RatingsSettings} from "./settings.js";

/** Each finding is one sentence that must stay true on anyone's data. */
type Finding = (drawn: Estimate[], all: readonly Estimate[], settings: RatingsSettings) => Sentence;

export const calibration: Finding = (drawn, _, {focal_label}) => {
  const [raw, affine] = ["raw", "affine"].map((calibration) => span(select(drawn, {question: "focal", calibration})));
  return say`As a guess at people's mean rating, the raw ${focal_label} score has ${raw} times the error of a constant, and ${affine} times once calibrated.`;
};

export const oneReader: Finding = (drawn, all, {base_label, focal_label}) => {
  const [base, focal] = ["base", "focal"].map((question) => span(select(all, {measure: "one_reader_mse", question})));
  const [constant, noise] = ["constant_mse", "noise"].map((part) => span(select(drawn, {part})));
  return say`One reader misses the others' mean by a squared error of ${focal} with their ${focal_label} rating and ${base} with their ${base_label} rating; a constant misses the mean of all by ${constant}, against ${noise} expected from sampling readers alone.`;
};

export const reconstruction: Finding = (drawn, _, {base_label, focal_label}) => {
  const of = (measure: string): Sentence => span(select(drawn, {measure, predictor: "selected"}));
  return say`The ${base_label} score reconstructs the ${focal_label} score of held-out items with an R² of ${of("reconstruction_r2")}, leaving errors of ${of("reconstruction_rmse")} scale points.`;
};

export const persistence: Finding = (drawn) => {
  const [across, retest] = ["residual_correlation", "retest_correlation"].map((measure) =>
    ranked(select(drawn, {measure, kind: "category"})),
  );
  const again = say`at ${span(retest)} when the same prompt is asked again`;
  if (across.length === 0) return say`What the base score leaves unexplained correlates ${again}.`;
  const ceiling = retest.length > 0 ? say`, and ${again}` : [];
  return say`What the base score leaves unexplained correlates at ${span(across)} between formats${ceiling}${retest.length > 0 ? "" : intervalClause(across, "comparison")}.`;
};

export const formats: Finding = (drawn, all, {focal_label}) => {
  const changed = span(select(all, {measure: "answers_changed", question: "focal"}));
  const moves = select(drawn, {measure: "format_r2_difference"});
  return say`Another format changes ${changed} of ${focal_label} answers and moves R² by ${span(moves)}${intervalClause(moves, "comparison")}.`;
};

export const models: Finding = (drawn, all) => {
  if (ranked(drawn).length === 1) return say`The two models' residuals correlate at ${span(drawn)}.`;
  const [median, least, most] = select(all, {measure: "cross_model_summary"});
  const families = least ? say`, and at ${span([least, most])} between models of different families` : [];
  return say`Over ${median.n} pairs of models, residuals correlate at a median of ${median}${families}.`;
};

export const gain: Finding = (drawn, _, {focal_label}) => {
  const fixed = ranked(select(drawn, {rule: "fixed"}));
  const helped = fixed.filter(aboveZero);
  const caution = fixed.find(({note}) => note)?.note;
  const rule = `fixed rule${caution ? `; ${caution}` : ""}`;
  if (helped.length === 0) {
    return say`Adding the ${focal_label} score gives a gain of ${span(fixed)} in predicting people's ratings (${rule})${intervalClause(fixed, "model")}.`;
  }
  const which =
    helped.length === 1 && fixed.length > 1
      ? `${helped[0].by.model} alone`
      : howMany(helped.length, fixed.length, "model");
  const others = fixed.filter((one) => !aboveZero(one));
  const rest = others.length > 0 ? say`, against ${span(others)} for the rest` : [];
  return say`Adding the ${focal_label} score improves the prediction of people's ratings, with an interval above zero, for ${which}: a gain of ${span(helped)}${rest} (${rule}).`;
};

export const companions: Finding = (drawn, _, {base_label}) => {
  const [companion, reverse] = ["companion", "reverse"].map((variant) => span(select(drawn, {variant, rule: "fixed"})));
  return say`The fixed gain is ${companion} without the person's own ${base_label} rating as a control, and ${reverse} with the two questions swapped.`;
};

export const sensitivity: Finding = (drawn, all) => {
  const fixed = ranked(select(drawn, {rule: "fixed"}));
  const main = select(all, {measure: "gain", variant: "main", rule: "fixed"});
  const verdict = (one: Estimate): number => Number(aboveZero(one)) - Number(belowZero(one));
  const judged = fixed.filter(hasInterval);
  const changed = judged.filter((one) =>
    main.some((own) => own.by.model === one.by.model && verdict(own) !== verdict(one)),
  );
  const clause =
    judged.length > 0
      ? `; its interval stands differently to zero than the main one in ${howMany(changed.length, judged.length, "check")}`
      : "";
  return say`Under other samples, weights and splits the fixed gain is ${span(fixed)}${clause}.`;
};

export const screening: Finding = (drawn, _, {base_label, focal_label, budget}) => {
  const [base, focal] = ["base", "focal"].map((question) => span(select(drawn, {measure: "screening_lift", question})));
  return say`People's mean rating of the top ${100 * budget}% of items differs from that of all items by ${focal} points when ranked by the ${focal_label} score, and by ${base} when ranked by the ${base_label} score.`;
};
