import type {Study} from "../study.js";
import {ablations} from "./ablations.js";
import {authorsFiles} from "./authors/importer.js";
import {evidence} from "./evidence.js";
import {figures} from "./figures.js";
import {INPUTS} from "./inputs.js";
import {measures, terms} from "./measures.js";
import {plan} from "./plan.js";
import {prepare} from "./prepare.js";
import {protocol} from "./protocol/protocol.js";
import {baselineControl} from "./sat/checkpoints.js";
import {checkpointFigures} from "./sat/figures.js";
import {asPublished, type BeliefSettings, settings} from "./settings.js";
import {simulate} from "./simulate.js";
import {tables} from "./tables.js";

export const study: Study<BeliefSettings> = {
  id: "belief",
  title: "Belief under pressure",
  question: "Does consistency on neighbouring questions predict which facts a model keeps under pressure?",
  paper: {
    citation: "Xu et al., Illusions of Confidence? Diagnosing LLM Truthfulness via Neighborhood Consistency",
    url: "https://arxiv.org/abs/2601.05905",
  },
  tables,
  settings,
  asPublished,
  actOnImport: ["imported_model", "repeats"],
  controls: [
    "bucket_percent",
    "score",
    "aggregation",
    "weights",
    "neighbour_percent",
    "matching",
    "neighbour_matching",
    "accuracy_rule",
    "pool",
    "selection",
    "resamples",
  ]
    .map((setting) => ({setting}))
    .concat(baselineControl),
  filters: [
    {column: "model", label: "Models"},
    {column: "domain", label: "Domains"},
    {column: "source", label: "Sources"},
  ],
  importers: [authorsFiles],
  protocol,
  simulate,
  prepare,
  inputs: () => INPUTS,
  filtersInWorkers: true,
  plan,
  measures,
  terms,
  figures: {...figures, ...checkpointFigures},
  headline: "gaps",
  checks: {ablations},
  evidence,
};
