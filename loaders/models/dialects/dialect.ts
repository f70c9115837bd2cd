import type {Body} from "../call.js";
import type {Completion} from "../completion.js";
import type {Model} from "../settings.js";

/** How one kind of server is spoken to. Keys, the store and the studies see chat completions alone. */
export interface Dialect {
  url(model: Model): string;
  headers(key: string): Record<string, string>;
  /** Why the server would not do what a request asks, if so, with a remedy. It is said before any call is made. */
  objection?(body: Body, added: Record<string, unknown>): string | undefined;
  request(body: Body, model: Model): object;
  /** Passes an error on as it is. */
  reply(received: unknown): unknown;
  /** One request in a batch's input file. */
  batchLine(key: string, body: Body): object;
}

export const NO_LOGPROBS =
  "Use a model that returns them or, in an experiment or the conformity study, list this one under `without_logprobs` in `collect`";

/** OpenAI's chat API. */
export const chat: Dialect = {
  url: ({url}) => url.replace(/\/?$/, "/chat/completions"),
  headers: (key): Record<string, string> => (key ? {authorization: `Bearer ${key}`} : {}),
  request: (body) => body,
  reply: (received) => received,
  batchLine: (key, body) => ({custom_id: key, method: "POST", url: "/v1/chat/completions", body}),
};

export function schemaIn({response_format}: Body): Record<string, unknown> | undefined {
  return (response_format as {json_schema?: {schema: Record<string, unknown>}} | undefined)?.json_schema?.schema;
}

export type Choice = NonNullable<Completion["choices"]>[number];
