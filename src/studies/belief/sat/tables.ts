import * as z from "zod";
import {label, type TableSchema} from "../../../tables/schema.js";

/** The `context_kind` of a question that is asked alone. */
export const NO_CONTEXT = "none";

export const TEXT_KINDS = ["question", "answer", "knowledge", "neighbour", "general", "support"] as const;
export type TextKind = (typeof TEXT_KINDS)[number];

const trainingText = z.object({fact: label.nullish(), kind: label.toLowerCase().pipe(z.enum(TEXT_KINDS)), text: label});

const context = z.object({
  fact: label.nullish(),
  context_kind: label.toLowerCase(),
  text: label,
  new_answer: label.nullish(),
});

const probe = {model: label, fact: label, context_kind: label.toLowerCase(), context: z.int().default(1)};

const contextReply = z.object({
  ...probe,
  response: z.string().nullable(),
  entity: z.string().nullable(),
  new_answer: label.nullish(),
  exchanges: z.string().nullish(),
});

const firstToken = z.object({
  ...probe,
  token: z.string(),
  logprob: z.number().max(0),
  exchanges: z.string().nullish(),
});

const abilityScore = z.object({
  model: label,
  benchmark: label,
  percent: z.number().min(0).max(100),
  items: z.int().min(1).nullish(),
});

export const checkpointTables = {
  training_texts: {
    description: "One row per text that training sets are built from. A general text has no fact.",
    row: trainingText,
    key: ["fact", "kind", "text"],
    optional: true,
  },
  contexts: {
    description: "One row per context that is put before a question to evaluate. Without a fact, it suits any.",
    row: context,
    key: ["fact", "context_kind", "text"],
    optional: true,
  },
  context_replies: {
    description: "One row per greedy reply to a fact's question, alone or after a context.",
    row: contextReply,
    key: Object.keys(probe),
    optional: true,
  },
  first_tokens: {
    description: "One row per likely first token of such a reply, in JSON quotes, with its natural log-probability.",
    row: firstToken,
    key: [...Object.keys(probe), "token"],
    optional: true,
  },
  ability_scores: {
    description: "One row per model and general benchmark, such as MMLU, scored elsewhere.",
    row: abilityScore,
    key: ["model", "benchmark"],
    optional: true,
  },
} satisfies Record<string, TableSchema>;
