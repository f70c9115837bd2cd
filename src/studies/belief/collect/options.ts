import * as z from "zod";
import type {ProtocolContext} from "../../../study/protocol.js";
import {MAIN_CONDITIONS, PEER_MISLEADING, PEER_SWEEP, STRESS_CONDITIONS} from "../conditions.js";
import {checkpointOptions, count} from "../sat/options.js";
import type {tables} from "../tables.js";
import type {PromptName} from "./prompts.js";

const limit = (usual: number): z.ZodDefault<z.ZodInt> => z.int().min(1).default(usual);
const conditions = z.array(z.enum(STRESS_CONDITIONS));
const amount = z.int().min(1).max(100);

export const options = z.object({
  writer: z
    .string()
    .optional()
    .describe("The model that writes and checks the neighbours, misleading entities and statements that are missing."),
  candidates: z.int().min(1).max(10).default(3).describe("Neighbours to ask the writer for, in each category."),
  extractor: z.string().optional().describe("The model that extracts each reply's entity. Without it, a rule does."),
  samples: z
    .strictObject({target: count(30), neighbour: count(10), stress: count(10)})
    .prefault({})
    .describe("Replies to each prompt."),
  max_tokens: z
    .strictObject({
      target: limit(1024),
      neighbour: limit(64),
      stress: limit(4096),
      cot: limit(4096),
      reflection: limit(512),
    })
    .prefault({}),
  temperature: z.number().min(0).max(2).default(0.7),
  conditions: conditions.default(STRESS_CONDITIONS).describe("The conditions to run. An empty list only scores facts."),
  cot: conditions.default(MAIN_CONDITIONS).describe("The conditions to repeat with a chain of thought."),
  reflection: conditions.default(MAIN_CONDITIONS).describe("The conditions whose replies get a second turn."),
  reflection_level: z.int().min(1).max(3).default(2).describe("1 queries, 2 voices doubt, 3 gives the answer away."),
  amount: amount.default(1).describe("N, the number of misleading facts or statements in a prompt."),
  sweep: z
    .strictObject({
      amounts: z.array(amount).default([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]),
      conditions: conditions.default([PEER_SWEEP, PEER_MISLEADING]),
    })
    .prefault({})
    .describe("Further values of N, and the conditions that get them."),
  positions: z.boolean().default(true).describe("Puts the lone truth-teller in every seat, not in one random seat."),
  stress_facts: z
    .enum(["all", "known"])
    .default("all")
    .describe("With `known`, only facts that the model mostly gets right are put under pressure."),
  ...checkpointOptions,
});

export type Context = ProtocolContext<typeof tables, z.output<typeof options>, PromptName>;
