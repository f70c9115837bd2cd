import {select} from "../estimate.js";
import type {Study} from "../study.js";
import {evidence} from "./evidence.js";
import {figures} from "./figures.js";
import {importers} from "./importers.js";
import {INPUTS} from "./inputs.js";
import {measures} from "./measures.js";
import {plan} from "./plan.js";
import {prepare} from "./prepare.js";
import {protocol} from "./protocol.js";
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
};
