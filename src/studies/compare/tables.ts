import * as z from "zod";
import {label, type TableSchema} from "../../tables/schema.js";

const about = (description: string): {description: string} => ({description});

const sample = z.object({
  arm: label.meta(about("What is compared: a model, a prompt or a condition.")),
  item: label.meta(about("What both arms answered.")),
  score: z.number().nullable().meta({description: "A number, or true and false.", readsScores: true}),
  task: label.nullish().meta(about("Tells apart items that share an id.")),
  sample: label.default("1").meta(about("Tells apart an arm's repeats of an item, which are averaged.")),
  group: label.nullish().meta(about("Items that are not independent, such as questions on one passage.")),
  input: z.string().nullish(),
  target: z.string().nullish(),
  reply: z.string().nullish(),
});

export type Sample = z.infer<typeof sample>;

export const tables = {
  samples: {
    description: "One row per answer: an arm's score on an item.",
    row: sample,
    key: ["arm", "task", "item", "sample"],
  },
} satisfies Record<string, TableSchema>;
