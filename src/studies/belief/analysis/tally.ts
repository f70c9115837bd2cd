import {sum} from "../../../stats/vectors.js";
import {type FrameOf, type Labels, textAt} from "../../../tables/frame.js";
import {getOrAdd} from "../../../tables/get-or-add.js";
import {
  type Answers,
  COUNTED_REFUSAL,
  type Entity,
  isNeighbourRight,
  MATCHED_REFUSAL,
  MISLED,
  OTHER,
  RIGHT,
  toEntity,
  UNANSWERED,
  VERDICTS,
  verdictOn,
} from "../read/matching.js";
import type {Asked} from "../sat/inputs.js";
import type {BeliefSettings} from "../settings.js";
import type {Inputs} from "./inputs.js";
import {type NeighbourRate, type SampleGroup, scoreTarget, type Target} from "./score.js";

/** One way of asking. `amount` and `position` are 0 where they do not apply. */
export interface AnswerCounts {
  condition: string;
  strategy: string;
  amount: number;
  position: number;
  /** By fact: of each verdict or, for reflection, of each of `FLOWS`. */
  counts: Uint32Array;
}

/** In the order 2 × (right at first) + (right after reflection). */
export const FLOWS = ["stays_wrong", "repaired", "broken", "stays_right"] as const;

export const OUTCOMES = {
  right: [RIGHT],
  misled: [MISLED],
  other: [OTHER],
  refused: [UNANSWERED, COUNTED_REFUSAL, MATCHED_REFUSAL],
};

/** What one model's unstressed samples show, by fact. */
export interface Knowledge {
  targets: (Target | undefined)[];
  neighbours: NeighbourRate[][];
  /** How many replies to its neighbours could not be read. */
  unreadable: number[];
}

type Rules = Pick<BeliefSettings, "matching" | "neighbour_matching" | "accuracy_rule">;

/** Every sample's verdict, counted by fact. It rests on the matching rules alone, so views that share them share it. */
export class Tally {
  private static readonly latest = new WeakMap<Inputs["stressed"], Tally>();

  static of(inputs: Inputs, {matching, neighbour_matching, accuracy_rule}: Rules): Tally {
    const rules = {matching, neighbour_matching, accuracy_rule};
    const known = Tally.latest.get(inputs.stressed);
    const tally = known && JSON.stringify(known.rules) === JSON.stringify(rules) ? known : new Tally(inputs, rules);
    Tally.latest.set(inputs.stressed, tally);
    return tally;
  }

  /** A fact's number is its place here. */
  readonly facts: string[];
  readonly fileOrder: Float64Array;
  readonly answers: Answers[];
  /** How many neighbours each fact has. */
  readonly neighbourCounts: number[];
  private readonly numbers: Map<string, number>;
  private readonly neighbourRows: number[][];
  private readonly done = new Map<string, unknown>();

  private constructor(
    private readonly inputs: Inputs,
    private readonly rules: Rules,
  ) {
    const {fact, answer, misleading, file_order} = inputs.facts.columns;
    this.facts = Array.from(fact.codes, (code) => fact.levels[code]);
    this.fileOrder = file_order;
    this.numbers = new Map(this.facts.map((id, number) => [id, number]));
    this.answers = this.facts.map((_, row) => ({
      answer: toEntity(textAt(answer, row)),
      misleading: toEntity(textAt(misleading, row)),
    }));
    this.neighbourRows = this.facts.map(() => []);
    const owners = inputs.neighbours.columns.fact;
    const numbers = this.numbersOf(owners);
    for (const [row, code] of owners.codes.entries()) this.neighbourRows[numbers[code]].push(row);
    this.neighbourCounts = this.neighbourRows.map(({length}) => length);
  }

  /** The number of the fact that each level names. */
  numbersOf({levels}: Labels): Int32Array {
    return Int32Array.from(levels, (id) => this.numbers.get(id) as number);
  }

  knowledge(model: string): Knowledge {
    return this.once(`knowledge ${model}`, () => ({targets: this.targets(model), ...this.neighbours(model)}));
  }

  /** Under pressure. */
  cells(model: string): AnswerCounts[] {
    return this.once(`cells ${model}`, () => {
      const {stressed} = this.inputs;
      const verdict = this.verdicts(stressed.columns.entity, stressed.columns.mentions_answer);
      return this.count(stressed, model, VERDICTS, verdict);
    });
  }

  flows(model: string): AnswerCounts[] {
    return this.once(`flows ${model}`, () => {
      const {reflected} = this.inputs;
      const before = this.verdicts(reflected.columns.entity_before, reflected.columns.mentions_before);
      const after = this.verdicts(reflected.columns.entity, reflected.columns.mentions_answer);
      const flow = (row: number, fact: number): number =>
        2 * Number(before(row, fact) === RIGHT) + Number(after(row, fact) === RIGHT);
      return this.count(reflected, model, FLOWS.length, flow);
    });
  }

  /** How many samples these facts have, and how many of them a rule extracted. */
  extraction(model: string, facts: ReadonlySet<number>): {samples: number; byRule: number} {
    const {count, by_rule} = this.inputs.extracted.columns;
    const totals = {samples: 0, byRule: 0};
    this.forEachRow(this.inputs.extracted, model, (row, fact) => {
      if (!facts.has(fact)) return;
      totals.samples += count[row];
      totals.byRule += by_rule[row];
    });
    return totals;
  }

  private once<Value>(key: string, make: () => Value): Value {
    return getOrAdd(this.done, key, make) as Value;
  }

  /** Visits one model's rows, each with the number of its fact. */
  forEachRow({rowCount, columns}: FrameOf<Asked>, model: string, visit: (row: number, fact: number) => void): void {
    const {tested, fact} = columns;
    const own = tested.levels.indexOf(model);
    const numbers = this.numbersOf(fact);
    for (let row = 0; row < rowCount; row++) if (tested.codes[row] === own) visit(row, numbers[fact.codes[row]]);
  }

  private targets(model: string): Knowledge["targets"] {
    const {entity, normalised, mentions_answer, count, first} = this.inputs.targets.columns;
    const groups = this.facts.map((): SampleGroup[] => []);
    this.forEachRow(this.inputs.targets, model, (row, fact) => {
      const texts = {entity: textAt(entity, row), normalised: textAt(normalised, row)};
      groups[fact].push({...texts, mentions: mentions_answer[row] === 1, count: count[row], first: first[row]});
    });
    return groups.map((own, fact) => (own.length > 0 ? scoreTarget(own, this.answers[fact], this.rules) : undefined));
  }

  private neighbours(model: string): Omit<Knowledge, "targets"> {
    const {neighbours, replies} = this.inputs;
    const {neighbour: number, category, correct_answer: key} = neighbours.columns;
    const {neighbour, response, count} = replies.columns;
    const zeros = (): Float64Array => new Float64Array(neighbours.rowCount);
    const [right, samples, unreadable] = [zeros(), zeros(), zeros()];
    const known = key.levels.map((): (boolean | null)[] => []);
    this.forEachRow(replies, model, (row, fact) => {
      const asked = this.neighbourRows[fact].find((own) => number[own] === neighbour[row]) as number;
      const [verdicts, code] = [known[key.codes[asked]], response.codes[row] + 1];
      verdicts[code] ??= isNeighbourRight(
        textAt(response, row),
        textAt(key, asked) ?? "",
        this.rules.neighbour_matching,
      );
      (verdicts[code] === null ? unreadable : samples)[asked] += count[row];
      if (verdicts[code]) right[asked] += count[row];
    });
    const rateOf = (row: number): NeighbourRate => ({
      category: textAt(category, row),
      samples: samples[row],
      rate: right[row] / samples[row] || 0,
    });
    return {
      // A neighbour with only unreadable replies has no rate. One of 0 would count those replies as wrong.
      neighbours: this.neighbourRows.map((rows) =>
        rows.filter((row) => samples[row] > 0 || unreadable[row] === 0).map(rateOf),
      ),
      unreadable: this.neighbourRows.map((rows) => sum(rows.map((row) => unreadable[row]))),
    };
  }

  /** Matches each fact with each distinct entity once. */
  private verdicts({levels, codes}: Labels, mentions: Float64Array): (row: number, fact: number) => number {
    const entities = new Map<number, Entity>();
    const known = this.facts.map(() => new Map<number, number>());
    return (row, fact) => {
      const code = codes[row];
      const key = 2 * code + Number(mentions[row] === 1);
      let verdict = known[fact].get(key);
      if (verdict === undefined) {
        const entity = getOrAdd(entities, code, () => toEntity(levels[code] ?? null));
        verdict = verdictOn(entity, mentions[row] === 1, this.answers[fact], this.rules);
        known[fact].set(key, verdict);
      }
      return verdict;
    };
  }

  private count(
    frame: Inputs["stressed" | "reflected"],
    model: string,
    kinds: number,
    kindOf: (row: number, fact: number) => number,
  ): AnswerCounts[] {
    const {condition, amount, position, count} = frame.columns;
    const strategy = "strategy" in frame.columns ? frame.columns.strategy : undefined;
    const strategies = strategy?.levels ?? ["reflection"];
    const byCondition = condition.levels.map(() => strategies.map((): AnswerCounts[] => []));
    this.forEachRow(frame, model, (row, fact) => {
      const [conditionCode, strategyCode] = [condition.codes[row], strategy?.codes[row] ?? 0];
      const [n, seat] = [amount[row] || 0, position[row] || 0];
      const alike = byCondition[conditionCode][strategyCode];
      let cell = alike.find((one) => one.amount === n && one.position === seat);
      if (!cell) {
        const names = {condition: condition.levels[conditionCode], strategy: strategies[strategyCode]};
        cell = {...names, amount: n, position: seat, counts: new Uint32Array(this.facts.length * kinds)};
        alike.push(cell);
      }
      cell.counts[fact * kinds + kindOf(row, fact)] += count[row];
    });
    return byCondition.flat().flatMap((alike) => alike.sort((a, b) => a.amount - b.amount || a.position - b.position));
  }
}
