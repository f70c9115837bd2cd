import type {Measure} from "../../study/estimate.js";
import {displayed} from "../../study/format.js";

/** A number as a paper prints it. */
export interface Printed {
  amount: number;
  /** Decimals shown. */
  digits: number;
  /** In hundredths, whether as percent or as points. */
  isPercent: boolean;
  isPoints?: boolean;
  hasPlus: boolean;
}

/** A printed number, or a bound such as "< 0.001". */
export interface Statement extends Printed {
  relation: "=" | "<" | ">" | "≤" | "≥";
}

const NUMBER = /^([-+−–]?)\s*([1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.(\d{1,15}))?(?:e([-+−]?\d{1,2}))?\s*(%|pp)?$/i;
const RELATIONS = {"<=": "≤", ">=": "≥", "≤": "≤", "≥": "≥", "<": "<", ">": ">", below: "<", above: ">"} as const;
export const PHRASES = ["spans", "excludes", "above", "below"] as const;

export function readPrinted(text: string): Printed | undefined {
  const [, sign, whole, decimals = "", power = "0", suffix] = NUMBER.exec(text.trim()) ?? [];
  if (!whole && !decimals) return undefined;
  const exponent = Number(power.replace("−", "-"));
  const size = Number(`${whole.replaceAll(",", "") || 0}.${decimals || 0}e${exponent}`);
  const amount = sign === "" || sign === "+" ? size : -size;
  return {
    amount,
    digits: decimals.length - exponent,
    isPercent: suffix !== undefined,
    isPoints: suffix === undefined ? undefined : suffix !== "%",
    hasPlus: sign === "+",
  };
}

export function readStatement(text: string): Statement | undefined {
  const [word, relation] = Object.entries(RELATIONS).find(([word]) => text.startsWith(word)) ?? ["", "=" as const];
  const printed = readPrinted(text.slice(word.length));
  return printed && {...printed, relation};
}

/** "spans 0", "above 50%" */
export function readPhrase(text: string): (Printed & {phrase: (typeof PHRASES)[number]}) | undefined {
  const phrase = PHRASES.find((word) => text.startsWith(word));
  const printed = phrase && readPrinted(text.slice(phrase.length).replace("zero", "0"));
  return printed && {...printed, phrase};
}

/** "1,256", or "153-160" where a paper gives one range for a whole table. */
export function readCount(text: string): {least: number; most: number} | undefined {
  const ends = text.split(/-|–| to /).map((end) => readPrinted(end)?.amount ?? Number.NaN);
  const [least, most = least] = ends;
  return ends.length <= 2 && ends.every(Number.isInteger) && least <= most ? {least, most} : undefined;
}

/** The measure as this number shows it, so that `formatValue` prints another in the same way. */
export function asPrinted(measure: Measure, {digits, isPercent, isPoints, hasPlus}: Printed): Measure {
  const own = measure.unit === "number" ? (isPoints ? "points" : "fraction") : measure.unit;
  const unit = isPercent ? own : "number";
  return {...measure, unit, digits: Math.min(20, Math.max(0, digits)), signed: hasPlus};
}

/** An exact half passes in both directions, because programs round it differently. `slack` is in `value`'s units. */
export function roundsTo(value: number, printed: Printed, measure: Measure, slack = 0): boolean {
  const shown = asPrinted(measure, printed);
  const half = 0.5 * 10 ** -printed.digits * (1 + 1e-6);
  return Math.abs(displayed(value, shown) - printed.amount) <= half + displayed(slack, shown);
}

export function satisfies(value: number, statement: Statement, measure: Measure): boolean {
  const {relation, amount} = statement;
  if (relation === "=") return roundsTo(value, statement, measure);
  // 100 × 0.07 is a little over 7.
  const shown = Number(displayed(value, asPrinted(measure, statement)).toPrecision(13));
  return {"<": shown < amount, ">": shown > amount, "≤": shown <= amount, "≥": shown >= amount}[relation];
}
