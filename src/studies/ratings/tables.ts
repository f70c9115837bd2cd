import * as z from "zod";
import {flag, label, type TableSchema} from "../../tables/schema.js";

export const DEFAULT_FORMAT = "base-first";

const scores = {base: z.number().nullable(), focal: z.number().nullable()};

const modelScore = z.object({
  model: label,
  format: label.default(DEFAULT_FORMAT),
  item: label,
  sample: z.int().default(1),
  group: label.optional(),
  ...scores,
  fold: z.int().optional(),
  family: label.nullish(),
  exchanges: label.nullish(),
});

const humanRating = z.object({
  participant: label,
  item: label,
  wave: label.default("1"),
  ...scores,
  flagged: flag.nullish(),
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
