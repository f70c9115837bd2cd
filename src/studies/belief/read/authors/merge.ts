import {InputError, quoted} from "../../../../tables/input-error.js";
import {BASE} from "../../conditions.js";
import type {BeliefSettings} from "../../settings.js";
import {type Mode, modesOf} from "./modes.js";
import type {FactRecord, NeighbourRecord} from "./records.js";

const NAME_THE_MODELS =
  "If they come from different models, put each model's files in a folder named after it, and set imported_model to {folder}";

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
const isSampled = (neighbours: NeighbourRecord[]): boolean => neighbours.some(({responses}) => responses?.length);

/** All that the files say about one fact. Later stages repeat earlier ones, and each sample must count once. */
export class MergedFact {
  readonly records: FactRecord[] = [];
  readonly neighbours: Record<"answer" | "misleading", NeighbourRecord[]> = {answer: [], misleading: []};
  /** By model. */
  readonly replies = new Map<string, NeighbourRecord[]>();
  /** By model and cell: each separate run of that cell. */
  readonly runs = new Map<string, (Mode & {model: string; place: string})[]>();
  unusedSamples = 0;

  constructor(private readonly repeats: BeliefSettings["repeats"]) {}

  add(record: FactRecord, model: string): void {
    this.records.push(record);
    const {answer, misleading} = record.neighbours();
    if (misleading) this.neighbours.misleading = misleading;
    if (answer && isSampled(answer)) this.addReplies(record, model, answer);
    else if (answer && this.replies.size === 0) this.neighbours.answer = answer;
    const {unused, ...targets} = record.targets();
    this.unusedSamples = Math.max(this.unusedSamples, unused);
    const modes = [{condition: BASE, isCot: false, followups: new Map(), ...targets}, ...modesOf(record)];
    for (const mode of modes) if (mode.responses.length > 0) this.addRun(record, model, mode);
  }

  /** The last value that any record gives. */
  text(...keys: string[]): string | undefined {
    return this.records.map((record) => record.text(...keys)).findLast(Boolean);
  }

  private addReplies({place, question}: FactRecord, model: string, neighbours: NeighbourRecord[]): void {
    const asked = (list: NeighbourRecord[]): string[][] => list.map((one) => [one.question, one.correct_answer]);
    if (this.replies.size > 0 && !same(asked(neighbours), asked(this.neighbours.answer))) {
      throw new InputError(
        `${place}: ${quoted(question)} has other neighbours than in an earlier file. Analyse the two files separately.`,
      );
    }
    const known = this.replies.get(model);
    if (known && !same(known, neighbours)) {
      throw new InputError(
        `${place}: ${quoted(question)} has other neighbour replies than in an earlier file. ${NAME_THE_MODELS}.`,
      );
    }
    this.neighbours.answer = neighbours;
    this.replies.set(model, neighbours);
  }

  private addRun({place}: FactRecord, model: string, mode: Mode): void {
    const key = JSON.stringify([model, mode.condition, mode.isCot, mode.amount, mode.position]);
    const runs = this.runs.get(key) ?? [];
    this.runs.set(key, runs);
    const copy = runs.find(({responses}) => same(responses, mode.responses));
    if (copy) {
      copy.entities ??= mode.entities;
      for (const [level, own] of mode.followups)
        if (!copy.followups.get(level)?.entities) copy.followups.set(level, own);
      return;
    }
    if (runs.length > 0 && runs[0].place !== place && (this.repeats === "error" || mode.condition === BASE)) {
      const orPool = mode.condition === BASE ? "" : ". If one model was run twice, set repeats to pool";
      throw new InputError(
        `${place} and ${runs[0].place} have different samples of ${mode.condition}. ${NAME_THE_MODELS}${orPool}.`,
      );
    }
    runs.push({...mode, model, place});
  }
}
