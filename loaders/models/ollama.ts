import {InputError} from "../../src/tables/input-error.js";
import type {Body} from "./call.js";
import type {Completion, RawToken} from "./completion.js";
import type {Model} from "./settings.js";

/**
 * Ollama's own chat API. Its OpenAI-compatible one always samples from the likeliest 40 tokens, penalises repeats, and
 * drops the first messages of a conversation that is too long.
 */

const SETTABLE = `temperature top_p top_k min_p typical_p seed stop max_tokens repeat_penalty repeat_last_n
presence_penalty frequency_penalty num_batch num_gpu num_thread think keep_alive`.split(/\s/);

export interface OllamaReply {
  model?: string;
  message?: {content?: string; thinking?: string};
  done?: boolean;
  done_reason?: string;
  logprobs?: RawToken[];
  prompt_eval_count?: number;
  eval_count?: number;
}

/** Ollama says nothing of a field that it does not know. */
export function requireOllamaFields({name}: Model, fields: object): void {
  const unknown = Object.keys(fields).find((field) => !SETTABLE.includes(field));
  if (unknown === undefined) return;
  throw new InputError(`Ollama would ignore ${unknown} for ${name}. Under \`body\`, it takes ${SETTABLE.join(", ")}.`);
}

export const ollamaChatUrl = ({url}: Model): string => url.replace(/(\/v1)?\/?$/, "/api/chat");

export function toOllama(body: Body, {context}: Model): object {
  const {model, messages, logprobs, top_logprobs, think, keep_alive, response_format, max_tokens, ...sampling} = body;
  const format = (response_format as {json_schema: {schema: object}} | undefined)?.json_schema.schema;
  const options = {...sampling, num_predict: max_tokens, num_ctx: context};
  const whole = {stream: false, truncate: false, shift: false};
  return {model, messages, logprobs, top_logprobs, think, keep_alive, format, options, ...whole};
}

export function fromOllama(reply: OllamaReply | null): Completion | null {
  if (!reply?.message) return reply as Completion | null;
  const {model, message, done, done_reason, logprobs, prompt_eval_count, eval_count} = reply;
  const choice = {
    finish_reason: done ? done_reason : "abort",
    message: {content: message.content, reasoning: message.thinking},
    logprobs: logprobs && {content: logprobs},
  };
  return {model, choices: [choice], usage: {prompt_tokens: prompt_eval_count, completion_tokens: eval_count}};
}
