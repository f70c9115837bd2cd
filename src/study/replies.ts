import type * as z from "zod";
import type {Parser, ReplyContent} from "./protocol.js";
import {withoutThinking} from "./reply-text.js";

/**
 * Reads the JSON object in a reply, whatever prose or code fence surrounds it. A reply that holds two valid objects
 * which disagree, such as an echoed example and an answer, is unparsable.
 */
export function json<Schema extends z.ZodType>(schema: Schema): Parser<z.output<Schema>> {
  return ({text}) => {
    const values = objectsIn(text).flatMap((object) => {
      const parsed = schema.safeParse(object);
      return parsed.success ? [parsed.data] : [];
    });
    return values.slice(1).every((value) => JSON.stringify(value) === JSON.stringify(values[0]))
      ? values[0]
      : undefined;
  };
}

/** Sets every kind of thinking aside before `parse` reads a reply. Scores and verdicts are read so. */
export function aloud<Value>(parse: Parser<Value>): Parser<Value> {
  return ({text, tokens}) => parse({text: withoutThinking(text), tokens});
}

const OBJECT_START = /\{\s*"/y;

/** A brace in prose may never close, and would hide every object after it. */
function opensObject(text: string, at: number): boolean {
  OBJECT_START.lastIndex = at;
  return OBJECT_START.test(text);
}

function objectsIn(text: string): unknown[] {
  const objects: unknown[] = [];
  let [depth, start, inString] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === "\\") at++;
      else inString = character !== '"';
    } else if (character === '"') inString = depth > 0;
    else if (character === "{" && (depth > 0 || opensObject(text, at))) {
      if (depth++ === 0) start = at;
    } else if (character === "}" && depth > 0 && --depth === 0) {
      try {
        objects.push(JSON.parse(text.slice(start, at + 1)));
      } catch {
        // Braces in prose.
      }
    }
  }
  return objects;
}

export interface OptionReading {
  /** For each option, its share of `mass`. One that is below the server's cut-off is null, which is not zero. */
  probabilities: (number | null)[];
  /** The probability of all the options together, before normalising. */
  mass: number;
}

/**
 * Reads the probabilities of options such as `A` or `7` at the answer token: the one that follows `after`, or else the
 * first that is not blank. Spellings of one option (`A`, ` A`, `A)`) are added up. Each option must fit in one token.
 */
export function optionProbabilities(
  {tokens}: ReplyContent,
  options: readonly string[],
  after = /^/,
): OptionReading | undefined {
  const text = tokens.map(({token}) => token).join("");
  const match = after.exec(text);
  if (!match) return undefined;
  const end = match.index + match[0].length;
  const position = end + Math.max(0, text.slice(end).search(/\S/));
  let start = 0;
  for (const {token, alternatives} of tokens) {
    if (start + token.length <= position) {
      start += token.length;
      continue;
    }
    // The answer may share its token with what comes before it, as in `(B`.
    const lead = token.slice(0, position - start).trim();
    const sums: (number | null)[] = options.map(() => null);
    // Relative to the likeliest token, so that tiny probabilities keep their ratios.
    const top = Math.max(...alternatives.map(({logprob}) => logprob));
    for (const alternative of alternatives) {
      const spelling = alternative.token.trimStart();
      if (!spelling.startsWith(lead)) continue;
      const [word] = /^[\p{L}\p{N}]*/u.exec(spelling.slice(lead.length).trimStart()) as RegExpExecArray;
      const option = options.indexOf(word);
      if (option >= 0) sums[option] = (sums[option] ?? 0) + Math.exp(alternative.logprob - top);
    }
    const total = sums.reduce<number>((total, sum) => total + (sum ?? 0), 0);
    const probabilities = sums.map((sum) => (sum === null ? null : sum / total));
    return total > 0 ? {probabilities, mass: total * Math.exp(top)} : undefined;
  }
  return undefined;
}

/** The place of the largest known probability, other than `except`. Ties go to the option listed first. */
export function likeliest(probabilities: readonly (number | null)[], except = -1): number | undefined {
  let best: number | undefined;
  probabilities.forEach((probability, option) => {
    if (probability === null || option === except) return;
    if (best === undefined || probability > (probabilities[best] as number)) best = option;
  });
  return best;
}
