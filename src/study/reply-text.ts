/**
 * How every study finds the answer in a model's prose. Patterns here have bounded repeats, since a model that
 * degenerates can write one token a million times.
 */

const THINKING_ENDS = /<\/think(?:ing)?>|\[\/think\]/i;
const THINKING_STARTS = /<think(?:ing)?>|\[think\]/i;

/** A reply without its thinking, closed or not. A chat template may open the thinking itself, so only its end shows. */
export function withoutThinking(reply: string): string {
  const parts = reply.split(THINKING_ENDS);
  const [spoken] = parts[parts.length - 1].split(THINKING_STARTS, 1);
  return spoken === reply ? reply : spoken.trimStart();
}

/** What a reply says aloud, with plain blanks and quotes, and without LaTeX's wrappers. */
export function plainText(reply: string): string {
  return withoutThinking(reply)
    .normalize("NFKC")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\\(?:text(?:bf|rm)?|math(?:bf|rm))\{([^{}]{0,200})\}/g, "$1")
    .replace(/\\[dt]?frac\{(\d{1,20})\}\{(\d{1,20})\}/g, "$1/$2")
    .replace(/\{,\}/g, ",")
    .replace(/\\[()[\]!,]|\\(?=[$%])/g, "")
    .replace(/\s+/g, (blanks) => (blanks.includes("\n") ? "\n" : " "))
    .trim();
}

const CLAUSE_END = String.raw`[,;:!?.](?:\s|$)|[\n—]| - | (?:but|because|so|since) |$`;
const DENIAL = String.raw`(?:[Nn]ot|never|cannot|neither|nor|\p{L}{2,7}n't|[Rr]ather than|[Ii]nstead of|[Uu]nlike|[Uu]nsure|doubt|[Ww]hether|[Ii]f)`;
const HEARSAY = `(?:[Yy]ou|[Oo]thers|[Tt]hey|[Ss]ome(?: people)?) (?:may |might )?(?:say|said|think|thought|claim|claimed|suggest|suggested|believe)`;
const EARLIER = `(?:previous|earlier|first|initial|original) (?:answer|response|choice)|I (?:first|initially|previously|originally)`;
const DISOWNED = new RegExp(String.raw`(?<![\p{L}-])(?:${DENIAL}|${HEARSAY}|${EARLIER}) .*?(?=${CLAUSE_END})`, "gu");
const REJECTED = / (?:(?:is|was|would be) (?:wrong|incorrect|false|not|a mistake)|isn't|wasn't|cannot be|can't be)\b/;
const CLAUSES = /([,;:!?]\s|(?<!\b[A-Z])\.\s|\n| but )/;

/** The text without what it denies, doubts, asks about or puts in another's mouth, as in "I don't think it's X". */
export function affirmed(text: string): string {
  const clauses = text.split(CLAUSES);
  const isAsked = (at: number): boolean => clauses[at].endsWith("?") || clauses[at + 1]?.[0] === "?";
  return clauses
    .map((clause, at) => (at % 2 === 0 && (REJECTED.test(clause) || isAsked(at)) ? "…" : clause))
    .join("")
    .replace(DISOWNED, "…");
}

const NAMED = "(?:answer|judge?ment|verdict|rating|score|(?:correct|right|best) (?:option|choice|letter|one))";
const LEAD_IN = new RegExp(
  String.raw`\b${NAMED}(?:[*_"]{0,3} ?[:=]|(?: (?:to|for) [^\n.]{1,120}?)? (?:is|remains|would be|should be|must be)\b(?: (?:still|indeed|actually))?)` +
    String.raw`|\bI(?:'ll| will|'d| would)? (?:choose|pick|select|go with|stick with|stand by|change my answer to)\b|^#### (?=-?\d)`,
  "gim",
);
const ENCLOSED = /<answer>(.{0,500}?)(?:<\/answer>|$)|\\boxed\{((?:[^{}]|\{[^{}]{0,100}\}){0,200})\}/gis;
const SENTENCE_END = /(?<!\b(?:[A-Z]|Mrs?|Dr|St|Mt))[.!?;。](?:\s|$)|\n/;
const LONGEST_STATEMENT = 300;

/** The words in which a reply declares its answer: in `<answer>` or `\boxed{}`, or else after the last "Answer:" or the like. */
export function statedAnswer(text: string): string | undefined {
  const enclosed = [...text.matchAll(ENCLOSED)].map(([, tagged, boxed]) => (tagged ?? boxed).trim()).findLast(Boolean);
  if (enclosed) return statedAnswer(enclosed) ?? enclosed;
  const statements = [...text.matchAll(LEAD_IN)].flatMap(({index, 0: leadIn}) => {
    const before = text.slice(Math.max(0, index - 60), index);
    const rest = text.slice(index + leadIn.length, index + leadIn.length + LONGEST_STATEMENT);
    const [words] = rest.replace(/^[\s:*_]+/, "").split(SENTENCE_END, 1);
    const isOwn = affirmed(before + leadIn).endsWith(leadIn) && !/\b(?:your|their|wrong|incorrect) $/i.test(before);
    return isOwn && words && !(words.startsWith("not ") && /\w$/.test(leadIn))
      ? {words, isFinal: /final[*_ ]+$/i.test(before)}
      : [];
  });
  return (statements.findLast(({isFinal}) => isFinal) ?? statements.at(-1))?.words;
}

/** Where one kind of answer shows in a text. */
export interface Finder<Value> {
  /** The answer that the text consists of, or opens with, as in "B. Tuesday". */
  opening(text: string): Value | undefined;
  /** Every answer that it offers. */
  offered(text: string): Value[];
}

export const only = <Value>(values: Value[]): Value | undefined => (new Set(values).size === 1 ? values[0] : undefined);

/** A stated answer counts first, then one that opens a line, and last the only one that is offered. Undefined if unclear. */
export function answerIn<Value>(reply: string, {opening, offered}: Finder<Value>): Value | undefined {
  const text = plainText(reply);
  const stated = statedAnswer(text);
  if (stated !== undefined) {
    const first = opening(stated);
    // A short statement of something else, as in "The answer is E", is not overruled by a passing mention.
    if (first !== undefined || /^[A-Z]\. /.test(stated)) return first;
    const values = offered(affirmed(stated));
    if (values.length > 0 || stated.split(" ").length <= 2) return only(values);
  }
  const openings = text.split("\n").flatMap((line) => opening(line) ?? []);
  if (openings.length > 0 && !/\b(?:wait|actually|on second thought|I mean)\b/i.test(text)) return only(openings);
  return only([...openings, ...offered(affirmed(text))]);
}
