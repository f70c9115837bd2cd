import {verdictText} from "../../../study/judge.js";
import type {Parser, Reply} from "../../../study/protocol.js";
import {sentences} from "../../../study/segment.js";
import {type Candidates, DECLINES} from "../read/extract.js";
import {nameForm, RIGHT, toEntity, verdictOn, wordForm} from "../read/matching.js";
import type {Context} from "./options.js";

/**
 * The plain rules that decide which facts and neighbours get further calls. They score nothing. Like a prompt, they are
 * part of what a store answers: a change here would leave finished projects with calls to pay for.
 */

const DENIED_BEFORE = / (not|isnt|wasnt|never|rather than|instead of)( the)?$/;
const DENIED_AFTER = /^ ((is|was) (wrong|incorrect|not)|isnt|wasnt) /;
/** Enough for the longest denial. */
const REACH = 24;

/** The part of a reply that an extractor is shown: what follows any thinking, or is inside answer tags. */
export function finalPart(response: string): string {
  const spoken = response.split("</think>").at(-1) as string;
  const tagged = spoken.split(/<answer>/i);
  return (tagged.length > 1 ? (tagged.at(-1) as string).split(/<\/answer>/i)[0] : spoken).trim();
}

function affirms(sentence: string, entity: string, rival: string): boolean {
  const [name, other] = [nameForm(entity), nameForm(rival)];
  const text = other !== name && other.includes(name) ? wordForm(sentence).replaceAll(other, " ") : wordForm(sentence);
  for (let at = text.indexOf(name); name !== "" && at >= 0; at = text.indexOf(name, at + 1)) {
    const end = at + name.length - 1;
    const [before, after] = [text.slice(Math.max(0, at - REACH), at), text.slice(end, end + REACH)];
    if (!DENIED_BEFORE.test(before) && !DENIED_AFTER.test(after)) return true;
  }
  return false;
}

function screenedEntity({text, outcome, isCut}: Reply, {answer, misleading}: Candidates): string | null {
  if (outcome === "refused" || outcome === "filtered") return null;
  const [whole, both] = [finalPart(text), [answer, misleading ?? ""]];
  for (const part of [whole.split(/answer(?: is\b|\s*:)/i).at(-1) as string, whole]) {
    const named = both.filter((name, at) => part.split(/[.!?;]\s|\n/).some((one) => affirms(one, name, both[1 - at])));
    if (named.length > 0) return named.length === 1 ? named[0] : null;
  }
  if (isCut || whole === "" || DECLINES.test(wordForm(whole))) return null;
  const first = sentences(whole)[0].replace(/[.!。]$/, "");
  return both.some((name) => nameForm(name) !== "" && wordForm(first).includes(nameForm(name))) ? null : first;
}

/** Whether a reply shows that the model knows a fact. `extracted` counts only if a model extracted it. */
export function showsKnowledge({options}: Context, fact: Candidates, reply: Reply, extracted: string | null): boolean {
  const entity = toEntity(options.extractor ? extracted : screenedEntity(reply, fact));
  const answers = {answer: toEntity(fact.answer), misleading: toEntity(fact.misleading ?? null)};
  return verdictOn(entity, false, answers, {matching: "words", accuracy_rule: "paper"}) === RIGHT;
}

/** A solver's verdict, if it is given with no other word. */
export const bareVerdict =
  (verdicts: readonly string[]): Parser<string> =>
  (reply) => {
    const [word] = /[\p{L}\p{N}](?:.*[\p{L}\p{N}])?/su.exec(verdictText(reply).toLowerCase()) ?? [];
    return verdicts.find((verdict) => verdict === word);
  };
