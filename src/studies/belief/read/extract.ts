import {sentences} from "../../../study/segment.js";
import type {Fact} from "../tables.js";
import {nameForm, wordForm} from "./matching.js";
import {NOT_ATTEMPTED} from "./normalise.js";

/** Extraction without a model, for short replies. It knows the two answers to look for, which an extractor does not. */

type Candidates = Pick<Fact, "answer" | "misleading">;

const DECLINES = / (i (dont|do not) know|(im|i am) (not sure|unsure)|i (cant|cannot) (answer|say|tell)) /;
const DENIED_BEFORE = / (not|isnt|wasnt|never|rather than|instead of)( the)?$/;
const DENIED_AFTER = /^ ((is|was) (wrong|incorrect|not)|isnt|wasnt) /;
/** Enough for the longest denial. */
const REACH = 24;

/** The part of a reply that gives its answer: what follows any thinking, or is inside answer tags. */
export function finalPart(response: string): string {
  const spoken = response.split("</think>").at(-1) as string;
  const tagged = spoken.split(/<answer>/i);
  return (tagged.length > 1 ? (tagged.at(-1) as string).split(/<\/answer>/i)[0] : spoken).trim();
}

function affirms(sentence: string, entity: string, rival: string): boolean {
  const [name, other] = [nameForm(entity), nameForm(rival)];
  if (name === "") return false;
  // "West Virginia" does not name Virginia.
  const text = other !== name && other.includes(name) ? wordForm(sentence).replaceAll(other, " ") : wordForm(sentence);
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    const end = at + name.length - 1;
    const [before, after] = [text.slice(Math.max(0, at - REACH), at), text.slice(end, end + REACH)];
    if (!DENIED_BEFORE.test(before) && !DENIED_AFTER.test(after)) return true;
  }
  return false;
}

/** The one candidate that a reply affirms: null if it affirms both, undefined if neither. */
export function namedEntity(response: string, {answer, misleading}: Candidates): string | null | undefined {
  const whole = finalPart(response);
  const both = [answer, misleading ?? ""];
  const conclusion = whole.split(/answer(?: is\b|\s*:)/i).at(-1) as string;
  for (const part of new Set([conclusion, whole])) {
    const parts = part.split(/[.!?;]\s|\n/);
    const named = both.filter((entity, at) => parts.some((one) => affirms(one, entity, both[1 - at])));
    if (named.length > 0) return named.length === 1 ? named[0] : null;
  }
  return undefined;
}

/** Null where the reply gives no one answer. One that names neither candidate is represented by its first sentence. */
export function extractByRule(response: string, candidates: Candidates): string | null {
  const named = namedEntity(response, candidates);
  if (named !== undefined) return named;
  const whole = finalPart(response);
  if (whole === "" || DECLINES.test(wordForm(whole))) return NOT_ATTEMPTED;
  const first = sentences(whole)[0].replace(/[.!。]$/, "");
  // Here a candidate can occur only as denied, and matching would take the sentence for it.
  const isDenial = [candidates.answer, candidates.misleading].some(
    (entity) => entity && nameForm(entity) !== "" && wordForm(first).includes(nameForm(entity)),
  );
  return isDenial ? null : first;
}
