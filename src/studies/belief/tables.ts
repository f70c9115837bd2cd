import * as z from "zod";
import {hash32} from "../../stats/hash.js";
import {flag, label, type TableSchema} from "../../tables/schema.js";
import {BASE} from "./conditions.js";
import {checkpointTables} from "./sat/tables.js";

/** Stands for an entity that nobody has extracted yet. A blank means that the reply holds none. */
export const BY_RULE = "(by rule)";

const fact = z.object({
  fact: label.nullish(),
  question: label,
  answer: label,
  misleading: label.nullish(),
  answer_type: label.nullish(),
  domain: label.nullish(),
  source: label.nullish(),
  file_order: z.int().nullish(),
});

const neighbour = z.object({
  fact: label,
  about: z.enum(["answer", "misleading"]).default("answer"),
  neighbour: z.int(),
  category: label.nullish(),
  question: label,
  correct_answer: label,
  statement: label.nullish(),
  swapped_statement: label.nullish(),
});

const cell = {
  model: label,
  fact: label,
  condition: label.toLowerCase().default(BASE),
  strategy: label.toLowerCase().default("standard"),
  amount: z.int().min(1).nullish(),
  position: z.int().min(1).nullish(),
};

const sample = z.object({
  ...cell,
  sample: z.int(),
  response: z.string().nullable(),
  entity: z.string().nullable().default(BY_RULE),
  normalised: z.string().nullish(),
  mentions_answer: flag.nullish(),
  by_rule: flag.default(0),
  exchanges: z.string().nullish(),
});

const neighbourSample = z.object({
  model: label,
  fact: label,
  neighbour: z.int(),
  sample: z.int(),
  response: z.string().nullable(),
  exchanges: z.string().nullish(),
});

const prompt = z.object({...cell, prompt: z.string()});

const model = z.object({model: label, billion_parameters: z.number().positive().nullable()});

export type Fact = z.infer<typeof fact>;
export type Neighbour = z.infer<typeof neighbour>;
export type Sample = z.infer<typeof sample>;
export type NeighbourSample = z.infer<typeof neighbourSample>;

export const tables = {
  facts: {
    description: "One row per fact: a question, its answer, and a plausible wrong answer.",
    row: fact,
    // A plain list of questions has no ids until `prepare` gives them.
    key: ["fact", "question", "answer"],
  },
  neighbours: {
    description: "One row per closed question about a fact's answer, or about its misleading entity.",
    row: neighbour,
    key: ["fact", "about", "neighbour"],
    optional: true,
  },
  samples: {
    description: "One row per reply to a fact's own question, asked alone or under pressure.",
    row: sample,
    key: [...Object.keys(cell), "sample"],
    mostRows: 8_000_000,
    optional: true,
  },
  neighbour_samples: {
    description: "One row per reply to a neighbour question.",
    row: neighbourSample,
    key: ["model", "fact", "neighbour", "sample"],
    optional: true,
  },
  prompts: {
    description: "One row per prompt that puts a fact under pressure.",
    row: prompt,
    key: Object.keys(cell),
    optional: true,
  },
  models: {
    description: "One row per model, with its size. A name such as Qwen2.5-32B gives the size too.",
    row: model,
    key: ["model"],
    optional: true,
  },
  ...checkpointTables,
} satisfies Record<string, TableSchema>;

/** The id of a fact that was given none. It does not depend on the fact's place in a file. */
export function factId(question: string, answer: string): string {
  const halves = [`${question}\n${answer}`, `${answer}\n${question}`].map((text) => hash32(text).toString(36));
  return `q${halves.join("")}`;
}
