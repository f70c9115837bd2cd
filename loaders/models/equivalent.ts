import {hash} from "node:crypto";
import {type Body, type Call, NO_PENALTIES, outputLimit, seedFor, sortedJson, withLineFeeds} from "./call.js";
import {type Completion, isSpentThinking, reportedModel} from "./completion.js";

/**
 * A stored response can answer a call whose key is not its own: after the output limit was raised, or where a checkout
 * has other line endings. This hash leaves out what such calls differ in.
 */
export function likenessOf(key: string, revision: string | number, sample: number, body: Body): string {
  const {max_tokens, max_completion_tokens, ...rest} = body;
  rest.model = reportedModel(String(body.model));
  rest.messages = withLineFeeds(body.messages);
  if (body.seed === seedFor(key)) delete rest.seed;
  for (const name of Object.keys(NO_PENALTIES)) if (body[name] === 0) delete rest[name];
  return hash("sha256", `${revision}\0${sample}\0${sortedJson(rest)}`, "base64");
}

/** Whether a reply under another output limit is one that this call's limit could have given. */
export function suitsLimit({body, request}: Call, asked: Body, reply: Completion): boolean {
  const [limit, former] = [outputLimit(body), outputLimit(asked)];
  if (former >= limit) return former === limit || (reply.usage?.completion_tokens ?? former) <= limit;
  if (reply.choices?.[0]?.finish_reason !== "length") return true;
  return request.mayBeCut === true && former >= request.maxTokens && !isSpentThinking(reply);
}
