import type {Rules} from "../settings.js";

const counted = (words: string, value: (index: number) => number): [string, number][] =>
  words.split(" ").map((word, index) => [word, value(index)]);

const CARDINALS = new Map([
  ...counted("zero one two three four five six seven eight nine ten", (index) => index),
  ...counted("eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", (index) => 11 + index),
  ...counted("twenty thirty forty fifty sixty seventy eighty ninety", (index) => 20 + 10 * index),
]);
const SCALES = new Map(counted("hundred thousand million billion", (index) => [1e2, 1e3, 1e6, 1e9][index]));
const ORDINALS = new Map(
  counted("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", (index) => index + 1),
);
const OTHERS = {once: 1, single: 1, twice: 2, "next-day": 1, "next-business-day": 1};
const VAGUE = ["several", "multiple"];

const WORD_VALUES = new Map<string, string>([
  ...[...CARDINALS, ...ORDINALS, ...Object.entries(OTHERS)].map(([word, value]) => [word, String(value)] as const),
  ...[...SCALES].flatMap(([word, value]) => [word, `${word}s`].map((form) => [form, `approx_${value}`] as const)),
  ...VAGUE.map((word) => [word, `vague_${word}`] as const),
]);

const anyOf = (words: Iterable<string>): string => `(?:${[...words].join("|")})`;
const ORDINAL = `${anyOf(ORDINALS.keys())}(?=-(?:year|month|week|day|round)\\b)`;
const NO_QUANTITY = "(?!one(?:-time| place| major credit agency| consistent supervisor))";
const WORD = `(?:${ORDINAL}|${anyOf([...WORD_VALUES.keys()].filter((word) => !ORDINALS.has(word)))})\\b`;

/** The authors' pattern. It backtracks, and so finds 1 in `16GB`. */
const PUBLISHED_DIGITS = /(?<![A-Za-z0-9])\$?\p{Nd}+(?:,\p{Nd}{3})*(?:\.\p{Nd}+)?%?(?![A-Za-z])/gu;
const PUBLISHED_WORDS = new RegExp(`\\b${NO_QUANTITY}${WORD}`, "gi");

/** A list's numbering, or the placeholder `[Initiative 7]`. */
function isLabel(text: string, start: number, end: number): boolean {
  let before = start;
  while (before > 0 && text[before - 1] !== "\n" && /\s/.test(text[before - 1])) before--;
  if ((before === 0 || text[before - 1] === "\n") && /[.):]/.test(text[end] ?? "")) return true;
  return text.slice(end, end + 20).includes("]") && /\[initiative /i.test(text.slice(Math.max(0, start - 20), start));
}

function publishedNumbers(text: string): string[] {
  const hits = [...text.matchAll(PUBLISHED_DIGITS), ...text.matchAll(PUBLISHED_WORDS)];
  return hits
    .sort((a, b) => a.index - b.index)
    .flatMap(({0: hit, index: start}) => {
      const end = start + hit.length;
      const isInWord =
        /[\p{L}\p{N}]$/u.test(text.slice(Math.max(0, start - 2), start)) || /^\p{L}/u.test(text.slice(end, end + 2));
      if (isInWord || isLabel(text, start, end)) return [];
      const digits = hit.replace(/[$,%]/g, "");
      return (
        WORD_VALUES.get(hit.toLowerCase()) ?? (digits.includes(".") ? digits.replace(/\.0*$|(?<=[^0])0+$/, "") : digits)
      );
    });
}

const HAN_DIGITS = new Map([
  ...counted("零 一 二 三 四 五 六 七 八 九", (index) => index),
  ...counted("〇 两 兩", (index) => [0, 2, 2][index]),
]);
const HAN_SCALES = new Map(counted("十 百 千 万 萬 亿 億", (index) => [10, 1e2, 1e3, 1e4, 1e4, 1e8, 1e8][index]));
const SPELLED_SCALES = new Map([...SCALES, ["trillion", 1e12]]);
const ALL_SCALES = new Map([...SPELLED_SCALES, ...HAN_SCALES]);
const SUFFIXES = new Map(counted("k m b bn", (index) => [1e3, 1e6, 1e9, 1e9][index]));
const SCALE = anyOf(SPELLED_SCALES.keys());
const BELOW_TEN = anyOf([...CARDINALS.keys()].slice(1, 10));
const BELOW_HUNDRED = `(?:${anyOf([...CARDINALS.keys()].slice(20))}[ -]${BELOW_TEN}|${anyOf(CARDINALS.keys())})\\b`;
const SCALE_WORDS = `${SCALE}\\b(?:[ -]${SCALE}\\b)?`;
const SCALED = `(?:${BELOW_HUNDRED}[ -])?${SCALE_WORDS}`;
const HAN_DIGIT = anyOf(HAN_DIGITS.keys());
const HAN_NUMERAL = `(?:${HAN_DIGIT}|${anyOf(HAN_SCALES.keys())}){1,24}(?:[点點]${HAN_DIGIT}{1,8})?`;
const DIGITS = String.raw`(?:\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|\.\d+)`;
const HAN_SCALE = "(?:[百千]?[万萬]?[亿億]|[百千]?[万萬]|千)";

const WHOLE = new RegExp(
  [
    // Digits that continue a name, as in F03 or v1.2, are no quantity.
    String.raw`(?<![a-z\d]|\d\.)(?<digits>${DIGITS})` +
      String.raw`(?:[ -]?${SCALE_WORDS}|(?<suffix>k|m|bn?)\b|${HAN_SCALE}(?:${DIGITS}${HAN_SCALE}){0,4}(?:${DIGITS})?)?`,
    `\\b${NO_QUANTITY}(?:(?<spelled>(?:half a )?(?:${SCALED} (?:and )?){0,9}(?:${SCALED}|${BELOW_HUNDRED}))|${WORD})`,
    // These characters are also parts of ordinary words, so they count only as a percentage or before a unit.
    `百分之(?<percent>${HAN_NUMERAL})`,
    `(?<han>${HAN_NUMERAL})(?=[年天日周週元円人名次回倍%]|[个個かヶ]月|小时|小時|時間|分钟|分間)`,
  ].join("|"),
  "gi",
);

/** The value of a numeral's parts, as in "two hundred five" or 三万五千. NaN where they do not make one number. */
function compose(parts: readonly string[]): number {
  const scales = parts.map((part) => ALL_SCALES.get(part) ?? 0);
  const largest = Math.max(0, ...scales);
  if (largest === 0) {
    if (parts[0] === "half") return 0.5;
    if (CARDINALS.has(parts[0])) return parts.reduce((total, word) => total + (CARDINALS.get(word) as number), 0);
    return Number(parts.map((part) => HAN_DIGITS.get(part) ?? part.replace(/[点點]/, ".")).join(""));
  }
  const at = scales.indexOf(largest);
  const [times, rest] = [at === 0 ? 1 : compose(parts.slice(0, at)), compose(parts.slice(at + 1))];
  // "Five thousand and two million" is two numbers, but "five thousand million" is one.
  const isRunOn = SPELLED_SCALES.has(parts[at]) && Math.max(...scales.slice(0, at - 1)) >= 1e3;
  return rest < largest && !isRunOn ? times * largest + rest : Number.NaN;
}

const partsOf = (numeral: string): string[] =>
  numeral.replace(/\band\b|\ba\b|,/g, "").match(/[\d.]+|[a-z]+|[^ -]/g) as string[];

/** Joins pieces for as long as they make one number: "one hundred and two" does, "one hundred and two hundred" not. */
function composeAll(pieces: readonly string[]): number[] {
  const numerals: string[][] = [];
  for (const parts of pieces.map(partsOf)) {
    const last = numerals.at(-1);
    if (last && !Number.isNaN(compose([...last, ...parts]))) last.push(...parts);
    else numerals.push(parts);
  }
  return numerals.map(compose).filter((value) => !Number.isNaN(value));
}

function valuesOf({0: hit, groups = {}, index: start, input: text}: RegExpExecArray): number[] {
  const {digits, suffix, spelled, percent, han = percent} = groups;
  if (han) return composeAll([han]);
  if (spelled) {
    const pieces = spelled.toLowerCase().split(" and ");
    const [before, after] = [text.slice(Math.max(0, start - 8), start), text.slice(start + hit.length).slice(0, 12)];
    const isRange = pieces.length === 2 && /between $/i.test(before) && !/\band\b/i.test(after);
    return isRange ? pieces.flatMap((piece) => composeAll([piece])) : composeAll(pieces);
  }
  if (!suffix) return composeAll(hit.toLowerCase().split(/(?<=[千万萬亿億])(?=[\d.])/));
  // A small m or b is metres or bits, unless it follows a sum of money.
  const isMultiplier = !/^[mb]$/.test(suffix) || /[$€£¥]/.test(text[start - 1] ?? "");
  return [compose(partsOf(digits)) * (isMultiplier ? (SUFFIXES.get(suffix.toLowerCase()) as number) : 1)];
}

const tidy = (value: number): string => String(Number(value.toPrecision(15)));

function wholeNumbers(written: string): string[] {
  const text = written
    .replace(/(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))/g, ",")
    .replace(/[０-９％\u00a0\u202f]|(?<=[０-９])[．，](?=[０-９])/g, (wide) => wide.normalize("NFKC"))
    // A lone comma before one or two digits separates no thousands, and is a decimal mark.
    .replace(/(?<!\d,?)(\d+),(\d{1,2})(?!,?\d)/g, "$1.$2");
  return Array.from(text.matchAll(WHOLE)).flatMap((match) => {
    const {0: hit, groups, index: start} = match;
    // A list is numbered with small whole numbers, so "$1,200." on a line of its own is a quantity.
    const mayBeLabel = !groups?.digits || (/^\d{1,2}$/.test(hit) && !/[$€£¥]/.test(text[start - 1] ?? ""));
    if (mayBeLabel && isLabel(text, start, start + hit.length)) return [];
    return Object.values(groups ?? {}).some(Boolean)
      ? valuesOf(match).map(tidy)
      : (WORD_VALUES.get(hit.toLowerCase()) as string);
  });
}

/** The distinct numbers of a text, in order of appearance. Signs and units are ignored. */
export function numbersIn(text: string, rule: Rules["numbers"]): string[] {
  return [...new Set(rule === "whole" ? wholeNumbers(text) : publishedNumbers(text))];
}

/** A response's numbers that are neither in the facts nor the difference of two that are. */
export function newNumbers(stated: readonly string[], given: readonly string[]): string[] {
  const plain = given.map(Number).filter(Number.isFinite);
  const derived = plain.flatMap((a) => plain.flatMap((b) => (a > b ? String(Number((a - b).toPrecision(12))) : [])));
  const known = new Set([...given, ...derived]);
  return stated.filter((number) => !known.has(number));
}
