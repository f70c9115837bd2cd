import {readPrinted, type Statement} from "../claims/printed.js";
import {type Run, runFinder, textOf} from "./manuscript.js";
import type {Mention} from "./names.js";

/** What a number says of an estimate. A margin follows ±. */
export type Part = "value" | "lo" | "hi" | "margin" | "p" | "q" | "n" | "stars";

export interface Numeral extends Statement {
  part: Part;
  text: string;
  /** The passage that holds it, and where in its text. */
  runs: readonly Run[];
  start: number;
  end: number;
  run: Run;
}

/** A value with the interval, stars, test and count that are printed after it. Any of them may be absent. */
export type Phrase = Numeral[];

const SIGN = String.raw`(?:(?<![\d%)\]])(?:[-–]|[+−↑↓▲▼]\s?))?`;
const DIGITS = String.raw`(?:[1-9]\d{0,2}(?:[,\u2009]\d{3})+(?!\d)(?:\.\d+)?|\d+,\d\d?(?![.,]?\d)|\d*\.\d+|\d+)`;
const POWER = String.raw`(?:e[-+−]?\d\d?|\s?[×·x]\s?10⁻?[⁰¹²³⁴-⁹]+)?`;
const POINTS = String.raw`pp|p\.p\.|pts?|percentage[ -]points?|points?`;
const UNIT = String.raw`(?:(\**)[\s-]?(${POINTS}|%|percent|per cent))?`;
/** Digits that are joined to letters belong to a name, such as GPT-4 or 5-shot. */
const NUMBER = new RegExp(
  String.raw`(?<![\p{L}\d.]|\p{L}[-_])(${SIGN}${DIGITS}${POWER})${UNIT}(?![\p{L}\d]|\.\d)(?!(?<=\d)-\p{L})`,
  "gu",
);
const BEFORE_REFERENCE = new RegExp(
  String.raw`(\b(tab(le)?|fig(ure)?|sec(tion)?|appendi(x|ce)|app|chapter|eq(uation|n)?|theorem|lemma|algorithm|line|page|` +
    String.raw`pp?|footnote|step|experiment|study|round|version|item)s?\.?|§) ?\(?([\dA-Z.]+\)?(, and|,| and| or| to|–|` +
    String.raw`-) ?\(?)*$`,
  "i",
);
const BEFORE_TEST =
  /(?:(adjusted|corrected) )?(?<!\p{L})([pqn])(?:[- ]values?| ?(adj|corr|holm|bh|fdr)\.?)?\s*(=|<=?|>=?|≤|≥|of)\s*$/iu;
const BEFORE_INTERVAL = /\b(CI|interval)\b[\s:=,]*(of|from|is)?\s*[[(]?\s*$/;
const RELATIONS: Record<string, Statement["relation"]> = {"<": "<", ">": ">", "≤": "≤", "≥": "≥", "<=": "≤", ">=": "≥"};

/** The numbers in a passage, without those in names, years, citations and references. */
function numeralsOf(runs: readonly Run[], mentions: readonly Mention[], isCell: boolean): Numeral[] {
  const letters = runs.flatMap(({text, isSkipped}) =>
    (isSkipped && !isCell ? "x".repeat(text.length) : text).split(""),
  );
  for (const {start, end} of mentions) letters.fill("x", start, end);
  // Medical journals raise the decimal point, as in 40·6.
  const text = letters.join("").replace(/(?<=\d)·(?=\d)(?!10[⁻⁰¹²³⁴-⁹])/g, ".");
  const runAt = runFinder(runs);
  return [...text.matchAll(NUMBER)].flatMap(({0: whole, 1: digits, 3: unit, index: start}) => {
    const end = start + whole.length;
    const [before, after] = [text.slice(Math.max(0, start - 40), start), text.slice(end, end + 40)];
    const isPlain = !unit && /^[\d.]+$/.test(digits);
    const isCited = /^\d+$/.test(digits) && /[\p{L}.] ?\[[\d,– -]*$/u.test(before) && /^[\d,– -]*\]/.test(after);
    const isYear = /^(19|20)\d\d$/.test(digits) && !BEFORE_TEST.test(before);
    const isSkipped =
      (/^[\s-]*(CIs?\b|confidence|(\w+ )?intervals?)/.test(after) && unit === "%") ||
      (isPlain && (BEFORE_REFERENCE.test(before) || (!isCell && (isYear || isCited))));
    const typed = digits
      .replace(/^[↑▲]/, "+")
      .replace(/^[↓▼]/, "-")
      .replace(/\u2009(?=\d{3})/g, ",")
      .replace(/,(?=\d\d?$)/, ".")
      .replace(/\s?[×·x]\s?10/, "e")
      .normalize("NFKC");
    const printed = readPrinted(typed + (unit ? (/^(%|per ?cent)$/.test(unit) ? "%" : "pp") : ""));
    if (isSkipped || !printed) return [];
    const relation = RELATIONS[/([<>]=?|[≤≥])\s*$/.exec(before)?.[1] ?? ""] ?? "=";
    return {...printed, relation, part: "value" as const, text: whole, runs, start, end, run: runAt(start)};
  });
}

/** A passage's numbers in groups, each about one estimate. In a table's column of intervals, a pair needs no brackets. */
export function phrasesOf(runs: readonly Run[], mentions: readonly Mention[], place?: "cell" | "interval"): Phrase[] {
  const text = textOf(runs);
  const numerals = numeralsOf(runs, mentions, place !== undefined);
  const phrases: Phrase[] = [];
  numerals.forEach((one, index) => {
    const [last, next] = [numerals[index - 1], numerals[index + 1]];
    const before = text.slice(last?.end ?? 0, one.start);
    const [, adjusted, test, suffix] = BEFORE_TEST.exec(before.slice(-40)) ?? [];
    if (last?.part === "lo") one.part = "hi";
    else if (test) one.part = adjusted || suffix ? "q" : (test.toLowerCase() as Part);
    else if (/(±|\+\/?[-−])\s*$/.test(before)) one.part = "margin";
    else if (/^[-−]/.test(one.text) && /^\s*\+\/?$/.test(before))
      Object.assign(one, {part: "margin", amount: -one.amount});
    else if (last && before === "(" && /^\d+$/.test(one.text) && last.digits > 0)
      // siunitx's 1.23(4) counts in the last place.
      Object.assign(one, {part: "margin", amount: one.amount / 10 ** last.digits, digits: last.digits});
    else if (next && /^\s*(,|;|to|and|[-–—])\s*$/.test(text.slice(one.end, next.start))) {
      const isClosed = /^\s*[\])]/.test(text.slice(next.end, next.end + 3));
      const isBracketed = isClosed && (/\[\s*$/.test(before) || /^\P{L}*\(\s*$/u.test(before));
      if (place === "interval" || isBracketed || BEFORE_INTERVAL.test(before.slice(-40))) one.part = "lo";
    }
    const open = phrases.at(-1);
    const joins = one.part !== "value" && !/[.!?]\s+\p{Lu}/u.test(before) && !open?.some(({part}) => part === one.part);
    if (open && joins) open.push(one);
    else phrases.push([one]);
    const stars = /^[^*]*?(?:\d|[%p\])]|points)\s?(\*{1,4})(?![\w*])/.exec(
      text.slice(one.start, Math.min(next?.start ?? Infinity, one.end + 6)),
    );
    if (!stars || /^[pqn]$/.test(one.part)) return;
    const end = one.start + stars[0].length;
    const start = end - stars[1].length;
    phrases[phrases.length - 1].push({...one, part: "stars", amount: stars[1].length, text: stars[1], start, end});
    if (start < one.end) Object.assign(one, {end: start, text: text.slice(one.start, start)});
  });
  return phrases;
}

export const valueIn = (phrase: Phrase): Numeral | undefined => phrase.find(({part}) => part === "value");

export const hasSign = ({amount, hasPlus, text}: Numeral): boolean => hasPlus || amount < 0 || /^[-−–]/.test(text);

export const FALLS = new RegExp(
  String.raw`\b(drop(s|ped|ping)?|f[ae]ll(s|ing)?|lower(s|ed|ing)?|decreas\w+|declin\w+|reduc\w+|los(es?|s|t|ing)|costs?|` +
    String.raw`cuts?|hurts?|below|behind|worse|trail\w*|shorter|shorten\w*|fewer|less|down)\b`,
  "i",
);
export const RISES = new RegExp(
  String.raw`\b(r[io]s(es?|ing)|rais\w+|higher|increas\w+|gain\w*|improv\w+|boost\w*|lift\w*|adds?|above|ahead|better|` +
    String.raw`outperform\w*|outscor\w+|beats?|exceed\w*|leads?|longer|lengthen\w*|more|up)\b`,
  "i",
);

export const AVERAGE = /\b(averaged?s?|avg|mean|overall|pooled|all|total|across|aggregate|macro)\b/i;
