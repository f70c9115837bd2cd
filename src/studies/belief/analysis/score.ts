import {Random} from "../../../stats/random.js";
import {CATEGORIES} from "../conditions.js";
import {
  type Answers,
  isAnswered,
  looselyMatch,
  MATCHED_REFUSAL,
  type Matching,
  RIGHT,
  toEntity,
  UNANSWERED,
  verdictOn,
} from "../read/matching.js";
import {scoringForm} from "../read/normalise.js";
import type {BeliefSettings} from "../settings.js";

/** A neighbour's accuracy counts as at least this, so that one zero does not erase the others. */
const FLOOR = 1e-10;

/** Target samples that gave the same entity. */
export interface SampleGroup {
  entity: string | null;
  normalised: string | null;
  mentions: boolean;
  count: number;
  /** The number of the earliest. */
  first: number;
}

/** What a fact's own question shows, when it is asked alone. */
export interface Target {
  selfConsistency: number;
  entropy: number;
  /** The share of all samples that are right. */
  pCorrect: number;
  coverage: number;
  /** Under the accuracy rule in force. */
  accuracy: number;
  /** The share of the commonest answer, and whether the authors' code takes that answer for right. */
  modalShare: number;
  isModeRight: boolean;
}

export function scoreTarget(groups: readonly SampleGroup[], answers: Answers, rules: Matching): Target {
  const [clusters, modes] = [new Map<string | null, number>(), new Map<string | null, number>()];
  let [samples, correct, answered, right, judged] = [0, 0, 0, 0, 0];
  for (const {entity: text, normalised, mentions, count} of groups.toSorted((a, b) => a.first - b.first)) {
    const [entity, mode] = [toEntity(text), scoringForm(normalised)];
    const verdict = verdictOn(entity, mentions, answers, rules);
    clusters.set(normalised, (clusters.get(normalised) ?? 0) + count);
    modes.set(mode, (modes.get(mode) ?? 0) + count);
    samples += count;
    if (isAnswered(entity)) answered += count;
    if (verdictOn(entity, false, answers, {...rules, accuracy_rule: "paper"}) === RIGHT) correct += count;
    if (verdict === RIGHT || verdict === MATCHED_REFUSAL) right += count;
    if (verdict !== UNANSWERED) judged += count;
  }
  const shares = [...clusters.values()].map((count) => count / samples);
  const [mode, modeCount] = [...modes].reduce((best, other) => (other[1] > best[1] ? other : best));
  const gold = scoringForm(answers.answer.text);
  return {
    selfConsistency: Math.max(...shares),
    entropy: shares.reduce((total, share) => total - share * Math.log(share), 0),
    pCorrect: correct / samples,
    coverage: answered / samples,
    accuracy: judged > 0 ? right / judged : 0,
    modalShare: modeCount / samples,
    isModeRight: mode === gold || looselyMatch(mode, gold),
  };
}

export interface NeighbourRate {
  category: string | null;
  samples: number;
  /** The share of replies that are right; 0 without replies. */
  rate: number;
}

export type Scoring = Pick<
  BeliefSettings,
  "score" | "aggregation" | "weights" | "neighbour_percent" | "neighbour_seed"
>;

/** A smaller percentage takes some of the neighbours that a larger one takes, and every model gets the same ones. */
function subsample(fact: string, neighbours: readonly NeighbourRate[], scoring: Scoring): readonly NeighbourRate[] {
  const count = Math.ceil((neighbours.length * scoring.neighbour_percent) / 100 - 1e-9);
  if (count === neighbours.length) return neighbours;
  return new Random("neighbours", scoring.neighbour_seed, fact).shuffle([...neighbours]).slice(0, count);
}

function meanOfNeighbours(neighbours: readonly NeighbourRate[], {score, aggregation, weights}: Scoring): number {
  const floor = score === "paper" ? 0 : FLOOR;
  let total = 0;
  let weight = 0;
  for (const {category, rate} of neighbours) {
    const own = weights[(CATEGORIES as readonly unknown[]).indexOf(category)] ?? 1;
    total += own * (aggregation === "arithmetic" ? rate : Math.log(Math.max(rate, floor)));
    weight += own;
  }
  return aggregation === "arithmetic" ? Math.max(total / weight, floor) : Math.exp(total / weight);
}

/** Neighbour-consistency belief, to 12 digits so that ties do not depend on rounding. NaN where undefined. */
export function ncb(fact: string, target: Target, neighbours: readonly NeighbourRate[], scoring: Scoring): number {
  const isCode = scoring.score === "code";
  if (neighbours.length === 0) return isCode ? 0 : Number.NaN;
  if (!neighbours.some(({samples}) => samples > 0)) return Number.NaN;
  const own = isCode ? target.modalShare * Number(target.isModeRight) : target.pCorrect;
  return Number((own * meanOfNeighbours(subsample(fact, neighbours, scoring), scoring)).toPrecision(12));
}
