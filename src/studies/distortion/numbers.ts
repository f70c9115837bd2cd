import type {Rules} from "./settings.js";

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
      return WORD_VALUES.get(hit.toLowerCase()) ?? (digits.includes(".") ? digits.replace(/\.?0*$/, "") : digits);
    });
}

const HAN = new Map([
  ...counted("零 一 二 三 四 五 六 七 八 九", (index) => index),
  ...counted("两 十 百 千 万 萬 亿 億", (index) => [2, 10, 1e2, 1e3, 1e4, 1e4, 1e8, 1e8][index]),
]);
const SUFFIXES = new Map(counted("k m b bn", (index) => [1e3, 1e6, 1e9, 1e9][index]));
const SCALE = anyOf(SCALES.keys());
const BELOW_TEN = anyOf([...CARDINALS.keys()].slice(1, 10));
const BELOW_HUNDRED = `(?:${anyOf([...CARDINALS.keys()].slice(20))}[ -]${BELOW_TEN}|${anyOf(CARDINALS.keys())})\\b`;
const SCALED = `(?:${BELOW_HUNDRED}[ -])?${SCALE}\\b(?:[ -]${SCALE}\\b)?`;
const HAN_NUMERAL = `[${[...HAN.keys()].join("")}]{1,16}`;
const DIGITS = String.raw`(?:\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|\.\d+)`;

const WHOLE = new RegExp(
  [
    // Digits that continue a name, as in F03 or v1.2, are no quantity.
    String.raw`(?<![a-z\d]|\d\.)(${DIGITS})(?:[ -]?(${SCALE})\b|(k|m|bn?)\b|([百千]?[万萬亿億]|千))?`,
    `\\b${NO_QUANTITY}(?:((?:${SCALED} (?:and )?){0,4}(?:${SCALED}|${BELOW_HUNDRED}))|${WORD})`,
    // These characters are also parts of ordinary words, so they count only as a percentage or before a unit.
    `百分之(${HAN_NUMERAL})|(${HAN_NUMERAL})(?=[年天日周週元円人名次回倍%]|[个個かヶ]月|小时|小時|時間|分钟|分間)`,
  ].join("|"),
  "gi",
);

/** Adds up "two hundred and five" or 三万五千. A part of `largeFrom` or more multiplies all that is open before it. */
function compose(parts: number[], scalesFrom: number, largeFrom: number): number {
  let [closed, open, digits] = [0, 0, 0];
  for (const part of parts) {
    if (part < scalesFrom) digits = (digits < 10 ? 10 * digits : digits) + part;
    else if (part < largeFrom) [open, digits] = [open + (digits || 1) * part, 0];
    else [closed, open, digits] = [closed + (open + digits || 1) * part, 0, 0];
  }
  return closed + open + digits;
}

const readHan = (numeral: string): number =>
  compose(
    Array.from(numeral, (character) => HAN.get(character) as number),
    10,
    1e4,
  );

function readSpelled(phrase: string): number {
  const parts = phrase.split(/[ -]/).flatMap((word) => CARDINALS.get(word) ?? SCALES.get(word) ?? []);
  return compose(parts, 100, 1e3);
}

const tidy = (value: number): string => String(Number(value.toPrecision(15)));

function wholeNumbers(written: string): string[] {
  const text = written.replace(/[０-９％\u00a0\u202f]|(?<=[０-９])[．，](?=[０-９])/g, (wide) =>
    wide.normalize("NFKC"),
  );
  const found: string[] = [];
  for (const match of text.matchAll(WHOLE)) {
    const {0: hit, 1: digits, 2: scale, 3: suffix, 4: hanScale, 5: spelled, index: start} = match;
    const han = match[6] ?? match[7];
    // A list is numbered with small whole numbers, so "$1,200." on a line of its own is a quantity.
    const mayBeLabel = !digits || (/^\d{1,2}$/.test(hit) && !/[$€£¥]/.test(text[start - 1] ?? ""));
    if (mayBeLabel && isLabel(text, start, start + hit.length)) continue;
    if (digits) {
      // A small m or b is metres or bits, unless it follows a sum of money.
      const isMultiplier = suffix && (!/^[mb]$/.test(suffix) || /[$€£¥]/.test(text[start - 1] ?? ""));
      const named = SCALES.get(scale?.toLowerCase()) ?? (hanScale ? readHan(hanScale) : 1);
      found.push(
        tidy(
          Number(digits.replaceAll(",", "")) * (isMultiplier ? (SUFFIXES.get(suffix.toLowerCase()) as number) : named),
        ),
      );
    } else if (han) found.push(tidy(readHan(han)));
    else
      found.push(spelled ? tidy(readSpelled(spelled.toLowerCase())) : (WORD_VALUES.get(hit.toLowerCase()) as string));
  }
  return found;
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
