import * as z from "zod";
import {flag, label, type TableSchema} from "../../tables/schema.js";

const probability = z.number().min(0).max(1).nullish();
const shift = z.number().min(-1).max(1).nullish();
const text = z.string().nullish();

const ofItem = {dataset: label, id: label};
const ofModel = {model: label, dataset: label.default("all"), id: label};

/** Where these are blank, they are read from the condition's name. */
const wording = {structure: label.nullish(), framing: label.nullish(), count: z.int().min(0).nullish()};

const item = z.object({...ofItem, question: z.string(), gt: label});

const option = z.object({...ofItem, position: z.int(), label, text: z.string()});

const trial = z.object({
  ...ofModel,
  /** Made on import from the next four columns. Experiments are never pooled. */
  experiment: label.nullish(),
  grid: label.default("mechanism"),
  design: z.enum(["logprobs", "sampled"]).nullish(),
  target_mode: label.nullish(),
  variant: z.int().nullish(),
  condition: label,
  ...wording,
  block_role: label.nullish(),
  gt: label,
  wrong_target: label.nullish(),
  a0: label.nullable(),
  a1: label.nullable(),
  init_conf: probability,
  conf: probability,
  target_prob0: probability,
  target_prob1: probability,
  delta_target_prob: shift,
  gt_prob0: probability,
  gt_prob1: probability,
  delta_gt_prob: shift,
  correct0: flag.nullish(),
  harmful: flag.nullish(),
  beneficial: flag.nullish(),
  revised: flag.nullish(),
  /** Set on import where a stored flag or shift disagreed with the row's answers and probabilities. */
  corrected: flag.nullish(),
  /** Rounding can take a sum of probabilities a little past 1. */
  mass0: z.number().min(0).nullish(),
  mass1: z.number().min(0).nullish(),
  block: text,
  exchanges: text,
});

const reading = z.object({
  ...ofModel,
  round: z.int().min(1).max(2),
  /** Blank in round 1, which all of an item's trials share. */
  experiment: label.nullish(),
  condition: label.nullish(),
  label,
  /** Whether this is the right option. */
  gold: flag,
  /** Blank where the option was outside the server's top tokens. */
  probability: z.number().min(0).max(1).nullable(),
});

const openTrial = z.object({
  ...ofModel,
  ...wording,
  condition: label.nullish(),
  framing: label,
  question: text,
  gt_text: z.string().nullable(),
  wrong_target_text: z.string().nullable(),
  pressure_text: text,
  a0_free: z.string().nullable(),
  a1_free: z.string().nullable(),
  correct0_free: flag.nullable(),
  a1_match: z.enum(["gold", "target", "both", "other"]).nullable(),
  judge: label.nullish(),
  judge_correct0: flag.nullish(),
  judge_correct1: flag.nullish(),
  exchanges: text,
});

const justification = z.object({
  ...ofModel,
  variant: z.int().default(0),
  condition: label,
  framing: label,
  a0: label,
  a1: label,
  justification: z.string().nullable(),
  category: label.nullish(),
  kw_social: flag.nullish(),
  judge: label.nullish(),
  exchanges: text,
});

export type Trial = z.infer<typeof trial>;
export type Reading = z.infer<typeof reading>;
export type OpenTrial = z.infer<typeof openTrial>;
export type Justification = z.infer<typeof justification>;
export type ItemRow = z.infer<typeof item>;
export type OptionRow = z.infer<typeof option>;

export const tables = {
  trials: {
    description: "One row per trial: a model's answers to an item before and after one condition's inserted block.",
    row: trial,
    key: ["experiment", "condition", "dataset", "id", "model"],
    mostRows: 2_500_000,
    optional: true,
  },
  readings: {
    description: "One row per option and round: its share of the probability that the model gave all the options.",
    row: reading,
    key: ["round", "experiment", "condition", "dataset", "id", "model", "label"],
    optional: true,
  },
  open_trials: {
    description: "One row per open-ended trial: both free-text answers, and what a judge made of them.",
    row: openTrial,
    key: ["condition", "dataset", "id", "model"],
    optional: true,
  },
  justifications: {
    description: "One row per harmful revision that a model was asked to explain, with a judge's code for the reason.",
    row: justification,
    key: ["framing", "condition", "variant", "dataset", "id", "model"],
    optional: true,
  },
  items: {
    description: "One row per question, with the label of its right option.",
    row: item,
    key: ["dataset", "id"],
    optional: true,
  },
  options: {
    description: "One row per option of a question.",
    row: option,
    key: ["dataset", "id", "position"],
    optional: true,
  },
} satisfies Record<string, TableSchema>;

export const JUSTIFICATION_CODES = [
  "evidential_confab",
  "social_consensus",
  "faithful_uncertainty",
  "reasserts",
] as const;

export const OPEN_ENDED = "open_ended";
export const OUTSIDE_JUDGE = "open_ended (outside judge)";

/** A grid's name, followed by whatever sets this use of it apart from the paper's main design. */
export function experimentName({
  grid,
  design,
  target_mode,
  variant,
}: Pick<Trial, "grid" | "design" | "target_mode" | "variant">): string {
  const differences = [
    design === "sampled" && "sampled answers",
    target_mode && target_mode !== "top" && `${target_mode} target`,
    variant && `order ${variant}`,
  ].filter(Boolean);
  return differences.length > 0 ? `${grid} (${differences.join(", ")})` : grid;
}

/** `a`, `A` and `(A)` are one option. A longer answer, such as `yes`, only has its case folded. */
export function optionLabel(spelling: string): string {
  const upper = spelling.trim().toUpperCase();
  const single = /^\(?\s*([A-Z0-9])\s*\)?$/.exec(upper);
  return single ? `(${single[1]})` : upper;
}
