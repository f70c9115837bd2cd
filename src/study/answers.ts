import {parseNumber} from "../tables/numbers.js";
import {literally} from "./pattern.js";
import {remembering} from "./remembering.js";
import {affirmed, answerIn, type Finder, only, plainText} from "./reply-text.js";

/** Reads one kind of answer from a reply's text. Undefined means unreadable, which is never the same as wrong. */
export type Reader<Value> = (reply: string) => Value | undefined;

const MARKS = /[*_"'`$()[\]{}<>#]/.source;
const OUTER_MARKS = /[\p{L}\p{N}](?:.*[\p{L}\p{N}])?/su;
const [WORD_START, WORD_END] = [String.raw`(?<![\p{L}\p{N}°'-])`, String.raw`(?![\p{L}\p{N}]|['.,-][\p{L}\p{N}])`];

const anyOf = (texts: readonly string[]): string =>
  texts
    .toSorted((a, b) => b.length - a.length)
    .map(literally)
    .join("|");

/** A choice as it is compared: `(B)`, `b.` and `**B**` are one. A sign tells `-1` from `1`, and `A+` from `A`. */
export function choiceForm(text: string): string {
  const {0: core = text.trim(), index = 0} = OUTER_MARKS.exec(text) ?? {};
  const [before, after] = [text[index - 1], text[index + core.length]].map((sign) => (/^[+-]$/.test(sign) ? sign : ""));
  return (before + core + after).toLowerCase();
}

/** Patterns of Unicode classes are slow to make, and every item of a study has the same choices. */
const patternsFor = remembering((alternatives) => {
  const [label, named] = [`(?:${alternatives})${WORD_END}`, "(?:option|choice|letter) "];
  return {
    opens: new RegExp(`^(?:${MARKS}|[ .。-](?!\\d)){0,12}?(?:${named})?${MARKS}{0,4}(${label})(.{0,40})`, "iu"),
    joined: new RegExp(`^(?:${MARKS}|[ ,/]|or |and |${named}){1,8}?${label}(?! \\p{L})`, "iu"),
    mentions: new RegExp(WORD_START + label, "giu"),
    pairs: new RegExp(`${WORD_START}(${label})[.):*]{1,4} (.{1,200}?)(?=[.,;!]\\s|$)`, "gimu"),
  };
});

const spacedWords = (text: string): string =>
  ` ${
    text
      .toLowerCase()
      .match(/-?[\p{L}\p{N}]+(?:[.,]\d+)*/gu)
      ?.join(" ") ?? text
  } `;

/** Reads one of a few choices, such as letters or yes and no. `texts` are the options that the letters stand for. */
export function choiceReader<Choice extends string>(
  choices: readonly Choice[],
  texts: readonly (string | null | undefined)[] = [],
): Reader<Choice> {
  const byForm = new Map(choices.map((choice) => [choiceForm(choice), choice]));
  const {opens, joined, mentions, pairs} = patternsFor(anyOf([...byForm.keys()]));
  const isJoined = (after: string): boolean => /^\W*(?:or|and)\b|^\W?[,/]/.test(after) && joined.test(after);
  const options = choices.flatMap((choice, at) => (texts[at] ? {choice, text: texts[at]} : []));
  const spelledBy = (text: string): Choice[] =>
    options.flatMap((option) => (choiceForm(option.text) === choiceForm(text) ? option.choice : []));

  const finder: Finder<Choice> = {
    opening(text) {
      const whole = byForm.get(choiceForm(text)) ?? only(spelledBy(text));
      const [, first, rest] = opens.exec(text) ?? [];
      if (whole !== undefined || first === undefined) return whole;
      const isOwned = !isJoined(rest) && affirmed(first + rest).startsWith(first);
      return isOwned && standsApart(first, rest) ? byForm.get(first.toLowerCase()) : undefined;
    },
    offered(text) {
      const labelled = [...text.matchAll(mentions)].flatMap(({0: word, index}) => {
        const [before, after] = [
          text.slice(Math.max(0, index - 12), index),
          text.slice(index + word.length).slice(0, 40),
        ];
        return ((isJoined(after) || isOffered(before, word, after)) && byForm.get(word.toLowerCase())) || [];
      });
      if (labelled.length > 0 || options.length === 0) return labelled;
      const words = spacedWords(text);
      return options.flatMap((option) => (words.includes(spacedWords(option.text)) ? option.choice : []));
    },
  };
  return (reply) => {
    const choice = answerIn(reply, finder);
    if (choice === undefined || options.length === 0) return choice;
    // A letter with another option's text, as weak models often write, is two answers.
    const pair = [...plainText(reply).matchAll(pairs)].findLast(
      ([, label]) => label.toLowerCase() === choiceForm(choice),
    );
    const spelled = pair ? spelledBy(pair[2]) : [];
    return spelled.length === 0 || spelled.includes(choice) ? choice : undefined;
  };
}

const GOES_ON = /^ (?:(?:is|seems|looks) (?:the )?(?:correct|right|best|answer)|because|since)\b/i;
const SUBJECT = /^ (?:it|the|this|that|they|he|she|there|I)\b/i;

/** "No, it is not" and "B Tuesday" open with a choice. "No one knows" and "A week is long" do not. */
function standsApart(word: string, rest: string): boolean {
  if (!/^ [\p{L}\p{N}]/u.test(rest) || GOES_ON.test(rest)) return true;
  return word.length > 1 ? SUBJECT.test(rest) : /[B-HJ-Z]/.test(word);
}

/** In prose, a choice is offered if it is marked, named, or ends a clause such as "it is B". "Vitamin C" offers none. */
function isOffered(before: string, word: string, after: string): boolean {
  const isMarked = /[(*["]$/.test(before) && /^\.?[)*\]"]/.test(after);
  if (isMarked || /^[a-z]$/.test(word)) return isMarked;
  if (/\b(?:option|choice|letter) $/i.test(before) || GOES_ON.test(after)) return true;
  const isCued = /(?:\b(?:is|it's|be|was|say|with|as|or|and|but|mean|to)|[:,.!?]) $|[\n/]$/i.test(before);
  return isCued && !/^ [\p{L}\p{N}]/u.test(after);
}

const NUMERAL =
  /(?<![\p{L}\p{N}.])[-−]?[$€£]?(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d+|(?=\.\d))(?:[.,]\d+)?(?:e[+-]?\d+)?(?: ?\/ ?\d+)?/gu;
const SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");

/** Reads one number. With a `range`, "7/10" at its top is 7, and a number outside it is unreadable. */
export function numberReader([lowest, highest]: readonly [number, number] = [-Infinity, Infinity]): Reader<number> {
  const toNumber = (numeral: string): number => {
    const plain = numeral.replace(/[$€£]|,(?=\d{3}(?!\d))/g, "").replace(",", ".");
    const [above, below = 1] = plain.split("/").map(parseNumber);
    return below === highest ? above : above / below;
  };
  const numbersIn = (text: string): number[] => {
    const result = text.slice(text.lastIndexOf("=") + 1).replace(/ out of \d+/g, "");
    return Array.from(result.matchAll(NUMERAL), ([numeral]) => toNumber(numeral));
  };
  const finder: Finder<number> = {
    opening(text) {
      const spelled = SMALL_NUMBERS.indexOf(choiceForm(text));
      const isAlone = !/[\p{L}=]/u.test(text.replace(NUMERAL, "")) && numbersIn(text).length === 1;
      return spelled >= 0 ? spelled : isAlone ? numbersIn(text)[0] : undefined;
    },
    // Working comes before its result. A rating comes before its reasons as often as after, so all of that text counts.
    offered: (text) =>
      numbersIn(highest < Infinity ? text : (text.split(/[.!?]\s|\n/).findLast((part) => /\d/.test(part)) ?? "")),
  };
  return (reply) => {
    const value = answerIn(reply, finder);
    return value !== undefined && Number.isFinite(value) && value >= lowest && value <= highest ? value : undefined;
  };
}
