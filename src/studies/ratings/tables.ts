import * as z from "zod";
import {flag, label, type TableSchema} from "../../tables/schema.js";

export const DEFAULT_FORMAT = "base-first";
export const QUESTIONS = ["base", "focal"] as const;

const scores = {
  base: z.number().nullable().describe("The rating on the broader question, such as how credible an article is."),
  focal: z
    .number()
    .nullable()
    .describe("The rating on the question that you want to predict, such as whether one would share it."),
};
const item = label.describe(
  "What was rated, such as an article. It needs the same id in the models' and the people's tables.",
);

const modelScore = z.object({
  model: label.describe("The model that gave the scores."),
  format: label.default(DEFAULT_FORMAT).describe("How the questions were put, where several ways were tried."),
  item,
  sample: z.int().default(1).describe("Numbers a model's repeated answers."),
  group: label.optional().describe("Items that belong together, such as versions of one article."),
  ...scores,
  fold: z.int().optional(),
  family: label.nullish(),
  exchanges: label.nullish(),
});

const humanRating = z.object({
  participant: label.describe("The person who rated. Ids are replaced by numbers before anything is published."),
  item,
  wave: label.default("1").describe("The round of the survey."),
  ...scores,
  flagged: flag.nullish().describe("1 for a person who failed a check, such as of attention."),
});

export type ModelScore = z.infer<typeof modelScore>;
export type HumanRating = z.infer<typeof humanRating>;

export const tables = {
  model_scores: {
    description: "One row per answer: a model's scores of an item on both questions, in one format.",
    row: modelScore,
    key: ["model", "format", "item", "sample"],
  },
  human_ratings: {
    description: "One row per record: a participant's ratings of an item on both questions.",
    row: humanRating,
    key: ["participant", "item"],
    optional: true,
  },
  items: {
    description: "One row per item that models are asked to rate.",
    row: z.object({item: label, text: z.string(), group: label.optional()}),
    key: ["item"],
    optional: true,
  },
} satisfies Record<string, TableSchema>;
