import {type Estimate, type Measure, select} from "../../study/estimate.js";
import type {Figure, ScatterChart} from "../../study/figure.js";
import {say, sentences, span} from "../../study/sentence.js";
import {NEEDS_PEOPLE} from "./figures.js";
import type {RatingsSettings} from "./settings.js";

/** Figures that show one model's items, beside the statistics that sum them up. */

const point = (label: string, formula: string): Measure => ({
  label,
  formula,
  unit: "number",
  digits: 2,
  counts: "items",
});

export const scatterMeasures: Record<string, Measure> = {
  score_dot: point("People's mean rating", "the mean human focal rating of the items that lie near this spot"),
  score_line: point(
    "Predicted rating",
    "the rating that one calibration predicts from this score, fitted on all items",
  ),
  focal_dot: point("Focal score", "the mean focal score of the items that lie near this spot"),
  focal_line: point(
    "Predicted focal score",
    "the mean held-out prediction at this base score, or the least-squares line",
  ),
  residual_dot: point(
    "Residual",
    "the mean residual, in the other format or the second answer, of the items near this spot",
  ),
  model_residual_dot: point(
    "The other model's residual",
    "the other model's mean partial residual on the items near this spot",
  ),
};

const DOTS = "A larger dot is more items. Choose one to read them, or another model under Settings.";
const ROUNDED = "Items that lie within a twenty-fourth of the scale of each other share a dot.";

function scatter(measure: string, rest: Omit<ScatterChart, "kind" | "x" | "xMeasure">): ScatterChart {
  return {kind: "scatter", x: "x", xMeasure: measure, countsItems: true, ...rest};
}

const modelOf = ([{by}]: Estimate[]): string => by.model;

export const scatters: Record<string, Figure<RatingsSettings>> = {
  scores_against_people: {
    title: "One model's scores against people's mean rating",
    stages: ["calibration", "points"],
    shows: {measure: ["score_dot", "score_line"]},
    chart: scatter("score_dot", {
      panels: "question",
      lines: "calibration",
      axis: "People's mean focal rating",
      xAxis: "The model's score",
    }),
    finding(drawn, all, {focal_label}) {
      const error = (calibration: string): Estimate[] =>
        select(all, {measure: "calibration_mse", model: modelOf(drawn), question: "focal", calibration});
      return say`The ${focal_label} score of ${modelOf(drawn)} misses people's mean rating
        by a squared error of ${span(error("raw"))} as given, and of ${span(error("affine"))} once a line is fitted.`;
    },
    caption: `The nearer the dots lie to a line, the better that calibration predicts. ${DOTS}`,
    method: `${ROUNDED} The lines drawn are fitted on all the items. The errors come from lines fitted without the item's own group.`,
    caveat: "Where an item has few readers, much of the vertical scatter is the luck of who read it.",
    whenAbsent: NEEDS_PEOPLE,
  },
  focal_against_base: {
    title: "One model's focal score against its base score",
    stages: ["reconstruction", "points"],
    shows: {measure: ["focal_dot", "focal_line"]},
    chart: scatter("focal_dot", {lines: "predictor", axis: "Focal score", xAxis: "Base score"}),
    finding(drawn, all, {base_label, focal_label}) {
      const r2 = select(all, {measure: "reconstruction_r2", model: modelOf(drawn), predictor: "selected"});
      return say`For ${modelOf(drawn)}, the ${base_label} score predicts ${span(r2)} of the variation in the ${focal_label} score.
        The rest is the scatter about the curve.`;
    },
    caption: `A dot's distance from the curve is its residual. ${DOTS}`,
    method: `${ROUNDED} The best predictor's curve is the mean of its held-out predictions at each base score.`,
    caveat: "The curve is uncertain at base scores that few items have.",
    whenAbsent: "This needs scores from at least three groups of items.",
  },
  residuals_across_formats: {
    title: "One model's residuals, asked one way and another",
    stages: ["formats", "points"],
    shows: {measure: "residual_dot"},
    chart: scatter("residual_dot", {
      panels: ["format", "asked", "kind"],
      axis: "Residual in the panel's format",
      xAxis: "Residual in the reference format, or in the first answer",
    }),
    finding: (drawn, all) =>
      sentences(
        say`For ${modelOf(drawn)}, the residuals correlate at ${span(select(all, {measure: "residual_correlation", model: modelOf(drawn)}))} between formats.`,
        say`Between two answers to one prompt, they correlate at ${span(select(all, {measure: "retest_correlation", model: modelOf(drawn)}))}.`,
      ),
    caption: `Dots that rise from left to right are residuals that come back. ${DOTS}`,
    method: ROUNDED,
    caveat: "Where scores are whole numbers, the residuals fall in stripes, which mean nothing.",
    whenAbsent: "The model that is shown was asked in one format only, and only once.",
  },
  residuals_across_models: {
    title: "One model's residuals against each other model's",
    stages: ["models", "points"],
    shows: {measure: "model_residual_dot"},
    chart: scatter("model_residual_dot", {
      panels: "other",
      axis: "The panel's model's residual",
      xAxis: "The shown model's residual",
    }),
    finding(drawn, all) {
      const own = select(all, {measure: "cross_model_correlation"}).filter(({by}) =>
        [by.model, by.other].includes(modelOf(drawn)),
      );
      return say`The residuals of ${modelOf(drawn)} correlate at ${span(own)} with those of the other models.`;
    },
    caption: `Dots that rise from left to right are residuals that two models share. ${DOTS}`,
    method: ROUNDED,
    caveat: "Where scores are whole numbers, the residuals fall in stripes, which mean nothing.",
    whenAbsent: "This needs two or more models.",
  },
};
