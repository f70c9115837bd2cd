import * as z from "zod";
import {intervalsSetting, resamplingSettings} from "../../study/settings.js";

const weight = z.number().positive();

export const settings = z.strictObject({
  bucket_percent: z.number().gt(0).max(50).default(35).meta({
    title: "Bucket size, %",
    description: "The percentage of the pool in each of the high and low buckets, up to 50.",
  }),
  score: z.enum(["floored", "paper", "code"]).default("floored").meta({
    title: "Score",
    description:
      "NCB with each neighbour's accuracy floored at 1e-10, by the paper's formula, in which one never-right neighbour gives 0, or by the authors' code.",
  }),
  aggregation: z.enum(["geometric", "arithmetic"]).default("geometric").meta({
    title: "Mean of neighbours",
    description: "How the neighbours' accuracies are averaged.",
  }),
  weights: z.tuple([weight, weight, weight]).default([1, 1, 1]).meta({
    title: "Category weights",
    description: "Weights of entity-prerequisite, logical-implication and thematic neighbours, such as [2, 1, 1].",
  }),
  neighbour_percent: z.number().gt(0).max(100).default(100).meta({
    title: "Neighbours used, %",
    description: "Scores each fact on a random percentage of its neighbours, rounded up.",
  }),
  neighbour_seed: z.int().default(1).meta({title: "Neighbour seed", description: "Decides which neighbours are used."}),
  matching: z.enum(["words", "substring"]).default("words").meta({
    title: "Answer matching",
    description: "Whether one of entity and answer must hold the other's whole words, or only its characters.",
  }),
  neighbour_matching: z.enum(["reader", "lenient", "exact"]).default("reader").meta({
    title: "Neighbour matching",
    description:
      "`reader` finds the answer in a reply and leaves unreadable ones out, `lenient` takes the first word, and `exact` the key alone.",
  }),
  accuracy_rule: z.enum(["paper", "entity", "sentence"]).default("paper").meta({
    title: "Accuracy rule",
    description:
      "`paper` leaves refusals out, `entity` counts them, and `sentence` also accepts any reply that mentions the answer.",
  }),
  pool: z.enum(["always_right", "consistent"]).default("always_right").meta({
    title: "Pool",
    description:
      "The facts that are ranked: those with neighbours and every target sample right, or those where over 80% of samples agree, right or wrong.",
  }),
  selection: z.enum(["shared_ties", "file_order", "threshold"]).default("shared_ties").meta({
    title: "Ties at the cut",
    description: "Facts tied at a bucket's edge share its last places, take them in file order, or all go in.",
  }),
  base: z.enum(["same_facts", "per_bucket"]).default("same_facts").meta({
    title: "Base of a drop",
    description: "Unstressed accuracy on the facts of each cell, or one figure for the whole bucket.",
  }),
  source_column: z.enum(["both", "misleading"]).default("both").meta({
    title: "Source column",
    description: "Whether the source column pools source misleading with source conflict, or is the first alone.",
  }),
  amount: z.int().min(1).optional().meta({
    title: "N",
    description: "The amount of interference outside the N sweep; by default the least that a condition was run at.",
  }),
  baseline: z.string().trim().min(1).optional().meta({
    title: "Baseline checkpoint",
    description: "Compares the models as checkpoints, on the facts that all have, and against this one.",
  }),
  imported_model: z.string().trim().min(1).default("unnamed model").meta({
    title: "Model of imported files",
    description:
      "The authors' files name no model. Give its name, or {folder} or {file} to take it from each file's path.",
  }),
  repeats: z.enum(["error", "pool"]).default("error").meta({
    title: "Repeated runs",
    description: "What to do when two of the authors' files have different samples of one model under one condition.",
  }),
  intervals: intervalsSetting,
  ...resamplingSettings(2000),
});

export type BeliefSettings = z.infer<typeof settings>;

/** The authors' table scripts. */
export const asPublished: Partial<BeliefSettings> = {
  score: "code",
  matching: "substring",
  neighbour_matching: "exact",
  accuracy_rule: "sentence",
  pool: "consistent",
  selection: "threshold",
  base: "per_bucket",
  source_column: "misleading",
  intervals: "percentile",
};
