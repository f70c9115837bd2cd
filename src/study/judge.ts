import * as z from "zod";
import {type Parser, type ProtocolContext, type Reply, user} from "./protocol.js";
import {json} from "./replies.js";

export interface JudgeCall<Verdict extends string> {
  /** What to judge. The request for the reply's format is added to it. */
  prompt: string;
  /** Lower-case words. The first is what a plan assumes. */
  verdicts: readonly [Verdict, ...Verdict[]];
  /** One of the project's models; by default the tested one judges itself. */
  model?: string;
}

const WITHOUT_OUTER_MARKS = /[\p{L}\p{N}](?:.*[\p{L}\p{N}])?/su;

/** Reads `{"verdict": …}`, or a reply that is a verdict and nothing else. "Yes and no" is unparsable, not yes. */
export function verdictOf<Verdict extends string>(verdicts: readonly Verdict[]): Parser<Verdict> {
  const inJson = json(z.object({verdict: z.string()}));
  return (reply) => {
    const word = WITHOUT_OUTER_MARKS.exec((inJson(reply)?.verdict ?? reply.text).toLowerCase())?.[0];
    return verdicts.find((verdict) => verdict === word);
  };
}

/** Has a judge pick one of a few verdicts, at temperature 0. */
export function askJudge<Verdict extends string>(
  {ask}: Pick<ProtocolContext, "ask">,
  {prompt, verdicts, model}: JudgeCall<Verdict>,
): Promise<Reply<Verdict>> {
  const format = `Reply with a JSON object whose only field, "verdict", is one of: ${verdicts.join(", ")}.`;
  const request = {
    messages: [user(`${prompt}\n\n${format}`)],
    model,
    maxTokens: 32,
    temperature: 0,
    schema: z.strictObject({verdict: z.enum(verdicts)}),
    example: JSON.stringify({verdict: verdicts[0]}),
  };
  return ask(request, verdictOf(verdicts));
}

export const YES_OR_NO = ["yes", "no"] as const;
