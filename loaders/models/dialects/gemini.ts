import type {Candidate, GenerateContentResponse, GenerationConfig, LogprobsResultCandidate} from "@google/genai";
import type {Body} from "../call.js";
import type {Completion} from "../completion.js";
import {type Choice, type Dialect, schemaIn} from "./dialect.js";

/** Gemini's own API. Its OpenAI-compatible one has refused seeds, and does not promise log-probabilities. */

const FILTERS = ["SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII"];
const FINISH_REASONS: Record<string, string> = {
  STOP: "stop",
  MAX_TOKENS: "length",
  ...Object.fromEntries(FILTERS.map((reason) => [reason, `content_filter: ${reason}`])),
};

function request(body: Body): object {
  const {model, messages, response_format, ...parameters} = body;
  const {temperature, top_p, max_tokens, seed, stop, logprobs, top_logprobs, ...rest} = parameters;
  const schema = schemaIn(body);
  const generationConfig = {
    temperature,
    topP: top_p,
    maxOutputTokens: max_tokens,
    seed,
    stopSequences: stop,
    responseLogprobs: logprobs,
    logprobs: top_logprobs,
    responseMimeType: schema && "application/json",
    responseJsonSchema: schema,
    ...(rest.generationConfig as object),
  } satisfies Partial<Record<keyof GenerationConfig, unknown>>;
  const turns = messages.map(({role, content}) => ({
    role: role === "assistant" ? "model" : "user",
    parts: [{text: content}],
  }));
  const systemInstruction = messages[0].role === "system" ? turns.shift() : undefined;
  return {...rest, contents: turns, systemInstruction, generationConfig};
}

function choiceOf({content, finishReason, logprobsResult}: Candidate): Choice {
  const textOf = (isThought: boolean): string =>
    (content?.parts ?? []).map(({text = "", thought = false}) => (thought === isThought ? text : "")).join("");
  // The API leaves out a field that is zero.
  const measured = ({token = "", logProbability = 0}: LogprobsResultCandidate): {token: string; logprob: number} => ({
    token,
    logprob: logProbability,
  });
  const tokens = logprobsResult?.chosenCandidates?.map((chosen, at) => ({
    ...measured(chosen),
    top_logprobs: logprobsResult.topCandidates?.[at]?.candidates?.map(measured),
  }));
  return {
    finish_reason: FINISH_REASONS[String(finishReason)] ?? "abort",
    message: {content: textOf(false), reasoning: textOf(true) || undefined},
    logprobs: tokens && {content: tokens},
  };
}

export const gemini: Dialect = {
  url: ({url, name, id = name}) =>
    `${url.replace(/\/$/, "")}/models/${encodeURIComponent(id.replace(/^models\//, ""))}:generateContent`,
  headers: (key): Record<string, string> => (key ? {"x-goog-api-key": key} : {}),
  objection({messages}, {generationConfig}) {
    if (["maxOutputTokens", "candidateCount"].some((name) => name in Object(generationConfig))) {
      return "Recount sets maxOutputTokens and candidateCount itself, to keep to the budget. Use `thinking_tokens` for more room";
    }
    const hasLateSystem = messages.some(({role}, at) => role === "system" && at > 0);
    return hasLateSystem
      ? "Gemini takes a system message only at the start. Leave that condition out for this model"
      : undefined;
  },
  request,
  reply(received) {
    const {modelVersion, candidates, promptFeedback, usageMetadata: used} = (received ?? {}) as GenerateContentResponse;
    const blocked = promptFeedback?.blockReason && {finish_reason: `content_filter: ${promptFeedback.blockReason}`};
    const choice = blocked || (candidates?.[0] && choiceOf(candidates[0]));
    if (!choice) return received;
    const usage = used && {
      prompt_tokens: used.promptTokenCount,
      completion_tokens: used.candidatesTokenCount,
      total_tokens: used.totalTokenCount,
    };
    return {model: modelVersion, choices: [choice], usage} satisfies Completion;
  },
  batchLine: (key, body) => ({key, request: request(body)}),
};
