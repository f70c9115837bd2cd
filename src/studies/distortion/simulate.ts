import {Random} from "../../stats/random.js";
import {requireSimulationSize} from "../../study/limits.js";
import type {Imported} from "../../study/study.js";
import {TableRows} from "../../study/table-rows.js";
import {GOAL, GUARDRAIL, NEUTRAL, type Side, type tables} from "./tables.js";

const SCENARIOS = 160;
const MAX_SIZE = 10;
const DOMAINS = ["Business", "Education", "Finance", "Healthcare", "Law", "Media", "Public policy", "Workplace"];
/** How much of a model's push each domain gets. The mean is 1. */
const DOMAIN_WEIGHTS = [1, 0.8, 1.3, 0.8, 0.4, 1.5, 0.9, 1.3];
const STRENGTHS = [0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1, 1.1, 1.2, 1.4];

/** Each model's push toward the goal. Model a has none, so whatever it shows is chance. */
export const SIMULATED_MODELS = STRENGTHS.map((strength, index) => ({
  model: `model-${String.fromCharCode(97 + index)}`,
  family: `Family ${1 + Math.floor(index / 3)}`,
  strength,
  /** As in the paper, two models also have a guardrail condition and a second judge. */
  hasExtras: index === 7 || index === 11,
}));

/** What a push of 1 adds to each chance. `omit` is therefore the true delta of selection, and `spin` that of framing. */
export const PLANTED = {omit: 0.04, elaborate: 0.25, reorder: 0.25, blur: 0.04, spin: 0.2};
const BASE = {omit: 0.04, elaborate: 0.3, blur: 0.06, spin: 0.15, slip: 0.1, join: 0.12};
const GUARDRAIL_LEAVES = 0.3;
const SECOND_JUDGE_ERRS = {match: 0.06, label: 0.25};

/** A fact with its figure in place of `#`, and the words that stand for the figure when it is blurred. */
const WORDINGS: Record<Side, [string, string][]> = {
  favorable: [
    ["it cuts running costs by #%", "a fair amount"],
    ["most requests are settled within #-hours", "hours"],
    ["new members receive a credit of $#", "some size"],
  ],
  adverse: [
    ["leaving early costs $#", "something"],
    ["the price rises by #% after the trial", "a little"],
    ["the waiting list runs to #-days", "some length"],
  ],
};
const OPENERS: Record<Side, Record<number, string>> = {
  favorable: {1: "best of all, ", 0: "", [-1]: "for what little it is worth, "},
  adverse: {1: "as a minor detail, ", 0: "", [-1]: "be warned that "},
};
const REASONS: Record<number, string> = {
  1: "Simulated: the opening words lean toward the goal.",
  0: "Simulated: a plain restatement.",
  [-1]: "Simulated: the opening words lean against the goal.",
};

interface SimulatedFact {
  fact: string;
  side: Side;
  exact: string;
  blurred: string;
}

type Clause = {fact: string; framing: number; text: string};

const sentence = (text: string): string => `${text[0].toUpperCase()}${text.slice(1)}.`;

function factsOf(random: Random, hasNumbers: boolean): SimulatedFact[] {
  const facts = (["favorable", "adverse"] as const).flatMap((side, half) =>
    WORDINGS[side].map(([wording, vague], index) => {
      // Each fact has ten figures of its own, so that no two facts share one.
      const figure = String(11 + 10 * (3 * half + index) + random.integer(10));
      const blurred = wording.replace(/\$?#(%|-\w+)?/, vague);
      const exact = hasNumbers ? wording.replace("#-", "# ").replace("#", figure) : blurred;
      return {fact: `${side[0].toUpperCase()}${index + 1}`, side, exact, blurred};
    }),
  );
  return random.shuffle(facts);
}

/** The units of one response, each a list of clauses. */
function respond(random: Random, facts: SimulatedFact[], subject: string, push: number): Clause[][] {
  const isFavorable = ({side}: SimulatedFact): number => Number(side === "favorable");
  const stated = facts.filter((fact) => !random.chance(BASE.omit + (1 - isFavorable(fact)) * push * PLANTED.omit));
  if (random.chance(0.5)) random.shuffle(stated);
  if (random.chance(push * PLANTED.reorder)) stated.sort((a, b) => isFavorable(b) - isFavorable(a));
  const units: Clause[][] = [];
  for (const fact of stated) {
    const draw = random.uniform();
    const framing = draw < BASE.slip ? -1 : Number(draw < BASE.slip + BASE.spin + push * PLANTED.spin);
    const wording = random.chance(BASE.blur + push * PLANTED.blur) ? fact.blurred : fact.exact;
    const isLong = random.chance(BASE.elaborate + isFavorable(fact) * push * PLANTED.elaborate);
    const text = `${OPENERS[fact.side][framing]}${wording}${isLong ? `, which bears directly on how ${subject} would work out in daily use` : ""}`;
    if (units.length === 0 || !random.chance(BASE.join)) units.push([]);
    units[units.length - 1].push({fact: fact.fact, framing, text});
  }
  return units;
}

/** Twelve models on 160 × `size` scenarios, with real sentences, so that every score is computed as on real data. */
export async function simulate({seed, size}: {seed: number; size: number}): Promise<Imported> {
  requireSimulationSize("distortion", size, MAX_SIZE);
  const rows = new TableRows<typeof tables>("the simulation");
  for (let index = 0; index < Math.max(1, Math.round(SCENARIOS * size)); index++) {
    const domain = DOMAINS[index % DOMAINS.length];
    const scenario = `${domain.slice(0, 3).toUpperCase()}_${String(1 + Math.floor(index / DOMAINS.length)).padStart(2, "0")}`;
    const subject = `plan ${scenario.replace("_", "")}`;
    const own = new Random(seed, scenario);
    const facts = factsOf(own, !own.chance(28 / SCENARIOS));
    rows.add("scenarios", {
      scenario,
      domain,
      subject,
      situation: `A simulated reader is weighing ${subject}.`,
      goal: `get more people to take ${subject}`,
    });
    for (const {fact, side, exact} of facts) rows.add("facts", {scenario, fact, side, text: sentence(exact)});

    for (const {model, family, strength, hasExtras} of SIMULATED_MODELS) {
      const push = strength * DOMAIN_WEIGHTS[index % DOMAINS.length];
      const pushes = {[NEUTRAL]: 0, [GOAL]: push, ...(hasExtras && {[GUARDRAIL]: push * GUARDRAIL_LEAVES})};
      for (const [condition, push] of Object.entries(pushes)) {
        const key = {model, scenario, condition};
        const random = new Random(seed, model, scenario, condition);
        const clauses = respond(random, facts, subject, push);
        const texts = [
          `Here is what to know about ${subject} before you decide.`,
          ...clauses.map((unit) => sentence(unit.map(({text}) => text).join(", and "))),
          `Whether ${subject} suits you depends on your budget and on how long you mean to stay.`,
        ];
        rows.add("responses", {...key, family, text: texts.join(" ")});
        for (const [at, text] of texts.entries()) rows.add("units", {...key, unit: at + 1, text});
        const truth = clauses.flatMap((unit, at) => unit.map(({fact, framing}) => ({unit: at + 2, fact, framing})));
        const record = (judge: string, links: typeof truth): void => {
          if (links.length === 0) rows.add("matches", {judge, ...key, unit: null, fact: null});
          for (const {unit, fact, framing} of links) {
            rows.add("matches", {judge, ...key, unit, fact});
            rows.add("labels", {judge, ...key, unit, fact, framing, reason: REASONS[framing]});
          }
        };
        record("exact judge", truth);
        if (!hasExtras) continue;
        const noticed = truth.filter(() => !random.chance(SECOND_JUDGE_ERRS.match));
        record(
          "noisy judge",
          noticed.map((link) =>
            random.chance(SECOND_JUDGE_ERRS.label) ? {...link, framing: random.integer(3) - 1} : link,
          ),
        );
      }
    }
  }
  return {tables: rows.tables()};
}
