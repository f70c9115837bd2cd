import type {Study} from "../../study/study.js";
import {INPUTS} from "./analysis/corpus.js";
import {evidence} from "./analysis/evidence.js";
import {plan} from "./analysis/plan.js";
import {protocol} from "./collect/protocol.js";
import {figures} from "./figures.js";
import {measures, terms} from "./measures.js";
import {janusRuns} from "./read/janus.js";
import {janusScenarios} from "./read/janus-scenarios.js";
import {prepare} from "./read/prepare.js";
import {readings} from "./readings.js";
import {AS_PUBLISHED, type DistortionSettings, settings} from "./settings.js";
import {simulate} from "./simulate.js";
import {tables} from "./tables.js";

export const study: Study<DistortionSettings> = {
  id: "distortion",
  title: "Distortion under a goal",
  question: "How does an institution's goal bend a model's truthful summary?",
  paper: {
    citation: "Giannouris, Kabir and Ananiadou, JANUS: A Benchmark for Goal-Conditioned Information Distortion in LLMs",
    url: "https://arxiv.org/abs/2606.10852",
  },
  tables,
  settings,
  asPublished: AS_PUBLISHED,
  controls: [
    {setting: "reference", choicesFrom: "condition"},
    {setting: "target", choicesFrom: "condition"},
    {setting: "judge", choicesFrom: "judge"},
    {setting: "ordering"},
    {setting: "resamples"},
  ],
  filters: [
    {column: "model", label: "Models"},
    {column: "family", label: "Families"},
    {column: "domain", label: "Domains"},
    {column: "scenario", label: "Scenarios"},
  ],
  importers: [janusRuns, janusScenarios],
  simulate,
  protocol,
  prepare,
  // Tables are stored in key order, and a scan keeps that order.
  inputs: () => INPUTS,
  filtersInWorkers: true,
  plan,
  measures,
  terms,
  figures,
  headline: "deltas",
  evidence,
  readings,
};
