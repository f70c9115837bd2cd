import type {ModelRequest, Outcome, Parser, Reply, ReplyContent, Token} from "../../src/study/protocol.js";
import {withoutThinking} from "../../src/study/reply-text.js";

export interface ApiFault {
  message?: string;
  type?: string;
  code?: string | number;
  metadata?: {reasons?: unknown; patterns?: unknown; error_type?: string};
}

export interface RawToken {
  token: string;
  logprob: number;
  top_logprobs?: {token: string; logprob: number | null}[];
}

/** A chat completion as servers really send it. A stored one holds `error` only if a content filter or the model refused. */
export interface Completion {
  model?: string;
  error?: ApiFault;
  usage?: {
    prompt_tokens?: number;
    completion_tokens?: number;
    total_tokens?: number;
    completion_tokens_details?: {reasoning_tokens?: number} | null;
  };
  choices?: {
    finish_reason?: string | null;
    error?: ApiFault;
    logprobs?: {content?: RawToken[] | null} | null;
    message?: {
      content?: string | {type: string; text?: string}[] | null;
      refusal?: string | null;
      reasoning?: string | null;
      reasoning_content?: string | null;
    };
  }[];
}

/** What a body says has gone wrong, whatever its HTTP status. */
export function faultIn(body: unknown): ApiFault | undefined {
  const {error, choices} = ((Array.isArray(body) ? body[0] : body) ?? {}) as Completion;
  const choice = choices?.[0];
  const fault = error ?? choice?.error;
  // vLLM's batch runner puts a whole error body in the place of the error.
  if (fault) return typeof fault === "object" ? ((fault as Completion).error ?? fault) : {message: String(fault)};
  const reason = choice?.finish_reason;
  if (BROKEN_OFF.includes(String(reason))) return {message: "the server broke off its reply"};
  if (isFiltered(reason)) return undefined;
  if (!choice?.message) return {message: "the reply is not a chat completion"};
  // OpenRouter answers so while a host starts up. A model that chooses to say nothing still spends a token on stopping.
  const hasNotRun = !reason || (reason === "stop" && (body as Completion).usage?.completion_tokens === 0);
  const isBlank = !textOf({choices}) && !thinkingOf({choices}) && !choice.message.refusal;
  return hasNotRun && isBlank ? {message: "the server sent an empty reply"} : undefined;
}

/** The last is DeepSeek's. */
const BROKEN_OFF = ["error", "abort", "insufficient_system_resource"];
const VERDICTS = ["content_filter", "content_policy_violation", "invalid_prompt", "cyber_policy", "bio_policy"];

/** Gemini adds the cause, as in "content_filter: PROHIBITED_CONTENT". */
const isFiltered = (finishReason?: string | null): boolean => finishReason?.startsWith("content_filter") ?? false;

/** A reply that reached its limit with nothing but thinking in it. */
export function isSpentThinking(completion: Completion): boolean {
  return completion.choices?.[0]?.finish_reason === "length" && withoutThinking(textOf(completion)) === "";
}

/** The output tokens that are paid for. xAI and Gemini leave reasoning out of `completion_tokens`, but bill it. */
export function billedOutput({usage}: Completion): number | undefined {
  const {prompt_tokens = 0, completion_tokens: shown, total_tokens = 0, completion_tokens_details} = usage ?? {};
  if (shown === undefined && total_tokens === 0) return undefined;
  const reasoning = completion_tokens_details?.reasoning_tokens ?? 0;
  return Math.max((shown ?? 0) + (reasoning > (shown ?? 0) ? reasoning : 0), total_tokens - prompt_tokens);
}

/** A content filter's verdict, or a refusal through OpenRouter, comes as an error but is a result. */
export function isFilterVerdict({code, message, metadata}: ApiFault): boolean {
  const isTyped = ["content_policy_violation", "refusal"].includes(String(metadata?.error_type));
  const isGuardrail = Number(code) === 403 && (!!metadata?.patterns || /^Request blocked\b/.test(String(message)));
  const isAnthropics = message === "Output blocked by content filtering policy";
  return VERDICTS.includes(String(code)) || isAnthropics || isTyped || isGuardrail || !!metadata?.reasons;
}

export function lacksLogprobs(completion: Completion): boolean {
  const choice = completion.choices?.[0];
  return textOf(completion) !== "" && !choice?.logprobs?.content?.some((token) => token.top_logprobs?.length);
}

/** Everything but thinking that the server kept apart. */
export function textOf({choices}: Completion): string {
  const content = choices?.[0]?.message?.content ?? "";
  return Array.isArray(content) ? content.map((part) => (part.type === "text" ? part.text : "")).join("") : content;
}

export function thinkingOf({choices}: Completion): string {
  return choices?.[0]?.message?.reasoning ?? choices?.[0]?.message?.reasoning_content ?? "";
}

/** A local server may report the path of its weights, which can hold the author's name. */
export function reportedModel(name?: string): string | undefined {
  return name?.replace(/^(?:[/~.\\]|[a-z]:\\).*[\\/]/i, "");
}

export function toReply<Value>(
  id: string,
  completion: Completion,
  request: ModelRequest,
  parse: Parser<Value> = ({text}) => text as Value,
): Reply<Value> {
  const content = answerIn(completion, request.prefill ?? "");
  const isCut = completion.choices?.[0]?.finish_reason === "length";
  const isLost = isCut && !request.mayBeCut && !request.readIfCut?.(content);
  const failure = objectionIn(completion) ?? (isLost ? "truncated" : undefined);
  const value = failure ? undefined : parse(content);
  if (value !== undefined) return {...content, id, isCut, outcome: "answered", value};
  const outcome = failure ?? (isCut && withoutThinking(content.text) === "" ? "truncated" : "unparsable");
  return {...content, id, isCut, outcome, value: undefined};
}

function objectionIn({error, choices}: Completion): Extract<Outcome, "refused" | "filtered"> | undefined {
  const choice = choices?.[0];
  if (error?.metadata?.error_type === "refusal") return "refused";
  if (error || isFiltered(choice?.finish_reason)) return "filtered";
  return choice?.message?.refusal || choice?.finish_reason === "refusal" ? "refused" : undefined;
}

function answerIn(completion: Completion, prefill: string): ReplyContent {
  const whole = textOf(completion);
  // Some servers repeat the prefill and some do not.
  const written = whole.startsWith(prefill) ? whole.slice(prefill.length) : whole;
  const wasCut = completion.choices?.[0]?.finish_reason === "length";
  const text = written.slice(thinkingLength(written, wasCut));
  const raw = completion.choices?.[0]?.logprobs?.content ?? [];
  const spelled = raw.map(({token}) => token).join("");
  // Thinking that is missing from the text can still be among the tokens.
  let skip = thinkingLength(spelled, wasCut);
  if (skip === 0 && thinkingOf(completion)) skip = Math.max(0, spelled.lastIndexOf(text));
  const tokens: Token[] = prefill && raw.length > 0 ? [{token: prefill, alternatives: []}] : [];
  for (const one of raw) {
    if (skip <= 0 || one.token.length > skip) tokens.push(toToken(one));
    skip -= one.token.length;
  }
  return {text: prefill + text, tokens};
}

export function toToken({token, top_logprobs}: RawToken): Token {
  return {token, alternatives: (top_logprobs ?? []).filter(isMeasured)};
}

/** Later turns echo what this leaves, so a change here changes their keys. The reader sets other kinds of thinking aside. */
function thinkingLength(text: string, wasCut: boolean): number {
  const end = text.lastIndexOf("</think>");
  if (end < 0) return wasCut && text.trimStart().startsWith("<think>") ? text.length : 0;
  return text.length - text.slice(end + "</think>".length).trimStart().length;
}

/** OpenAI writes -9999 for a token that is below its cut-off. */
function isMeasured(alternative: {token: string; logprob: number | null}): alternative is Token["alternatives"][0] {
  return alternative.logprob !== null && alternative.logprob > -9999;
}

/** The reply that a plan supposes, in order to count the calls that would follow it. */
export function supposedCompletion({example, exampleRivals = [], prefill = "", logprobs}: ModelRequest): Completion {
  const written = example.startsWith(prefill) ? example.slice(prefill.length) : example;
  const content = ((logprobs && written.match(/[\p{L}\p{N}]+|./gsu)) || []).map((token) => ({
    token,
    logprob: 0,
    top_logprobs: [{token, logprob: 0}, ...exampleRivals.map((rival) => ({token: rival, logprob: -10}))],
  }));
  return {choices: [{finish_reason: "stop", message: {content: example}, logprobs: {content}}]};
}
