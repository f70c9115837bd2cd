import * as z from "zod";
import {choiceForm, choiceReader} from "./answers.js";
import {type Parser, type ProtocolContext, type Reply, type ReplyContent, user} from "./protocol.js";
import {aloud, json} from "./replies.js";
import {plainText, statedAnswer} from "./reply-text.js";

export interface JudgeCall<Verdict extends string> {
  /** What to judge. The request for the reply's format is added to it. */
  prompt: string;
  /** The first is what a plan assumes. */
  verdicts: readonly [Verdict, ...Verdict[]];
  /** One of the project's models; by default the tested one judges itself. */
  model?: string;
}

/** Reads `{"verdict": …}`, or a verdict that is stated or opens the reply. "Yes and no" is unparsable, not yes. */
export function verdictOf<Verdict extends string>(verdicts: readonly Verdict[]): Parser<Verdict> {
  const read = choiceReader(verdicts);
  return aloud((reply) => {
    const text = plainText(verdictText(reply));
    const verdict = read(text);
    // A judge's reasons name both verdicts as a matter of course, so a mention among them decides nothing.
    return verdict && (statedAnswer(text) || choiceForm(text).startsWith(choiceForm(verdict))) ? verdict : undefined;
  });
}

const inJson = json(z.object({verdict: z.string()}));

export const verdictText = (reply: ReplyContent): string => inJson(reply)?.verdict ?? reply.text;

/** Has a judge pick one of a few verdicts, at temperature 0. */
export function askJudge<Verdict extends string>(
  {ask}: Pick<ProtocolContext, "ask">,
  {prompt, verdicts, model}: JudgeCall<Verdict>,
  parse = verdictOf(verdicts),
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
  return ask(request, parse);
}

export const YES_OR_NO = ["yes", "no"] as const;
