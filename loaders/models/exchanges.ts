import {gzipSync} from "node:zlib";
import {type Exchange, exchangeFile, exchangeFiles} from "../../src/study/exchange.js";
import type {Outcome} from "../../src/study/protocol.js";
import {redact, redactAll} from "../../src/tables/redact.js";
import {billedOutput, textOf, thinkingOf, toToken} from "./completion.js";
import type {StoredResponse} from "./store.js";

/** Gathers an entry's exchanges into the files that its site serves. */
export class ExchangeFiles {
  private readonly members: Map<string, string[]>;

  constructor(private readonly entry: string) {
    this.members = new Map(exchangeFiles(entry).map((name) => [name, []]));
  }

  add(id: string, response: StoredResponse, outcome: Outcome): void {
    this.members.get(exchangeFile(this.entry, id))?.push(`"${id}":${JSON.stringify(toExchange(response, outcome))}`);
  }

  finish(): Record<string, Uint8Array> {
    return Object.fromEntries([...this.members].map(([name, members]) => [name, gzipSync(`{${members.join()}}`)]));
  }
}

/** Names each field that is published: a raw reply can also hold an account's id. */
function toExchange({model, revision, sample, time, request, reply}: StoredResponse, outcome: Outcome): Exchange {
  const {messages, ...parameters} = request;
  const choice = reply.choices?.[0];
  const spelled = choice?.logprobs?.content?.map(({token}) => token).join("") ?? "";
  const exchange = redactAll({
    model,
    revision,
    reported: reply.model,
    sample,
    time,
    messages,
    parameters,
    outcome,
    text: textOf(reply),
    thinking: thinkingOf(reply) || undefined,
    objection: choice?.message?.refusal || reply.error?.message,
    finish: choice?.finish_reason ?? undefined,
    usage: reply.usage && {input: reply.usage.prompt_tokens, output: billedOutput(reply)},
  });
  // Tokens would spell out, piece by piece, what was taken from the text.
  if (redact(spelled) !== spelled) return exchange;
  return {
    ...exchange,
    tokens: choice?.logprobs?.content?.map(toToken).map(({token, alternatives}) => ({
      token,
      alternatives: alternatives.map(({token, logprob}) => [token, Number(Math.exp(logprob).toPrecision(4))]),
    })),
  };
}
