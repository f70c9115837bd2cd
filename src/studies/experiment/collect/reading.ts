import * as z from "zod";
import {sum} from "../../../stats/vectors.js";
import {choiceReader, numberReader, type Reader} from "../../../study/answers.js";
import type {Parser} from "../../../study/protocol.js";
import {aloud, json, likeliest, optionProbabilities} from "../../../study/replies.js";
import type {Options} from "./options.js";

type Answer = NonNullable<Options["answer"]>;

/** The columns that one reply gives: `answer`, and with probabilities also `mass` and a `p_` for each choice. */
export type Reading = Record<string, string | number | null>;

/** The answer's token follows any thinking, any "Answer:" and any marks. */
const BEFORE_CHOICE = /^(?:.*\[\/think\])?(?:.{0,200}?answer(?: is\b|\**:))?[\s*_:("'`[]*/is;

export function readingColumns(answer: Answer | undefined, keys: readonly string[]): string[] {
  if (!answer?.probabilities) return answer ? ["answer"] : [];
  return ["answer", "mass", ...[...(answer.choices ?? []), ...keys].map((name) => `p_${name}`)];
}

/** `keys` holds the choice that each of the item's key columns names. */
export function probabilityParser(choices: readonly string[], keys: Record<string, string | null>): Parser<Reading> {
  // "Yes" and "yes" are one choice. The article "a" is not the letter A.
  const spellings = choices.map((choice) => {
    const lower = choice.toLowerCase();
    return choice.length > 1
      ? [...new Set([choice, lower, lower[0].toUpperCase() + lower.slice(1), choice.toUpperCase()])]
      : [choice];
  });
  const all = spellings.flat();
  return (reply) => {
    // Where the model wrote something else, the choices' slight chances in that place are no answer.
    const [written = ""] = /^[\p{L}\p{N}]+/u.exec(reply.text.replace(BEFORE_CHOICE, "")) ?? [];
    const reading = all.includes(written) && optionProbabilities(reply, all, BEFORE_CHOICE);
    if (!reading) return undefined;
    const probabilities = spellings.map(
      (own) => sum(own.map((one) => reading.probabilities[all.indexOf(one)] ?? 0)) || null,
    );
    const {mass} = reading;
    const named = [...choices.map((choice) => [choice, choice]), ...Object.entries(keys)];
    const shares = named.map(([name, choice]) => [
      `p_${name}`,
      probabilities[choices.indexOf(choice as string)] ?? null,
    ]);
    return {answer: choices[likeliest(probabilities) as number], mass, ...Object.fromEntries(shares)};
  };
}

/** A pattern or a field narrows the reply down, and what is left is read as a choice, a number or itself. */
export function textParser(
  {choices, number, pattern, field}: Answer,
  texts: readonly (string | null)[],
): Parser<Reading> {
  const narrow = pattern ? lastMatch(pattern) : field ? fieldOf(field) : (text: string) => text;
  let read: Reader<string | number> = (text) => text.trim() || undefined;
  if (choices) read = choiceReader(choices, texts);
  if (number) read = numberReader(number === true ? undefined : number);
  return aloud(({text}) => {
    const answer = read(narrow(text) ?? "");
    return answer === undefined ? undefined : {answer};
  });
}

function lastMatch(pattern: string): Reader<string> {
  const expression = new RegExp(pattern, "gm");
  return (text) => {
    const match = [...text.matchAll(expression)].at(-1);
    return match && (match.slice(1).find((group) => group !== undefined) ?? match[0]);
  };
}

function fieldOf(path: string): Reader<string> {
  const value: z.ZodType<string> = z.union([z.string(), z.number(), z.boolean()]).transform(String);
  const read = json(
    path.split(".").reduceRight((inner, name) => z.object({[name]: inner}).transform((object) => object[name]), value),
  );
  return (text) => read({text, tokens: []});
}
