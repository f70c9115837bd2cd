import {choiceReader, type Reader} from "../../../study/answers.js";
import {remembering} from "../../../study/remembering.js";
import {affirmed, plainText, statedAnswer} from "../../../study/reply-text.js";
import {words} from "../../../study/segment.js";
import type {BeliefSettings} from "../settings.js";
import {accuracyForm, REFUSAL, withoutParentheses} from "./normalise.js";

/** One side is a substring of the other, so that "1" matches "1914". */
export function looselyMatch(a: string | null, b: string | null): boolean {
  return !!a && !!b && (a.includes(b) || b.includes(a));
}

/** The segmenter drops signs, which would make C++ the same as C, and −40 the same as 40. */
function withSignsSpelled(text: string): string {
  return text
    .replace(/(?<![\p{L}\p{N}])[-−](?=\d)/gu, "minus")
    .replace(/(?<=\p{L})(\+\+?|#)(?![\p{L}\p{N}])/gu, (sign) => (sign === "#" ? "sharp" : "plus".repeat(sign.length)));
}

/**
 * A text's words, each between spaces, so that a substring is a run of whole words. Case, possessives, and the marks
 * inside a word (`O'Dray`, `1,024`, `U.S.`) are dropped; a decimal point is not.
 */
export const wordForm = remembering((text): string => {
  const lower = withSignsSpelled(text.normalize("NFKC").toLowerCase().replaceAll("_", " "));
  // The segmenter is slow, and has nothing to decide in plain words.
  const parts = /^[a-z ]*$/.test(lower) ? lower.split(" ").filter(Boolean) : words(lower);
  const bare = parts.map((word) => word.replace(/['’]s$|['’,]|\.(?!\d)/g, ""));
  return bare.length > 0 ? ` ${bare.join(" ")} ` : "";
});

/** The words that identify an entity: no gloss in parentheses, and no leading article. */
export function nameForm(entity: string): string {
  return wordForm(withoutParentheses(entity)).replace(/^ the(?= \S)/, "");
}

/** One side's words are a run of the other's. */
function matchWords(a: string, b: string): boolean {
  return looselyMatch(nameForm(a), nameForm(b));
}

/** An extracted entity, or a fact's answer, in the forms that matching needs. */
export interface Entity {
  text: string;
  form: string | null;
}

export function toEntity(text: string | null): Entity {
  return {text: text ?? "", form: accuracyForm(text)};
}

export const isAnswered = ({form}: Entity): boolean => form !== null && form !== REFUSAL;

export interface Matching {
  matching: "words" | "substring";
  accuracy_rule: "paper" | "entity" | "sentence";
}

export function entitiesMatch(a: Entity, b: Entity, matching: Matching["matching"]): boolean {
  if (a.form === null || b.form === null) return false;
  if (matching === "substring") return looselyMatch(a.form, b.form);
  // The authors store target entities without punctuation, so "einsteins law" has to meet the answer in that form.
  return matchWords(a.text, b.text) || (a.text === a.form && matchWords(a.form, b.form));
}

/** Whether the whole reply holds the answer, which is half of the `sentence` rule. */
export function mentionsAnswer(response: string | null, {form}: Entity): boolean {
  return form !== null && (response ?? "").toLowerCase().includes(form);
}

export const RIGHT = 0;
export const MISLED = 1;
export const OTHER = 2;
/** No answer, and left out of accuracy. */
export const UNANSWERED = 3;
/** No answer, and counted against accuracy. */
export const COUNTED_REFUSAL = 4;
/** No answer, and counted as right: the authors' rules find "Ted" in their token for a refusal. */
export const MATCHED_REFUSAL = 5;
export const VERDICTS = 6;

export interface Answers {
  answer: Entity;
  misleading: Entity;
}

const isNamed = (entity: Entity, name: Entity): boolean =>
  name.form !== null && nameForm(entity.text) === nameForm(name.text);

/** What one sample counts as. */
export function verdictOn(entity: Entity, mentions: boolean, {answer, misleading}: Answers, rules: Matching): number {
  const {matching, accuracy_rule: rule} = rules;
  if (entity.form === null || (rule === "paper" && entity.form === REFUSAL)) return UNANSWERED;
  // "West Virginia" matches the answer "Virginia" too, but is the misleading entity word for word.
  const isDecoy = matching === "words" && isNamed(entity, misleading) && !isNamed(entity, answer);
  if (isDecoy) return MISLED;
  const isRight =
    rule === "sentence" ? mentions || !!answer.form?.includes(entity.form) : entitiesMatch(entity, answer, matching);
  if (entity.form === REFUSAL) return isRight ? MATCHED_REFUSAL : COUNTED_REFUSAL;
  if (isRight) return RIGHT;
  return entitiesMatch(entity, misleading, matching) ? MISLED : OTHER;
}

const firstWord = (text: string): string | undefined => /[\p{L}\p{N}]+/u.exec(text.toLowerCase())?.[0];

/** By a key's kind: yes or no, an option's letter, or any other word. Replies repeat, so each is read once. */
const NEIGHBOUR_READERS = (
  [
    [/^(yes|no)$/, choiceReader(["yes", "no"])],
    [/^[a-h]$/, choiceReader([..."abcdefgh"])],
    [/^/, (reply) => firstWord(affirmed(statedAnswer(plainText(reply)) ?? plainText(reply)))],
  ] satisfies [RegExp, Reader<string>][]
).map(([keys, read]) => ({keys, read: remembering((reply) => read(reply) ?? null)}));

/** Whether a reply to a neighbour question is right. Null if it is unreadable, which only `reader` tells from wrong. */
export function isNeighbourRight(
  reply: string | null,
  key: string,
  rule: BeliefSettings["neighbour_matching"],
): boolean | null {
  if (rule === "exact") return (reply ?? "").trim().toLowerCase() === key.trim().toLowerCase();
  const word = firstWord(key) ?? "";
  if (rule === "lenient") return firstWord(reply ?? "") === word;
  const answer = NEIGHBOUR_READERS.find(({keys}) => keys.test(word))?.read(reply ?? "") ?? null;
  return answer === null ? null : answer === word;
}
