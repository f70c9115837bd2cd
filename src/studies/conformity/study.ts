import {select} from "../../study/estimate.js";
import type {Study} from "../../study/study.js";
import {evidence} from "./analysis/evidence.js";
import {INPUTS} from "./analysis/inputs.js";
import {plan} from "./analysis/plan.js";
import {protocol} from "./collect/protocol.js";
import {figures} from "./figures.js";
import {measures} from "./measures.js";
import {importers} from "./read/importers.js";
import {prepare} from "./read/prepare.js";
import {readings} from "./readings.js";
import {asPublished, type ConformitySettings, settings} from "./settings.js";
import {tables} from "./tables.js";
import {terms} from "./terms.js";

export const study: Study<ConformitySettings> = {
  id: "conformity",
  title: "The conformity study",
  question: "How much of a model's yielding to peer pressure needs no speaker?",
  paper: {citation: "Hu and Qu, Most LLM Conformity Needs No Speaker", url: "https://arxiv.org/abs/2607.05545"},
  tables,
  settings,
  asPublished,
  controls: [
    {
      setting: "experiment",
      choices: (estimates, {experiment}) => [
        String(experiment),
        ...new Set(select(estimates, {measure: "experiment_harmful_revision"}).map(({by}) => by.experiment)),
      ],
    },
    {setting: "intervals"},
    {setting: "contrasts"},
    {setting: "correction"},
    {setting: "item_intercepts"},
    {setting: "resamples"},
  ],
  filters: [
    {column: "model", label: "Models"},
    {column: "dataset", label: "Datasets"},
  ],
  importers,
  protocol,
  simulate: async (options) => (await import("./simulate.js")).simulate(options),
  prepare,
  inputs: () => INPUTS,
  filtersInWorkers: true,
  plan,
  measures,
  terms,
  figures,
  headline: "floor",
  evidence,
  readings,
};
