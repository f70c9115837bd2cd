import type * as z from "zod";
import type {TableSchema} from "../tables/schema.js";

/**
 * How a study gets its rows from models. The runner executes the same code to count calls, to send them, to write a
 * batch and to replay the store, so it must be deterministic and wait on nothing but `ask`.
 */
export interface Protocol<
  Tables extends Record<string, TableSchema> = Record<string, TableSchema>,
  Options extends z.ZodObject = z.ZodObject,
  Prompt extends string = string,
> {
  /** The study's own keys under `collect:` in recount.yaml, beside `models`, `run`, `prompts` and `body`. */
  options: Options;
  /** Templates with `{{name}}` slots. A project replaces any of them under `collect.prompts`. */
  prompts: Record<Prompt, string>;
  /**
   * The work for one tested model, in independent pieces one for each item if possible. Requests that do not depend on each
   * other belong in one `Promise.all` or in separate tasks, so that they share a round of a batch.
   */
  tasks(context: ProtocolContext<Tables, z.output<Options>, Prompt>): Iterable<Task>;
}

export type Task = () => Promise<void>;

export interface ProtocolContext<
  Tables extends Record<string, TableSchema> = Record<string, TableSchema>,
  Options = Record<string, unknown>,
  Prompt extends string = string,
> {
  /** The project's name for the model under test. */
  model: string;
  /** Its maker, if the project says. */
  family?: string;
  options: Options;
  /** The entry's analysis settings. A request should rest only on one that describes the data, such as a scale. */
  settings: Record<string, unknown>;
  /** The stimuli: the rows that the entry's sources give one of the study's tables, in key order. */
  rows<Name extends keyof Tables & string>(table: Name): z.output<Tables[Name]["row"]>[];
  prompt(name: Prompt, values?: Record<string, string | number>): string;
  /** Whether a model (by default the tested one) continues a reply that the request has begun. */
  canPrefill(model?: string): boolean;
  /**
   * Gets a reply from the store or the model; equal requests share one call. `parse` returns undefined for a reply that
   * it cannot read. While a reply is missing the promise stays pending, and the task counts as unfinished.
   */
  ask<Value = string>(request: ModelRequest, parse?: Parser<Value>): Promise<Reply<Value>>;
  /** Adds a row to one of the study's tables. Rows that are equal in every column are kept once. */
  emit<Name extends keyof Tables & string>(table: Name, row: z.input<Tables[Name]["row"]>): void;
  /** Counts a row that is not emitted, with a reason that the page shows. */
  exclude(table: keyof Tables & string, reason: string): void;
}

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface ModelRequest {
  messages: Message[];
  /** Another of the project's models, such as a judge. */
  model?: string;
  maxTokens: number;
  temperature: number;
  /** Defaults to 1. */
  topP?: number;
  stop?: string[];
  /** Tells repeats of one request apart, from 0. Each gets its own seed. */
  sample?: number;
  /** How many alternatives to return for each token, up to 20. The run stops if the model returns none. */
  logprobs?: number;
  /** Holds the reply to this shape where the server can. Ask for JSON in the prompt too, and parse with `json`. */
  schema?: z.ZodType;
  /** The start of the reply, for the model to continue; see `canPrefill`. `Reply.text` includes it. */
  prefill?: string;
  /** Reaching `maxTokens` is intended, as when only the answer token is read, so the reply is parsed as usual. */
  mayBeCut?: boolean;
  /** Whether a reply that reached `maxTokens` holds its answer even so. A higher limit still asks for it again. */
  readIfCut?(reply: ReplyContent): boolean;
  /** A typical reply that `parse` accepts. It is never sent or stored: a plan follows it to count later rounds. */
  example: string;
  /** Less likely tokens that a plan lists beside each of the example's, where later rounds depend on a runner-up. */
  exampleRivals?: string[];
}

export const OUTCOMES = ["answered", "refused", "filtered", "truncated", "unparsable"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Token {
  token: string;
  /** The likeliest tokens at this position, with natural-log probabilities. */
  alternatives: {token: string; logprob: number}[];
}

export interface ReplyContent {
  /** The answer, without any thinking. */
  text: string;
  /** The tokens of the answer, if `logprobs` was asked for. A prefill is one token with no alternatives. */
  tokens: Token[];
}

export type Parser<Value> = (reply: ReplyContent) => Value | undefined;

export type Reply<Value = string> = ReplyContent & {
  /** Put this in a row's `exchanges` column (ids parted by spaces), and the page shows the exchange behind the row. */
  id: string;
  /** Whether it reached its limit of tokens. */
  isCut: boolean;
} & ({outcome: "answered"; value: Value} | {outcome: Exclude<Outcome, "answered">; value: undefined});

/** Infers the types of options, prompt names and rows. `tables` are the study's own. */
export function defineProtocol<
  Tables extends Record<string, TableSchema>,
  Options extends z.ZodObject,
  Prompt extends string,
>(_tables: Tables, protocol: Protocol<Tables, Options, Prompt>): Protocol {
  return protocol as unknown as Protocol;
}

export function system(content: string): Message {
  return {role: "system", content};
}

export function user(content: string): Message {
  return {role: "user", content};
}

export function assistant(content: string): Message {
  return {role: "assistant", content};
}

/** Runs `ask` for samples 0 to `count` − 1 in one round. */
export function samples<Result>(count: number, ask: (sample: number) => Promise<Result>): Promise<Result[]> {
  return Promise.all(Array.from({length: count}, (_, sample) => ask(sample)));
}
