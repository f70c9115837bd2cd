import type {Study} from "../../study/study.js";
import {evidence} from "./analysis/evidence.js";
import {plan} from "./analysis/plan.js";
import {warmUp} from "./analysis/warm-up.js";
import {checks} from "./checks/checks.js";
import {protocol} from "./collect/protocol.js";
import {figures} from "./figures.js";
import {measures, terms} from "./measures.js";
import {prepare} from "./read/prepare.js";
import {readings} from "./readings.js";
import {scatterMeasures, scatters} from "./scatters.js";
import {type RatingsSettings, settings} from "./settings.js";
import {tables} from "./tables.js";

export const study: Study<RatingsSettings> = {
  id: "ratings",
  title: "The rating audit",
  question: "Does a model's second rating question measure anything beyond its first?",
  paper: {
    citation: "Xu, Zheng, Wu and Ma, What Does a Sharing Question Add? Auditing LLM Survey Scores for Misinformation",
    url: "https://arxiv.org/abs/2604.06820",
  },
  tables,
  settings,
  asPublished: {intervals: "percentile"},
  actOnImport: ["scale", "missing", "repeats"],
  controls: [
    {setting: "reference", choicesFrom: "format"},
    {setting: "shown_model", choicesFrom: "model"},
    {setting: "weighting"},
    {setting: "seed"},
    {setting: "intervals"},
    {setting: "resamples"},
    {setting: "margin"},
  ],
  filters: [
    {column: "model", label: "Models"},
    {column: "format", label: "Formats"},
    {column: "wave", label: "Waves"},
    {column: "group", label: "Groups"},
  ],
  protocol,
  prepare,
  // Tables are stored in key order, and a scan keeps that order.
  inputs: () => ({model_scores: "SELECT * EXCLUDE (exchanges) FROM model_scores", human_ratings: "FROM human_ratings"}),
  warmUp,
  plan,
  measures: {...measures, ...scatterMeasures},
  terms,
  figures: {...figures, ...scatters},
  headline: "gain",
  checks,
  leaveOut: ["wave", "group"],
  evidence,
  readings,
};
