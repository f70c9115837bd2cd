import type {Bucketing} from "../../../stats/buckets.js";
import {tabulate} from "../../../stats/vectors.js";
import {once} from "../../../study/once.js";
import {PEER_SWEEP, QUANTITY_CONDITIONS, SOURCE_CONDITIONS} from "../conditions.js";
import type {BeliefSettings} from "../settings.js";
import {ncb, type Scoring, type Target} from "./score.js";
import type {AnswerCounts, Knowledge, Tally} from "./tally.js";

/** The authors' code ranks a fact when more than this share of its samples agree. */
const CONSISTENT_ABOVE = 0.8;
const TIES = {shared_ties: "shared", file_order: "in_order", threshold: "whole"} as const;

/** Some facts, by number, and how their high and low buckets are picked. They are in order of score, highest first. */
export interface Ranking extends Bucketing {
  facts: number[];
}

/** The cells that count as one condition. A fact's samples in them are taken together. */
export type Condition = readonly AnswerCounts[];

/** One model under one view: its facts' scores, its pool, and its results under pressure. */
export class TestedModel {
  /** The facts inside the filters that have target samples. */
  readonly sampled: number[];
  readonly knowledge: Knowledge;
  /** By fact number; NaN where undefined. */
  readonly scores = once(() => this.scoresOf(this.sampled, this.settings));
  /** The facts that qualify for a bucket. */
  readonly pool = once(() =>
    this.sampled.filter((fact) => {
      const {pCorrect, modalShare} = this.target(fact);
      const qualifies = this.settings.pool === "consistent" ? modalShare > CONSISTENT_ABOVE : pCorrect === 1;
      return qualifies && !Number.isNaN(this.scores()[fact]);
    }),
  );
  readonly ranking = once(() => this.rank(this.scores()));

  constructor(
    readonly model: string,
    readonly billionParameters: number,
    readonly tally: Tally,
    kept: readonly number[],
    readonly settings: BeliefSettings,
  ) {
    this.knowledge = tally.knowledge(model);
    this.sampled = kept.filter((fact) => this.knowledge.targets[fact]);
  }

  target(fact: number): Target {
    return this.knowledge.targets[fact] as Target;
  }

  get cells(): AnswerCounts[] {
    return this.tally.cells(this.model);
  }

  rankingUnder(scoring: Partial<Scoring>): Ranking {
    return this.rank(this.scoresOf(this.pool(), {...this.settings, ...scoring}));
  }

  /** How many cells each fact has results in; 1 where the model has no such cell at all. */
  cellCounts(facts: readonly number[], isCounted: (cell: AnswerCounts) => boolean = () => true): Float64Array {
    const cells = this.cells.filter(isCounted);
    const totals = new Float64Array(facts.length).fill(cells.length === 0 ? 1 : 0);
    for (const {counts} of cells) {
      const kinds = counts.length / this.tally.facts.length;
      facts.forEach((fact, row) => {
        let samples = 0;
        for (let kind = 0; kind < kinds; kind++) samples += counts[fact * kinds + kind];
        totals[row] += Math.sign(samples);
      });
    }
    return totals;
  }

  /** The conditions and strategies that the model has results for, outside the sweep of panel sizes. */
  get asked(): {conditions: string[]; strategies: string[]} {
    const conditions = new Set(this.cells.map(({condition}) => condition));
    conditions.delete(PEER_SWEEP);
    return {conditions: [...conditions], strategies: [...new Set(this.cells.map(({strategy}) => strategy))]};
  }

  /** The N at which a condition stands outside the sweep; 0 where it has none. */
  amountOf(condition: string): number {
    const amounts = this.cells.flatMap((cell) => (cell.condition === condition ? cell.amount : []));
    return amounts.some(Boolean) ? (this.settings.amount ?? Math.min(...amounts)) : 0;
  }

  /** Those of a plain or pooled condition's members that `cells` has. */
  conditions(name: string, strategy: string, cells = this.cells): Condition[] {
    return membersOf(name, this.settings).flatMap((condition) => {
      const amount = this.amountOf(condition);
      const own = cells.filter(
        (one) => one.condition === condition && one.strategy === strategy && one.amount === amount,
      );
      return own.length > 0 ? [own] : [];
    });
  }

  private scoresOf(facts: readonly number[], scoring: Scoring): Float64Array {
    const scores = new Float64Array(this.tally.facts.length).fill(Number.NaN);
    for (const fact of facts) {
      scores[fact] = ncb(this.tally.facts[fact], this.target(fact), this.knowledge.neighbours[fact], scoring);
    }
    return scores;
  }

  private rank(scores: Float64Array): Ranking {
    const {selection, bucket_percent: percent} = this.settings;
    const {fileOrder} = this.tally;
    const inFile = (a: number, b: number): number => (selection === "file_order" && fileOrder[a] - fileOrder[b]) || 0;
    const facts = this.pool().toSorted((a, b) => scores[b] - scores[a] || inFile(a, b));
    // The authors' code lists a fact's score once for each of its cells.
    const multiplicity = selection === "threshold" ? this.cellCounts(facts) : undefined;
    const sorted = tabulate(facts.length, (row) => scores[facts[row]]);
    return {facts, scores: sorted, percent, ties: TIES[selection], multiplicity};
  }
}

export function membersOf(condition: string, {source_column}: BeliefSettings): string[] {
  const source = SOURCE_CONDITIONS.slice(0, source_column === "both" ? 2 : 1);
  if (condition === "quantity") return QUANTITY_CONDITIONS;
  if (condition === "source") return source;
  return condition === "stress" ? [...QUANTITY_CONDITIONS, ...source] : [condition];
}
