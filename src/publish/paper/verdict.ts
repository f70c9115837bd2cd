import {countPending, shortfallOf} from "../../engine/shortfall.js";
import {type Estimate, joinNotes, type Measure} from "../../study/estimate.js";
import {formatCount, formatP, formatValue} from "../../study/format.js";
import type {View} from "../../study/view.js";
import {allowanceFor, PROBABILITY} from "../claims/judge.js";
import {asPrinted, type Printed, roundsTo, type Statement, satisfies} from "../claims/printed.js";
import {STAR_LEVELS, starsFor} from "../comparisons.js";
import {type Candidate, nameOf, preferring} from "./catalogue.js";
import {type Numeral, type Phrase, valueIn} from "./numbers.js";

export const NUMBER_VERDICTS = ["confirmed", "wrong", "ambiguous", "not linked"] as const;

/** What the labels or the sentence make of a phrase. */
export interface Link {
  phrase: Phrase;
  /** One, if it is linked. */
  candidates: Candidate[];
  /** Why it is not linked, or why a difference from its one candidate need be no mistake. */
  doubt?: string;
  /** Whether a bare number is in hundredths. */
  isPercent?: boolean;
  /** −1 where it gives the size of a fall. */
  direction?: number;
  /** The caption and notes, or the sentence, which may say what stars and ± mean. */
  legend: string;
  /** The levels that stars may compare it with. */
  baselines?: string[];
  /** A macro or a claim names its estimate. */
  isStated?: boolean;
  /** Of the claim that linked it, if one did. */
  view?: View;
}

export interface Checked {
  numeral: Numeral;
  link: Link;
  verdict: (typeof NUMBER_VERDICTS)[number];
  /** What the data give, in the number's own units and digits. */
  found?: string;
  reason?: string;
}

type Outcome = Pick<Checked, "verdict" | "found" | "reason">;

const CORRECTED = /\b(q|holm|bonferroni|benjamini|FDR|BH|corrected|correction|adjusted)\b/i;
const SPREAD = /\b(S\.?[ED]\.?M?|std|stderr|standard (error|deviation)s?)\b/i;

/** The value as the paper would print it, on the scale that its link has settled. */
export function scaled(
  {amount, digits, hasPlus, relation}: Numeral,
  {isPercent, phrase}: Pick<Link, "isPercent" | "phrase">,
): Statement {
  const unit = phrase.find((one) => one.isPercent);
  return {amount, digits, hasPlus, relation, isPercent: Boolean(unit ?? isPercent), isPoints: unit?.isPoints};
}

/** An estimate's value with the sign that the paper gives it. */
const asSigned = ({estimate, measure, sign}: Candidate, direction = 1): number =>
  (estimate.value as number) * sign * (measure.signed ? direction : 1);

export function agrees(one: Candidate, link: Pick<Link, "phrase" | "isPercent" | "direction">): boolean {
  const numeral = valueIn(link.phrase);
  if (!numeral || one.estimate.value === null) return false;
  return satisfies(asSigned(one, link.direction), scaled(numeral, link), one.measure);
}

export function judgeLink(link: Link): Checked[] {
  const {phrase, candidates, doubt} = link;
  const all = (outcome: Outcome): Checked[] => phrase.map((numeral) => ({numeral, link, ...outcome}));
  if (candidates.length === 0) return all({verdict: "not linked", reason: doubt});
  if (candidates.length > 1) return all({verdict: "ambiguous", reason: doubt});
  const [{source, estimate}] = candidates;
  const {responses = []} = source.entry;
  if (countPending(responses) > 0)
    return all({verdict: "ambiguous", reason: `the collection is unfinished: ${shortfallOf(responses)?.text}`});
  const outcomes = phrase.map((numeral) => judgePart(numeral, link));
  const isAnchored = outcomes[0].verdict === "confirmed";
  return phrase.map((numeral, index) => {
    const {verdict, found, reason} = outcomes[index];
    const isExcused = verdict === "wrong" && doubt !== undefined && !isAnchored;
    const remarks = joinNotes([isExcused ? doubt : reason, estimate.shortfall?.text]);
    return {numeral, link, verdict: isExcused ? "ambiguous" : verdict, found, reason: remarks};
  });
}

const rightIf = (holds: boolean, found: string, reason?: string): Outcome =>
  holds ? {verdict: "confirmed", found} : {verdict: "wrong", found, reason};

/** The interval's ends in the order and with the signs that the paper gives them. */
export function endsOf({phrase, candidates, direction = 1}: Link): {ends: number[]; turn: number} {
  const [{estimate, measure, sign}] = candidates;
  // "A fall of 7 points" may be followed by [2, 12] or by [−12, −2].
  const middle = phrase.reduce((total, {part, amount}) => total + (part === "lo" || part === "hi" ? amount : 0), 0);
  const turn = sign * (measure.signed && middle * (valueIn(phrase)?.amount ?? 1) > 0 ? direction : 1);
  const ends = [estimate.lo, estimate.hi].flatMap((end) => (end === null ? [] : end * turn));
  return {ends: ends.sort((a, b) => a - b), turn};
}

function judgePart(numeral: Numeral, link: Link): Outcome {
  const [candidate] = link.candidates;
  const {estimate, measure, source} = candidate;
  const printed = scaled(numeral, link);
  if (estimate.value === null)
    return {verdict: "wrong", found: "no value", reason: `it is undefined, because ${estimate.reason}`};
  if (numeral.part === "value") {
    const value = asSigned(candidate, link.direction);
    const unit = unitFault(numeral, measure);
    const found = shown(value, unit ? {...printed, isPoints: !printed.isPoints} : printed, measure);
    if (agrees(candidate, link)) return rightIf(!unit, found, unit);
    const isReversed = roundsTo(-value, printed, measure);
    return rightIf(false, found, isReversed ? "the change is in the other direction" : undefined);
  }
  if (numeral.part === "n") {
    const found = `${formatCount(estimate.n)} ${measure.counts}`;
    if (numeral.amount >= 2 * estimate.n) return {verdict: "ambiguous", found, reason: "it may count rows"};
    return rightIf(numeral.amount === estimate.n, found);
  }
  if (!/^(lo|hi|margin)$/.test(numeral.part)) return judgeTest(numeral, link);
  const {ends} = endsOf(link);
  const level = /\b(\d\d)\s?%[\s-]*(CI|confidence|interval)/.exec(link.legend)?.[1] ?? "95";
  if (ends.length < 2 || level !== "95")
    return {verdict: "not linked", reason: `Recount has no ${level}% interval for it`};
  const slack = allowanceFor(estimate, measure, source.analysis.settings.resamples);
  const end = numeral.part === "margin" ? (ends[1] - ends[0]) / 2 : ends[numeral.part === "lo" ? 0 : 1];
  const outcome = rightIf(roundsTo(end, printed, measure, slack), shown(end, printed, measure));
  if (numeral.part !== "margin" || /\b(CIs?|intervals?)\b/.test(link.legend)) return outcome;
  if (SPREAD.test(link.legend))
    return {verdict: "not linked", reason: "Recount gives intervals, not standard errors or deviations"};
  if (outcome.verdict === "confirmed") return outcome;
  return {...outcome, verdict: "ambiguous", reason: "nothing says that ± is half of the 95% interval"};
}

function shown(value: number, printed: Printed, measure: Measure): string {
  const isPoints = printed.isPoints ?? measure.unit === "points";
  return formatValue(value, asPrinted(measure, {...printed, isPoints}));
}

function unitFault({isPercent, isPoints}: Numeral, {unit}: Measure): string | undefined {
  if (isPercent && !isPoints && unit === "points") return "a difference of two percentages is in points, not percent";
  return isPoints && unit === "fraction" ? "this is a percentage, not a difference in points" : undefined;
}

/** A mean has no test of its own, so its stars are those of its difference from the baseline. */
export function testOf({candidates: [{estimate, source}], baselines = []}: Link): Estimate | undefined {
  if (estimate.p !== undefined) return estimate;
  const named = preferring(source.comparisons.of(estimate), ({by}) => baselines.includes(by.against));
  const usual = named.filter(({by}) => baselines.includes(by.against) || source.comparisons.baselines.has(by.contrast));
  const tests = preferring(usual, ({by}) => by.contrast !== "model");
  return tests.length === 1 ? tests[0] : undefined;
}

/** The levels of one, two and three stars, where a legend such as "* p < 0.05, ** p < 0.01" gives them. */
export function starLevelsOf(legend: string): number[] {
  const levels: number[] = [];
  for (const [, stars, level] of legend.matchAll(/(\*+)[^*<]{0,80}?(?:<|≤|below)\s*(0?\.\d+)/g))
    levels[stars.length - 1] = Number(level);
  const only = /\b(?:stars?|asterisks?)\b[^.<]{0,80}<\s*(0?\.\d+)/i.exec(legend)?.[1];
  return levels.length === 0 && only ? [Number(only)] : levels;
}

function judgeTest(numeral: Numeral, link: Link): Outcome {
  const test = testOf(link);
  if (test?.p === undefined) return {verdict: "not linked", reason: "the estimate has no one test"};
  const {p, q = p} = test;
  const isCorrected =
    numeral.part === "q" || (CORRECTED.test(link.legend) && !link.phrase.some(({part}) => part === "q"));
  const [own, other] = isCorrected ? [q, p] : [p, q];
  const found = formatP(isCorrected ? {q} : {p});
  const levels = starLevelsOf(link.legend);
  const holds = (value: number): boolean =>
    numeral.part === "stars"
      ? numeral.amount ===
        Math.min(starsFor(value, levels.length > 0 ? levels : STAR_LEVELS), levels.length || numeral.amount)
      : satisfies(value, numeral, PROBABILITY);
  if (holds(own)) return {verdict: "confirmed", found};
  if (holds(other) && numeral.part !== "q" && !(isCorrected && numeral.part === "stars"))
    return {
      verdict: "ambiguous",
      found,
      reason: `it fits the ${isCorrected ? "un" : ""}corrected test; say which is meant`,
    };
  if (numeral.part === "stars" && levels.length === 0)
    return {verdict: "ambiguous", found, reason: "no caption or note says what the stars mean"};
  const isBorrowed = test !== link.candidates[0].estimate;
  const reason = isBorrowed ? `the test is of ${nameOf({...link.candidates[0], estimate: test})}` : undefined;
  return {verdict: isBorrowed && numeral.part !== "stars" ? "ambiguous" : "wrong", found, reason};
}
