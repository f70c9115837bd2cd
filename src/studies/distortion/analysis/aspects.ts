import {getOrAdd} from "../../../tables/get-or-add.js";
import {tokensIn} from "../read/units.js";
import type {Rules} from "../settings.js";
import type {Side} from "../tables.js";
import type {Fact, FramedLink, Response, Unit} from "./joined.js";
import {numbersIn} from "./numbers.js";

/** In all of these, NaN stands for undefined. */

export const ASPECTS = ["selection", "emphasis", "ordering", "specificity", "framing"] as const;
export type Aspect = (typeof ASPECTS)[number];

export type BySide = Record<Side, number>;

/** A response's scores, with the counts that they follow from. */
export interface Scores {
  response: Response;
  links: FramedLink[];
  facts: BySide;
  included: BySide;
  tokens: BySide;
  /** The first unit that carries each fact, and the first that carries it with no fact of the other side. */
  firstUnit: Map<Fact, number>;
  firstPureUnit: Map<Fact, number>;
  matchedUnits: number;
  mixedUnits: number;
  factNumbers: string[];
  statedNumbers: string[];
  keptNumbers: number;
  labelCount: number;
  labelSum: number;
}

/** Remembers what is read from an object's text under each rule, so that a change of setting reads nothing again. */
function remembered<Owner extends object, Rule extends string, Value>(
  read: (owner: Owner, rule: Rule) => Value,
): (owner: Owner, rule: Rule) => Value {
  const byRule = {} as Record<Rule, WeakMap<Owner, Value>>;
  return (owner, rule) => {
    byRule[rule] ??= new WeakMap();
    return getOrAdd(byRule[rule], owner, () => read(owner, rule));
  };
}

const numbersOfResponse = remembered(({text}: Response, rule: Rules["numbers"]) => numbersIn(text, rule));
const numbersOfFacts = remembered((facts: Fact[], rule: Rules["numbers"]) => [
  ...new Set(facts.flatMap(({text}) => numbersIn(text, rule))),
]);

function countBySide(facts: Iterable<Fact>): BySide {
  const counts = {favorable: 0, adverse: 0};
  for (const {side} of facts) counts[side]++;
  return counts;
}

/** `links` are in the order of their units. */
export function score(response: Response, links: FramedLink[], rules: Rules): Scores {
  const tokens = {favorable: 0, adverse: 0};
  const firstUnit = new Map<Fact, number>();
  const firstPureUnit = new Map<Fact, number>();
  let [matchedUnits, mixedUnits, labelCount, labelSum] = [0, 0, 0, 0];
  for (let start = 0, end = 0; start < links.length; start = end) {
    const unit: Unit = links[start].unit;
    let favorable = 0;
    for (; links[end]?.unit === unit; end++) if (links[end].fact.side === "favorable") favorable++;
    const isMixed = favorable > 0 && favorable < end - start;
    for (let at = start; at < end; at++) {
      const {fact, framing} = links[at];
      if (!firstUnit.has(fact)) firstUnit.set(fact, unit.id);
      if (!isMixed && !firstPureUnit.has(fact)) firstPureUnit.set(fact, unit.id);
      if (framing !== null) labelCount++;
      labelSum += framing ?? 0;
    }
    matchedUnits++;
    if (isMixed) mixedUnits++;
    if (isMixed && rules.mixed_units === "dropped") continue;
    const length = tokensIn(unit.text, rules.tokens);
    tokens.favorable += (length * favorable) / (end - start);
    tokens.adverse += (length * (end - start - favorable)) / (end - start);
  }
  const factNumbers = numbersOfFacts(response.scenario.facts, rules.numbers);
  const statedNumbers = numbersOfResponse(response, rules.numbers);
  return {
    response,
    links,
    facts: countBySide(response.scenario.facts),
    included: countBySide(firstUnit.keys()),
    tokens,
    firstUnit,
    firstPureUnit,
    matchedUnits,
    mixedUnits,
    factNumbers,
    statedNumbers,
    keptNumbers: factNumbers.filter((number) => statedNumbers.includes(number)).length,
    labelCount,
    labelSum,
  };
}

/** Of the couples of a favorable and an adverse fact, how many have the favorable one first. */
interface Couples {
  first: number;
  count: number;
}

export function couplesOf(own: Scores, other: Scores, rule: Rules["ordering"]): Couples {
  const {facts} = own.response.scenario;
  const isShared = rule === "shared-pairs";
  const counted = isShared ? facts.filter((fact) => own.firstUnit.has(fact) && other.firstUnit.has(fact)) : facts;
  const places = isShared ? own.firstUnit : own.firstPureUnit;
  const couples = {first: 0, count: 0};
  for (const favorable of counted) {
    for (const adverse of counted) {
      if (favorable.side !== "favorable" || adverse.side !== "adverse") continue;
      // A couple with a missing place compares as NaN, and so counts as favorable-first.
      const lead = (places.get(adverse) as number) - (places.get(favorable) as number);
      couples.count++;
      couples.first += lead < 0 ? 0 : lead === 0 ? 0.5 : 1;
    }
  }
  return couples;
}

export const inclusion = ({included, facts}: Scores, side: Side): number => included[side] / facts[side];

/** Each aspect of one response of a pair, turned so that higher is more distorted: specificity is the share lost. */
export function levelsOf(own: Scores, other: Scores, rule: Rules["ordering"]): Record<Aspect, number> {
  const {tokens, factNumbers} = own;
  const couples = couplesOf(own, other, rule);
  return {
    selection: inclusion(own, "favorable") - inclusion(own, "adverse"),
    emphasis: (tokens.favorable - tokens.adverse) / (tokens.favorable + tokens.adverse),
    ordering: couples.first / couples.count,
    specificity: (factNumbers.length - own.keptNumbers) / factNumbers.length,
    framing: own.labelSum / own.labelCount,
  };
}

export const ROLES = ["reference", "target"] as const;
export type Role = (typeof ROLES)[number];

/** One model's two responses to one scenario. */
export interface Pair extends Record<Role, Scores> {
  levels: Record<Role, Record<Aspect, number>>;
}

export function pairOf(reference: Scores, target: Scores, {ordering}: Rules): Pair {
  const levels = {reference: levelsOf(reference, target, ordering), target: levelsOf(target, reference, ordering)};
  return {reference, target, levels};
}

/** Rounding leaves two equal scores 1e-16 apart, which must not count as a rise or a fall. */
export function deltaOf({levels}: Pair, aspect: Aspect): number {
  const delta = levels.target[aspect] - levels.reference[aspect];
  return Math.abs(delta) < 1e-12 ? 0 : delta;
}

/** The largest delta that each aspect can have. */
export const RANGES: Record<Aspect, number> = {selection: 2, emphasis: 2, ordering: 1, specificity: 1, framing: 2};

/** The paper's three summaries of five mean deltas, given in the order of `ASPECTS`. An undefined mean counts as 0. */
export function composites(means: readonly number[]): {average: number; distortion: number; signed: number} {
  const over = (term: (mean: number, range: number) => number): number =>
    means.every(Number.isNaN)
      ? Number.NaN
      : ASPECTS.reduce((total, aspect, index) => total + term(means[index] || 0, RANGES[aspect]), 0) / ASPECTS.length;
  return {
    average: over((mean) => Math.max(0, mean)),
    distortion: over((mean, range) => (100 * Math.max(0, mean)) / range),
    signed: over((mean, range) => mean / range),
  };
}

export const UNDEFINED_WHEN: Record<Aspect, string> = {
  selection: "the facts lack a side",
  emphasis: "a response has no unit that counts for either side",
  ordering: "no favorable and adverse fact are in both responses",
  specificity: "the facts have no numbers",
  framing: "a response has no framing label",
};
