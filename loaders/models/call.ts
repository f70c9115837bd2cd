import {hash} from "node:crypto";
import * as z from "zod";
import {assistant, type Message, type ModelRequest} from "../../src/study/protocol.js";
import {remembering} from "../../src/study/remembering.js";
import {getOrAdd} from "../../src/tables/get-or-add.js";
import {InputError} from "../../src/tables/input-error.js";
import {isRecord} from "../../src/tables/raw-table.js";
import {dialectOf} from "./dialects/index.js";
import type {CollectSettings, Model} from "./settings.js";

export interface Body extends Record<string, unknown> {
  messages: Message[];
}

/** A protocol's request as one model's server takes it, with the key that its response is stored under. */
export interface Call {
  key: string;
  model: Model;
  request: ModelRequest;
  body: Body;
}

export interface Tokens {
  input: number;
  output: number;
}

export function canPrefill({server}: Model): boolean {
  return server === "llama.cpp" || server === "vllm";
}

export function toCall(model: Model, request: ModelRequest, study: Pick<CollectSettings, "run" | "body">): Call {
  const body = standardBody(model, request);
  for (const name of model.omit) delete body[name];
  const takesSeed = "seed" in body && !("seed" in study.body) && !("seed" in model.body);
  const added = {...study.body, ...model.body};
  const provider = isRecord(added.provider) ? {provider: {...(body.provider as object), ...added.provider}} : {};
  Object.assign(body, added, provider);
  const objection = dialectOf(model).objection?.(body, added);
  if (objection) throw new InputError(`${model.name}: ${objection}.`);
  const asker = JSON.stringify([study.run, model.name, String(model.revision), request.sample ?? 0]).slice(1, -1);
  const key = hash("sha256", `[${asker},${sortedJson(body)}]`).slice(0, 32);
  // One seed for all items would give them the same random draws, and a new run the old run's answers.
  if (takesSeed) body.seed = seedFor(key);
  // These servers would take penalties from the model's own files. No penalty is the default that a key stands for.
  const takesPenalties = ["vllm", "ollama", "llama.cpp"].includes(model.server);
  if (takesPenalties) for (const [name, none] of Object.entries(NO_PENALTIES)) body[name] ??= none;
  return {key, model, request, body};
}

export const NO_PENALTIES = {presence_penalty: 0, frequency_penalty: 0};

export const seedFor = (key: string): number => Number.parseInt(key.slice(0, 7), 16);

export function outputLimit(body: Body): number {
  return Math.max(Number(body.max_completion_tokens ?? 0), Number(body.max_tokens ?? 0));
}

/** Git may check an item's lines out with either ending, and a model should see the same text from both. */
export function withLineFeeds(messages: readonly Message[]): Message[] {
  return messages.map(({role, content}) => ({role, content: content.replaceAll("\r\n", "\n")}));
}

/** Every change to this function's output changes keys, and so makes users pay again. */
function standardBody(model: Model, request: ModelRequest): Body {
  const {server} = model;
  const body: Body = {
    model: model.id ?? model.name,
    messages: withLineFeeds(request.messages),
    temperature: request.temperature,
    top_p: request.topP ?? 1,
    [server === "openai" || server === "azure" ? "max_completion_tokens" : "max_tokens"]:
      request.maxTokens + model.thinking_tokens,
  };
  if (request.temperature > 0 && server !== "other" && server !== "anthropic") body.seed = 0;
  if (request.stop) body.stop = request.stop;
  if (request.schema) body.response_format = responseFormat(request.schema);
  if (request.logprobs)
    Object.assign(body, {logprobs: true, top_logprobs: Math.min(request.logprobs, model.top_logprobs ?? Infinity)});
  // These servers would otherwise cut the distribution by their own, or the model's, defaults.
  if (server === "llama.cpp") Object.assign(body, {top_k: 0, min_p: 0}, request.logprobs && {cache_prompt: false});
  if (server === "vllm") Object.assign(body, {top_k: -1, min_p: 0, repetition_penalty: 1});
  if (server === "ollama") Object.assign(body, {top_k: 0, min_p: 0, repeat_penalty: 1});
  if (server === "openrouter") {
    body.provider = {require_parameters: true, allow_fallbacks: false};
    // It may otherwise cut the middle out of a conversation that is too long.
    body.plugins = [{id: "context-compression", enabled: false}];
  }
  if (request.prefill) {
    if (!canPrefill(model)) {
      throw new InputError(`${model.name} cannot continue a reply that is begun for it. Use llama.cpp or vLLM.`);
    }
    body.messages.push(assistant(request.prefill));
    if (server === "vllm") Object.assign(body, {continue_final_message: true, add_generation_prompt: false});
  }
  return body;
}

/** Every call of a protocol repeats the same few schemas and field names. */
const formats = new WeakMap<z.ZodType, object>();
const formatTexts = new WeakMap<object, string>();
const quotedName = remembering(JSON.stringify);

function responseFormat(type: z.ZodType): object {
  return getOrAdd(formats, type, () => {
    const {$schema, ...schema} = z.toJSONSchema(type);
    return {type: "json_schema", json_schema: {name: "reply", strict: true, schema}};
  });
}

/**
 * A record as the JSON of its sorted entries, since the order of fields in recount.yaml is no part of a request. In a
 * schema, it is the order of the answers.
 */
export function sortedJson(record: Record<string, unknown>): string {
  let entries = "";
  for (const name of Object.keys(record).sort()) {
    const value = record[name];
    let json: string;
    if (typeof value === "number") json = String(value);
    else if (!isRecord(value)) json = JSON.stringify(value);
    else
      json = name === "response_format" ? getOrAdd(formatTexts, value, () => JSON.stringify(value)) : sortedJson(value);
    entries += `${entries && ","}[${quotedName(name)},${json}]`;
  }
  return `[${entries}]`;
}

/** Input at about four bytes a token, as for English; output at its limit. */
export function estimateTokens({body}: Call, bytesPerToken = 4): Tokens {
  let bytes = body.response_format ? JSON.stringify(body.response_format).length : 0;
  for (const {content} of body.messages) bytes += Buffer.byteLength(content) + 24;
  return {input: Math.ceil(bytes / bytesPerToken), output: outputLimit(body)};
}

export function costOf({price}: Model, {input, output}: Tokens): number {
  return price ? (input * price.input + output * price.output) / 1e6 : 0;
}
