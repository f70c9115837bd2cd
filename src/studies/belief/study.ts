import type {Study} from "../../study/study.js";
import {ablations} from "./analysis/ablations.js";
import {evidence} from "./analysis/evidence.js";
import {INPUTS} from "./analysis/inputs.js";
import {plan} from "./analysis/plan.js";
import {protocol} from "./collect/protocol.js";
import {figures} from "./figures.js";
import {measures, terms} from "./measures.js";
import {authorsFiles} from "./read/authors/importer.js";
import {prepare} from "./read/prepare.js";
import {readings} from "./readings.js";
import {baselineControl} from "./sat/checkpoints.js";
import {checkpointFigures} from "./sat/figures.js";
import {trainingRun} from "./sat/training-data.js";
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
  training: trainingRun,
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
  readings,
};
