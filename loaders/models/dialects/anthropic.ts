import {transformJSONSchema} from "@anthropic-ai/sdk/lib/transform-json-schema";
import type {Message} from "@anthropic-ai/sdk/resources/messages";
import type {Body} from "../call.js";
import type {Completion} from "../completion.js";
import {type Dialect, NO_LOGPROBS, schemaIn} from "./dialect.js";

/** Anthropic's Messages API. Its OpenAI-compatible one ignores schemas, caps the temperature and moves system messages. */

const FINISH_REASONS: Record<string, string> = {
  end_turn: "stop",
  stop_sequence: "stop",
  max_tokens: "length",
  model_context_window_exceeded: "length",
  refusal: "refusal",
};

function request(body: Body): object {
  const {messages, temperature, top_p, stop, response_format, output_config, ...rest} = body;
  const system = messages[0].role === "system" ? messages[0].content : undefined;
  const schema = schemaIn(body);
  const format = schema && {type: "json_schema", schema: transformJSONSchema(schema)};
  return {
    ...rest,
    system,
    messages: system === undefined ? messages : messages.slice(1),
    // The API takes one of the two. At 1, neither changes the distribution.
    ...((top_p ?? 1) === 1 ? {temperature} : {top_p}),
    stop_sequences: stop ?? rest.stop_sequences,
    output_config: format ? {...(output_config as object), format} : output_config,
  };
}

export const anthropic: Dialect = {
  url: ({url}) => url.replace(/(\/v1)?\/?$/, "/v1/messages"),
  headers: (key) => ({"anthropic-version": "2023-06-01", ...(key && {"x-api-key": key})}),
  objection({messages, logprobs, temperature = 1, top_p = 1}) {
    if (logprobs) return `the study needs log-probabilities, and Anthropic returns none. ${NO_LOGPROBS}`;
    if (Number(temperature) > 1) return `Anthropic takes no temperature above 1. Lower it from ${temperature}`;
    if (temperature !== 1 && top_p !== 1)
      return "Anthropic takes a temperature or a top_p, not both. List one under `omit`";
    if (messages.some(({role}, at) => role === messages[at - 1]?.role)) {
      return "Anthropic would merge two messages in a row from one speaker. Leave that condition out for this model";
    }
    return undefined;
  },
  request,
  reply(received) {
    const {model, content, stop_reason, usage} = (received ?? {}) as Message;
    if (!Array.isArray(content)) return received;
    const message = {
      content: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
      reasoning: content.map((block) => (block.type === "thinking" ? block.thinking : "")).join("") || undefined,
    };
    const cached = (usage?.cache_creation_input_tokens ?? 0) + (usage?.cache_read_input_tokens ?? 0);
    return {
      model,
      choices: [{finish_reason: FINISH_REASONS[String(stop_reason)] ?? "abort", message}],
      usage: usage && {prompt_tokens: usage.input_tokens + cached, completion_tokens: usage.output_tokens},
    } satisfies Completion;
  },
  batchLine: (key, body) => ({custom_id: key, params: request(body)}),
};
