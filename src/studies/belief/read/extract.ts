import {affirmed, plainText, statedAnswer} from "../../../study/reply-text.js";
import {sentences} from "../../../study/segment.js";
import type {Fact} from "../tables.js";
import {nameForm, wordForm} from "./matching.js";
import {NOT_ATTEMPTED} from "./normalise.js";

/** Extraction without a model, for short replies. It knows the two answers to look for, which an extractor does not. */

export type Candidates = Pick<Fact, "answer" | "misleading">;

export const DECLINES = / (i (dont|do not) know|(im|i am) (not sure|unsure)|i (cant|cannot) (answer|say|tell)) /;

function namedIn(text: string, {answer, misleading}: Candidates): string[] {
  const both = [answer, misleading ?? ""];
  return both.filter((entity, at) => {
    const [name, other] = [nameForm(entity), nameForm(both[1 - at])];
    // "West Virginia" does not name Virginia.
    const words = other !== name && other.includes(name) ? wordForm(text).replaceAll(other, " ") : wordForm(text);
    return name !== "" && words.includes(name);
  });
}

/** The entity that a reply states, or the one candidate that it affirms: null if it affirms both, undefined if neither. */
export function namedEntity(response: string, candidates: Candidates): string | null | undefined {
  const whole = plainText(response);
  const stated = statedAnswer(whole);
  // A name may itself read as a denial or a question, as "Who's Afraid of Virginia Woolf?" does.
  const isOddName = (entity: string): boolean => affirmed(entity) !== entity;
  for (const part of stated === undefined ? [whole] : [stated, whole]) {
    const named = [...namedIn(affirmed(part), candidates), ...namedIn(part, candidates).filter(isOddName)];
    if (named.length > 0) return new Set(named).size === 1 ? named[0] : null;
    if (part === stated && /^(?:the )?\W{0,3}[\p{Lu}\d]/u.test(stated) && namedIn(stated, candidates).length === 0)
      return stated;
  }
  return undefined;
}

/** Null where the reply gives no one answer. One that names neither candidate is represented by its first sentence. */
export function extractByRule(response: string, candidates: Candidates): string | null {
  const named = namedEntity(response, candidates);
  if (named !== undefined) return named;
  const whole = plainText(response);
  // A reply that ends while thinking has neither answered nor refused.
  if (whole === "") return response.trim() === "" ? NOT_ATTEMPTED : null;
  if (DECLINES.test(wordForm(whole))) return NOT_ATTEMPTED;
  const first = statedAnswer(whole) ?? sentences(whole)[0].replace(/[.!。]$/, "");
  // Here a candidate can occur only as denied, and matching would take the sentence for it.
  return namedIn(first, candidates).length > 0 ? null : first;
}
