import type {Completion, RawToken} from "../completion.js";
import {chat, type Dialect, schemaIn} from "./dialect.js";

/**
 * Ollama's own chat API. Its OpenAI-compatible one always samples from the likeliest 40 tokens, penalises repeats, and
 * drops the first messages of a conversation that is too long.
 */

const SETTABLE = `temperature top_p top_k min_p typical_p seed stop max_tokens repeat_penalty repeat_last_n
presence_penalty frequency_penalty num_batch num_gpu num_thread think keep_alive`.split(/\s/);

interface OllamaReply {
  model?: string;
  message?: {content?: string; thinking?: string};
  done?: boolean;
  done_reason?: string;
  logprobs?: RawToken[];
  prompt_eval_count?: number;
  eval_count?: number;
}

export const ollama: Dialect = {
  ...chat,
  url: ({url}) => url.replace(/(\/v1)?\/?$/, "/api/chat"),
  // Ollama says nothing of a field that it does not know.
  objection(_, added) {
    const unknown = Object.keys(added).find((field) => !SETTABLE.includes(field));
    return unknown && `Ollama would ignore ${unknown}. Under \`body\`, it takes ${SETTABLE.join(", ")}`;
  },
  request(body, {context}) {
    const {model, messages, logprobs, top_logprobs, think, keep_alive, response_format, max_tokens, ...sampling} = body;
    const options = {...sampling, num_predict: max_tokens, num_ctx: context};
    const whole = {stream: false, truncate: false, shift: false};
    return {model, messages, logprobs, top_logprobs, think, keep_alive, format: schemaIn(body), options, ...whole};
  },
  reply(received) {
    const {model, message, done, done_reason, logprobs, prompt_eval_count, eval_count} = (received ??
      {}) as OllamaReply;
    if (!message) return received;
    const choice = {
      finish_reason: done ? done_reason : "abort",
      message: {content: message.content, reasoning: message.thinking},
      logprobs: logprobs && {content: logprobs},
    };
    const usage = {prompt_tokens: prompt_eval_count, completion_tokens: eval_count};
    return {model, choices: [choice], usage} satisfies Completion;
  },
};
