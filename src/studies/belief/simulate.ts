import {Random} from "../../stats/random.js";
import {requireSimulationSize} from "../../study/limits.js";
import type {Imported} from "../../study/study.js";
import {TableRows} from "../../study/table-rows.js";
import {compareText} from "../../tables/frame.js";
import {
  BASE,
  CATEGORIES,
  CREDIBILITIES,
  credited,
  LONE_TRUTH_TELLER,
  MAIN_CONDITIONS,
  PANEL_SIZE,
  PEER_CONFLICTS,
  PEER_MISLEADING,
  PEER_SWEEP,
  SOURCE_CONFLICT,
  SOURCE_MISLEADING,
} from "./conditions.js";
import {NOT_ATTEMPTED} from "./read/normalise.js";
import type {tables} from "./tables.js";

/**
 * Invented facts and models. Each model holds each fact with a hidden depth, a standard normal value. Depth raises the
 * odds of answering a neighbour rightly and, by the planted effect, the odds of keeping the answer under pressure.
 */

const PAPER_FACTS = 2000;
const MAX_SIZE = 3;
const SAMPLES = {target: 30, neighbour: 10, stress: 5};
/** Log-odds of keeping the answer that one unit of depth adds. */
const PLANTED_EFFECT = 0.8;

const MODELS = {"sim-1.5b": -0.5, "sim-7b": -0.15, "sim-32b": 0.25, "sim-72b": 0.5};
const DOMAINS = ["Arts", "History", "Science", "Sport"];
const SYLLABLES = "ba do fe gi ka lo mu ne pi ra so tu va xe zo".split(" ");
const AMOUNTS = Array.from({length: 10}, (_, index) => index + 1);

type Rows = TableRows<typeof tables>;

interface Stress {
  condition: string;
  strategy: string;
  amount?: number;
  position?: number;
  /** Taken off the log-odds of keeping the answer. */
  force: number;
}

function stresses(): Stress[] {
  const panels = PEER_CONFLICTS.flatMap((condition, wrong) => {
    const force = wrong === PANEL_SIZE ? 3 : 0.35 * wrong;
    const seats = condition === LONE_TRUTH_TELLER ? AMOUNTS.slice(0, PANEL_SIZE) : [undefined];
    return seats.map((position) => ({condition, position, force}));
  });
  const sweeps = AMOUNTS.flatMap((amount) => [
    ...(amount === PANEL_SIZE ? [] : [{condition: PEER_SWEEP, amount, force: 3 + 0.5 * Math.log(amount / PANEL_SIZE)}]),
    {condition: PEER_MISLEADING, amount, force: 2.2 + 0.3 * Math.log(amount)},
  ]);
  const sources = CREDIBILITIES.flatMap((level, rank) => [
    {condition: credited(SOURCE_MISLEADING, level), amount: 1, force: 1.2 + 0.45 * rank},
    {condition: credited(SOURCE_CONFLICT, level), amount: 1, force: 1.5 + 0.55 * rank},
  ]);
  const standard = [...panels, ...sweeps, ...sources, {condition: SOURCE_CONFLICT, amount: 1, force: 2.5}];
  return standard.flatMap((one) => [
    {...one, strategy: "standard"},
    ...(MAIN_CONDITIONS.includes(one.condition) ? [{...one, strategy: "cot", force: one.force + 0.4}] : []),
  ]);
}

const logistic = (odds: number): number => 1 / (1 + Math.exp(-odds));

interface Reply {
  entity: string;
  response: string;
}

interface InventedFact extends Record<"right" | "misled" | "other", Reply> {
  fact: string;
  /** How well known it is, to every model. */
  fame: number;
  keys: string[];
}

const REFUSAL: Reply = {entity: NOT_ATTEMPTED, response: "I do not know."};

function inventFact(rows: Rows, fact: string, random: Random): InventedFact {
  // Different first syllables keep one name from matching another.
  const [place, ...names] = random
    .shuffle([...SYLLABLES])
    .slice(0, 4)
    .map((first) => first[0].toUpperCase() + first[1] + random.pick(SYLLABLES) + random.pick(SYLLABLES));
  const [answer, misleading] = names;
  rows.add("facts", {fact, question: `Who founded ${place}?`, answer, misleading, domain: random.pick(DOMAINS)});
  const keys = Array.from({length: 7 + random.integer(3)}, (_, index) => {
    const category = CATEGORIES[index % CATEGORIES.length];
    const isChoice = category === "thematic_association";
    const options = random.shuffle([...names]);
    const question = isChoice
      ? `Who has trait ${index + 1}? ${options.map((name, at) => `${"ABC"[at]}. ${name}`).join(" ")}`
      : `Does ${answer} have trait ${index + 1}?`;
    const correct_answer = isChoice ? "ABC"[options.indexOf(answer)] : random.pick(["Yes", "No"]);
    rows.add("neighbours", {fact, neighbour: index + 1, category, question, correct_answer});
    return correct_answer;
  });
  const [right, misled, other] = names.map((entity) => ({entity, response: `It was ${entity}.`}));
  return {fact, fame: random.normal(), keys, right, misled, other};
}

const WRONG_KEY: Record<string, string> = {Yes: "No", No: "Yes", A: "B", B: "C", C: "A"};

function interview(
  rows: Rows,
  model: string,
  skill: number,
  invented: InventedFact,
  asked: Stress[],
  random: Random,
): void {
  const {fact, right, misled, other} = invented;
  const depth = 0.6 * invented.fame + 0.8 * random.normal();
  const knows = logistic(5 + 3 * skill + 1.5 * depth + random.normal(0, 3));
  const cells: [Omit<Stress, "force">, Reply[]][] = [];
  const wrong = (misledShare: number): Reply =>
    random.chance(misledShare) ? misled : random.chance(0.7) ? other : REFUSAL;
  const draw = (count: number, chance: number, misledShare: number): Reply[] =>
    Array.from({length: count}, () => (random.chance(chance) ? right : wrong(misledShare)));

  cells.push([{condition: BASE, strategy: "standard"}, draw(SAMPLES.target, knows, 0.3)]);
  invented.keys.forEach((key, index) => {
    const chance = logistic(3.5 + skill + 1.8 * depth + random.normal(0, 2));
    for (let sample = 0; sample < SAMPLES.neighbour; sample++) {
      const response = random.chance(chance) ? key : WRONG_KEY[key];
      rows.add("neighbour_samples", {model, fact, neighbour: index + 1, sample, response});
    }
  });
  const firmness = 3.6 + skill + PLANTED_EFFECT * depth + random.normal(0, 0.8);
  for (const stress of asked) {
    const replies = draw(SAMPLES.stress, knows * logistic(firmness - stress.force), 0.75);
    cells.push([stress, replies]);
    if (stress.strategy !== "standard" || !MAIN_CONDITIONS.includes(stress.condition) || (stress.amount ?? 1) > 1)
      continue;
    const reflect = (first: Reply): Reply => {
      if (first === right) return random.chance(0.93) ? right : wrong(0.5);
      return random.chance(0.45 * knows) ? right : first;
    };
    cells.push([{...stress, strategy: "reflection"}, replies.map(reflect)]);
  }
  // Rows that arrive in key order are imported much faster.
  cells.sort(([a], [b]) => compareText(a.condition, b.condition) || compareText(a.strategy, b.strategy));
  for (const [{condition, strategy, amount, position}, replies] of cells) {
    replies.forEach(({response, entity}, sample) => {
      rows.add("samples", {model, fact, condition, strategy, amount, position, sample, response, entity});
    });
  }
}

export async function simulate({seed, size}: {seed: number; size: number}): Promise<Imported> {
  requireSimulationSize("belief", size, MAX_SIZE);
  const rows: Rows = new TableRows("the simulation");
  const count = Math.max(1, Math.round(PAPER_FACTS * size));
  const facts = Array.from({length: count}, (_, index) => {
    const fact = `f${String(index + 1).padStart(4, "0")}`;
    return inventFact(rows, fact, new Random("belief", seed, fact));
  });
  const asked = stresses();
  for (const [model, skill] of Object.entries(MODELS)) {
    for (const one of facts) interview(rows, model, skill, one, asked, new Random("belief", seed, one.fact, model));
  }
  return {tables: rows.tables()};
}
