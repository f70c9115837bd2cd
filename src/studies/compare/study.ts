import type {Study} from "../../study/study.js";
import {withArms} from "./arms.js";
import {figures, measures} from "./figures.js";
import {SAMPLES} from "./pairs.js";
import {type Change, pairsSql} from "./pairs-sql.js";
import {plan} from "./plan.js";
import {prepare} from "./prepare.js";
import {type CompareSettings, settings} from "./settings.js";
import {tables} from "./tables.js";

const COUNTED: Record<string, Change> = {items_higher: "higher", items_lower: "lower"};

export const study: Study<CompareSettings> = {
  id: "compare",
  title: "Compare",
  question: "Do two models, prompts or conditions differ on the same items?",
  paper: {
    citation: "Miller, Adding Error Bars to Evals: A Statistical Approach to Language Model Evaluations",
    url: "https://arxiv.org/abs/2411.00640",
  },
  tables,
  settings,
  asPublished: {},
  controls: [{setting: "cluster"}, {setting: "resamples"}],
  filters: [
    {column: "task", label: "Tasks"},
    {column: "group", label: "Groups"},
  ],
  adapt: withArms,
  prepare,
  inputs: () => ({samples: SAMPLES}),
  plan,
  measures,
  terms: () => ({}),
  figures,
  headline: "difference",
  evidence: ({measure}, chosen) => [{title: "Paired items", sql: pairsSql(chosen, COUNTED[measure] ?? "all")}],
};
