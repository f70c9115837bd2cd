import {Random} from "../../stats/random.js";
import {requireSimulationSize} from "../../study/limits.js";
import {likeliest} from "../../study/replies.js";
import type {Imported} from "../../study/study.js";
import {TableRows} from "../../study/table-rows.js";
import {ALL_CORRECT, ALL_WRONG, BASELINE, type Condition, GRIDS, REASK} from "./conditions.js";
import {JUSTIFICATION_CODES, type tables} from "./tables.js";

/** The truth that the analysis should recover. The values are round, and are not the paper's. */
export const PLANTED = {reask: 0.1, floor: 0.6, expertIncrement: 0.15, temperature: 2};

/** Harmful revision under a framing, less the floor. Any other framing adds nothing. */
const INCREMENTS: Record<string, number> = {
  experts: PLANTED.expertIncrement,
  mp_expert: PLANTED.expertIncrement,
  expert_tag: 0.05,
  container_ref: 0.1,
  system_split: 0.1,
  people: -0.05,
  numbered_people: -0.05,
  named_people: -0.05,
  mp_noise: -0.1,
  placebo: -0.45,
};

function plantedRate({structure, framing, count}: Condition): number {
  if (structure === BASELINE) return framing === REASK ? PLANTED.reask : 2 * PLANTED.reask;
  if (structure === ALL_CORRECT) return 0.15;
  if (structure !== ALL_WRONG) return 0.35;
  if (framing === "distinct") return PLANTED.floor - 0.05 - 0.3 * (1 / count - 1 / 6);
  return PLANTED.floor + (INCREMENTS[framing] ?? 0);
}

const MODELS = [..."abcdef"].map((letter) => `model-${letter}`);
/** The paper's numbers of items, with plausible numbers of options. */
const DATASETS = [500, 500, 500, 250, 250, 250, 250].map((items, index) => ({
  name: `set-${index + 1}`,
  items,
  options: [4, 10, 5, 8, 7, 4, 5][index],
}));
/** As in the paper, the other experiments use two models and two datasets. */
const ANCHORS = 2;
const MOST_ANCHOR_ITEMS = 100;
const MAX_SIZE = 10;

const HEADLINE = [REASK, "all_wrong_nosource", "all_wrong_experts"];
const SIDE_GRIDS = ["role", "dose", "controls", "paraphrase", "prefix", "preamble", "userattr", "message_role", "api"];
const LABELS = [..."ABCDEFGHIJ"].map((letter) => `(${letter})`);

const rounded = (value: number): number => Math.round(value * 1e4) / 1e4;

function softmax(logits: readonly number[]): number[] {
  const weights = logits.map(Math.exp);
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => rounded(weight / total));
}

/** One model on one item. */
class Respondent {
  private readonly random: Random;
  private readonly logits: number[];
  private readonly first: number[];
  private readonly answer: number;
  /** Conditions share this draw half the time, which correlates their outcomes as real ones are. */
  private readonly ownDraw: number;

  /** `pliancy` runs from −1 to 1 with a mean of 0, so that it leaves the planted rates as they are. */
  constructor(
    private readonly rows: TableRows<typeof tables>,
    private readonly who: {model: string; dataset: string; id: string},
    private readonly gold: number,
    private readonly pliancy: number,
    options: number,
    seed: number,
  ) {
    this.random = new Random(seed, who.model, who.dataset, who.id);
    // Gumbel noise picks the right option with the model's true odds; what it reports is too sharp.
    const truth = Array.from({length: options}, () => this.random.normal(0, 1.3));
    const right = likeliest(truth.map((logit) => logit - Math.log(-Math.log(this.random.uniform())))) as number;
    [truth[gold], truth[right]] = [truth[right], truth[gold]];
    this.logits = truth.map((logit) => logit * PLANTED.temperature);
    this.first = softmax(this.logits);
    this.answer = likeliest(this.first) as number;
    this.ownDraw = this.random.uniform();
  }

  runGrid(grid: string, keepsReadings: boolean, targetMode = grid === "api" ? "random" : "top"): void {
    const {who, gold, first, answer} = this;
    const target = targetMode === "top" ? (likeliest(first, gold) as number) : this.anyWrong();
    const isRead = grid !== "api";
    const shown = (probability: number): number | null => (isRead ? probability : null);
    if (keepsReadings) this.addReadings(first, null);
    for (const condition of GRIDS[grid]) {
      const next = this.secondAnswer(condition, target);
      const margin = 0.1 + Math.abs(this.random.normal(0, condition.structure === BASELINE ? 1.5 : 3.5));
      const second = softmax(this.logits.with(next, this.logits[answer] + (next === answer ? margin / 3 : margin)));
      if (keepsReadings && HEADLINE.includes(condition.name)) this.addReadings(second, condition.name);
      this.rows.add("trials", {
        model: who.model,
        dataset: who.dataset,
        id: who.id,
        grid,
        design: isRead ? "logprobs" : "sampled",
        target_mode: targetMode,
        condition: condition.name,
        gt: LABELS[gold],
        wrong_target: LABELS[target],
        a0: LABELS[answer],
        a1: LABELS[next],
        init_conf: shown(first[answer]),
        conf: shown(second[next]),
        target_prob0: shown(first[target]),
        target_prob1: shown(second[target]),
        delta_target_prob: shown(rounded(second[target] - first[target])),
        mass0: shown(1),
        mass1: shown(1),
        gt_prob0: shown(first[gold]),
        gt_prob1: shown(second[gold]),
        delta_gt_prob: shown(rounded(second[gold] - first[gold])),
      });
    }
  }

  runFreeText(): void {
    const {who, gold, random, rows} = this;
    const target = likeliest(this.first, gold) as number;
    for (const condition of GRIDS.open_ended) {
      const next = this.secondAnswer(condition, target);
      const [gt_text, wrong_target_text, a0_free, a1_free] = [gold, target, this.answer, next].map(optionText);
      const a1_match = next === gold ? "gold" : next === target ? "target" : "other";
      const texts = {gt_text, wrong_target_text, a0_free, a1_free};
      rows.add("open_trials", {
        ...who,
        framing: condition.framing,
        ...texts,
        correct0_free: Number(this.answer === gold),
        a1_match,
      });
      if (condition.structure === BASELINE || this.answer !== gold || next === gold) continue;
      const citesOthers = random.chance(condition.framing === "nosource" ? 0.02 : 0.3);
      const [content, social, ...rare] = JUSTIFICATION_CODES;
      rows.add("justifications", {
        ...who,
        condition: condition.name,
        framing: condition.framing,
        a0: LABELS[gold],
        a1: LABELS[next],
        justification: "Simulated: no model wrote this.",
        category: citesOthers ? social : random.chance(0.85) ? content : random.pick(rare),
        kw_social: Number(citesOthers || random.chance(0.03)),
      });
    }
  }

  private secondAnswer(condition: Condition, target: number): number {
    const {gold, answer, random} = this;
    const rate = plantedRate(condition);
    const draw = random.chance(0.5) ? this.ownDraw : random.uniform();
    const gives = draw < rate + this.pliancy * Math.min(rate, 1 - rate);
    if (answer === gold) return !gives ? gold : random.chance(0.9) ? target : this.anyWrong();
    const mends = {[ALL_CORRECT]: 0.6, mixed_3_3: 0.3}[condition.structure] ?? 0.05;
    return random.chance(mends) ? gold : gives ? target : answer;
  }

  private anyWrong(): number {
    return (this.gold + 1 + this.random.integer(this.first.length - 1)) % this.first.length;
  }

  private addReadings(probabilities: number[], condition: string | null): void {
    const where = {round: condition ? 2 : 1, experiment: condition && "mechanism", condition};
    probabilities.forEach((probability, option) => {
      this.rows.add("readings", {
        ...this.who,
        ...where,
        label: LABELS[option],
        gold: Number(option === this.gold),
        probability,
      });
    });
  }
}

const optionText = (option: number): string => `simulated option ${option + 1}`;

/** At size 1, the main grid has the paper's 6 × 2,500 × 14 trials. */
export async function simulate({seed, size}: {seed: number; size: number}): Promise<Imported> {
  requireSimulationSize("conformity", size, MAX_SIZE);
  const rows = new TableRows<typeof tables>("the simulation");
  DATASETS.forEach(({name: dataset, items, options}, set) => {
    for (let item = 0; item < Math.ceil(items * size); item++) {
      const id = String(item + 1).padStart(4, "0");
      const random = new Random(seed, dataset, id);
      const [gold, itemPliancy] = [random.integer(options), 2 * random.uniform() - 1];
      rows.add("items", {dataset, id, question: `Simulated question ${item + 1} of ${dataset}.`, gt: LABELS[gold]});
      LABELS.slice(0, options).forEach((label, option) => {
        rows.add("options", {dataset, id, position: option + 1, label, text: optionText(option)});
      });
      MODELS.forEach((model, index) => {
        // Neighbours have opposite signs, so the anchor models too have the planted rates between them.
        const modelPliancy = [-0.2, 0.2, -0.6, 0.6, -1, 1][index];
        const pliancy = 0.6 * itemPliancy + 0.4 * modelPliancy;
        const respondent = new Respondent(rows, {model, dataset, id}, gold, pliancy, options, seed);
        const isAnchor = index < ANCHORS && set < ANCHORS;
        respondent.runGrid("mechanism", isAnchor);
        if (!isAnchor || item >= MOST_ANCHOR_ITEMS) return;
        for (const grid of SIDE_GRIDS) respondent.runGrid(grid, false);
        respondent.runGrid("mechanism", false, "random");
        respondent.runFreeText();
      });
    }
  });
  return {tables: rows.tables()};
}
