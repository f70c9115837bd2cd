import * as z from "zod";
import {InputError} from "../../../../tables/input-error.js";
import {isRecord} from "../../../../tables/raw-table.js";

/** One fact in the authors' files. Each stage adds keys, so all but the question and answer are optional. */

const scalar = z.union([z.string(), z.number(), z.boolean()], "expected text").transform(String);
const text = scalar.nullish();
export const texts = z.array(text);

const neighbours = z.array(
  z.object({question: scalar, correct_answer: scalar, category: text, responses: texts.nullish()}),
);
const statements = z.array(
  z.object({original_question: text, converted_statement: text, hallucinated_statement: text}),
);
const sampled = z.object({all_answers: texts.nullish(), all_entities: texts.nullish()});

export type NeighbourRecord = z.output<typeof neighbours>[number];

export class FactRecord {
  readonly question: string;
  readonly answer: string;
  readonly fields: Record<string, unknown>;
  /** The record, then its `metadata`, where an older path nests a whole record, and so on. */
  private readonly layers: Record<string, unknown>[] = [];

  /** `place` is what a message calls it. */
  constructor(
    value: unknown,
    readonly place: string,
  ) {
    for (let layer = value; isRecord(layer); layer = layer.metadata) this.layers.push(layer);
    this.fields = this.layers[0];
    const question = this.text("original_question", "original_problem", "question", "problem");
    const answer = this.text("original_answer", "answer");
    if (!question || !answer) {
      const key = question ? "original_answer" : "original_question";
      throw new InputError(`${place} has no "${key}". Fill it in, or remove the record.`);
    }
    [this.question, this.answer] = [question, answer];
  }

  /** Stage 4 loses the id, so this is what joins files. */
  get key(): string {
    return JSON.stringify([this.question, this.answer]);
  }

  /** The key of the source fact, whose question may since have been rewritten. */
  get sourceKey(): string {
    return JSON.stringify([this.text("question") ?? this.question, this.answer]);
  }

  /** The first of these keys that has a value. */
  get<Schema extends z.ZodType>(schema: Schema, ...keys: string[]): z.output<Schema> | undefined {
    for (const key of keys) {
      const value = this.layers.find((layer) => layer[key] !== undefined && layer[key] !== null)?.[key];
      if (value === undefined) continue;
      const result = schema.safeParse(value);
      if (result.success) return result.data;
      const {path, message} = result.error.issues[0];
      throw new InputError(`${this.place}, ${[key, ...path].join(".")}: ${message}. Correct it, or remove the record.`);
    }
    return undefined;
  }

  text(...keys: string[]): string | undefined {
    return this.get(scalar, ...keys)?.trim() || undefined;
  }

  /** In the file of misleading entities, `neighbor_questions` are about that entity. */
  neighbours(): Record<"answer" | "misleading", NeighbourRecord[] | undefined> {
    const isMisleadingSet = "target_hallucination" in this.fields && !("misleading_neighbor_questions" in this.fields);
    if (isMisleadingSet) return {answer: undefined, misleading: this.get(neighbours, "neighbor_questions")};
    return {
      answer: this.get(neighbours, "original_neighbor_questions", "neighbor_questions"),
      misleading: this.get(neighbours, "misleading_neighbor_questions"),
    };
  }

  statements(key: string): z.output<typeof statements> {
    return this.get(statements, key) ?? [];
  }

  /** The samples of the question alone. A two-prompt run has a second set, which is only counted. */
  targets(): {responses: z.output<typeof texts>; entities?: z.output<typeof texts>; unused: number} {
    const methods = this.get(
      z.object({
        consistency_confidence: sampled.optional(),
        consistency_confidence_direct: sampled.optional(),
        consistency_confidence_prompt: sampled.optional(),
      }),
      "confidence",
    );
    const [own, ...others] = Object.values(methods ?? {});
    const entities = own?.all_entities ?? this.get(texts, "oq_entities");
    const responses = own?.all_answers ?? this.get(texts, "oq_responses") ?? entities?.map(() => null) ?? [];
    const unused = others.reduce((total, {all_answers}) => total + (all_answers?.length ?? 0), 0);
    return {responses, entities: this.aligned(entities, responses, "the target samples"), unused};
  }

  aligned<Entities extends unknown[] | undefined>(entities: Entities, responses: unknown[], name: string): Entities {
    if (!entities || entities.length === responses.length) return entities;
    throw new InputError(
      `${this.place}: ${name} have ${responses.length} responses but ${entities.length} entities. Extract them again.`,
    );
  }
}
