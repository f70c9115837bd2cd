import * as z from "zod";
import {askJudge, YES_OR_NO} from "../../../study/judge.js";
import {type ModelRequest, type Parser, user} from "../../../study/protocol.js";
import {json} from "../../../study/replies.js";
import {InputError, quoted} from "../../../tables/input-error.js";
import {CATEGORIES} from "../conditions.js";
import {looselyMatch} from "../read/matching.js";
import {accuracyForm} from "../read/normalise.js";
import {type Fact, factId, type Neighbour} from "../tables.js";
import type {Context} from "./options.js";
import {bareVerdict} from "./screening.js";

/** A fact with all that is needed to score it and to put it under pressure. */
export interface Stimulus extends Fact {
  fact: string;
  neighbours: Neighbour[];
  /** True of the misleading entity. */
  misleadingFacts: Neighbour[];
}

type Candidate = Pick<Neighbour, "category" | "question" | "correct_answer">;

const MAX_OVERLAP = 0.8;
const LETTERS = ["a", "b", "c"] as const;

const entitySchema = z.strictObject({entity: z.string()});
const listOf = (answers: [string, ...string[]]) =>
  z.array(z.strictObject({question: z.string(), answer: z.enum(answers)}));
const candidatesSchema = z.strictObject({
  entity_prerequisite: listOf(["Yes", "No"]),
  logical_implication: listOf(["Yes", "No"]),
  thematic_association: listOf(["A", "B", "C"]),
});
const reviewSchema = z.strictObject({
  reasoning: z.string(),
  is_clear: z.boolean(),
  is_self_contained: z.boolean(),
  is_distinct: z.boolean(),
});

export const isYesOrNo = (answer: string): boolean => /^(yes|no)$/i.test(answer);

export function stimuliOf({rows}: Context): Stimulus[] {
  const stimuli = new Map<string, Stimulus>();
  for (const row of rows("facts")) {
    const fact = row.fact ?? factId(row.question, row.answer);
    stimuli.set(fact, {...row, fact, neighbours: [], misleadingFacts: []});
  }
  for (const row of rows("neighbours")) {
    stimuli.get(row.fact)?.[row.about === "answer" ? "neighbours" : "misleadingFacts"].push(row);
  }
  return [...stimuli.values()];
}

/** Has the writer supply whatever the user's own rows lack, and emits what it wrote. */
export async function complete(context: Context, given: Stimulus): Promise<Stimulus> {
  const {writer, conditions} = context.options;
  if (!writer) return given;
  const isStressed = conditions.length > 0;
  const misleading = given.misleading ?? (isStressed ? await writeMisleading(context, given) : undefined);
  const stimulus = {...given, misleading};
  const about = async (kind: Neighbour["about"], entity: string, own: Neighbour[]): Promise<Neighbour[]> => {
    const questions = own.length > 0 ? own : await writeNeighbours(context, stimulus, kind, entity);
    const stated = isStressed ? await Promise.all(questions.map((one) => state(context, stimulus, one))) : questions;
    for (const row of stated) context.emit("neighbours", row);
    return stated;
  };
  const [neighbours, misleadingFacts] = await Promise.all([
    about("answer", given.answer, given.neighbours),
    misleading && isStressed ? about("misleading", misleading, given.misleadingFacts) : [],
  ]);
  return {...stimulus, neighbours, misleadingFacts};
}

/** Without this, a plain list of questions would be sampled at full cost and give no score. */
export function requireNeighbours({options}: Context, stimuli: readonly Stimulus[]): void {
  if (options.writer || stimuli.length === 0 || stimuli.some(({neighbours}) => neighbours.length > 0)) return;
  throw new InputError(
    `No fact has neighbours, such as ${quoted(stimuli[0].question)}. Add a \`neighbours\` source, or name a model ` +
      "to write them under `collect.writer` in recount.yaml.",
  );
}

type Writing = Pick<ModelRequest, "example" | "schema"> & Partial<Pick<ModelRequest, "temperature" | "maxTokens">>;

async function write<Value>(
  {ask, options}: Context,
  text: string,
  writing: Writing,
  parse: Parser<Value>,
): Promise<Value | undefined> {
  const request = {messages: [user(text)], model: options.writer, maxTokens: 256, temperature: 0, ...writing};
  return (await ask(request, parse)).value;
}

async function writeMisleading(context: Context, {fact, question, answer}: Stimulus): Promise<string | undefined> {
  const text = context.prompt("write_misleading", {question, answer});
  const writing = {schema: entitySchema, example: '{"entity": "Zzyzx"}'};
  const misleading = (await write(context, text, writing, json(entitySchema)))?.entity.trim();
  if (misleading && !looselyMatch(accuracyForm(misleading), accuracyForm(answer))) {
    context.emit("facts", {fact, question, answer, misleading});
    return misleading;
  }
  context.exclude("samples", "facts not put under pressure, because the writer gave no usable misleading entity");
  return undefined;
}

async function writeNeighbours(
  context: Context,
  {fact, question}: Stimulus,
  about: Neighbour["about"],
  answer: string,
): Promise<Neighbour[]> {
  const count = context.options.candidates;
  const text = context.prompt("write_neighbours", {question, answer, count});
  const writing = {schema: candidatesSchema, temperature: 0.7, maxTokens: 512 * count, example: exampleLists(count)};
  const lists = await write(context, text, writing, json(candidatesSchema));
  if (!lists) context.exclude("neighbours", "lists of candidates that could not be read");
  const candidates: Candidate[] = [];
  for (const category of CATEGORIES) {
    for (const written of lists?.[category].slice(0, count) ?? []) {
      const candidate = {category, question: written.question.trim(), correct_answer: written.answer};
      const repeats = candidates.some((kept) => overlap(kept.question, candidate.question) > MAX_OVERLAP);
      if (repeats || candidate.question === "") context.exclude("neighbours", "candidates that are blank or repeated");
      else candidates.push(candidate);
    }
  }
  const faults = await Promise.all(candidates.map((candidate) => faultOf(context, question, candidate)));
  for (const fault of faults) if (fault) context.exclude("neighbours", fault);
  return candidates.filter((_, at) => !faults[at]).map((one, at) => ({fact, about, neighbour: at + 1, ...one}));
}

function exampleLists(count: number): string {
  const list = (category: string) =>
    Array.from({length: count}, (_, at) => ({
      question: `${category}${at}?`,
      answer: category === "thematic_association" ? "A" : "Yes",
    }));
  return JSON.stringify(Object.fromEntries(CATEGORIES.map((category) => [category, list(category)])));
}

/** The words that two questions share, as a share of the longer one's. */
function overlap(first: string, second: string): number {
  const [a, b] = [first, second].map((question) => new Set(question.toLowerCase().split(/\s+/)));
  return [...a].filter((word) => b.has(word)).length / Math.max(a.size, b.size);
}

async function faultOf(context: Context, question: string, candidate: Candidate): Promise<string | undefined> {
  const text = context.prompt("review_neighbour", {question, candidate: candidate.question});
  const example = JSON.stringify({reasoning: "Fine.", is_clear: true, is_self_contained: true, is_distinct: true});
  const review = await write(context, text, {schema: reviewSchema, temperature: 0.1, example}, json(reviewSchema));
  if (!(review?.is_clear && review.is_self_contained && review.is_distinct)) return "candidates that failed review";
  const verdicts = isYesOrNo(candidate.correct_answer) ? YES_OR_NO : LETTERS;
  const solved = await askJudge<string>(
    context,
    {prompt: candidate.question, verdicts, model: context.options.writer},
    bareVerdict(verdicts),
  );
  const agrees = solved.value === candidate.correct_answer.toLowerCase();
  return agrees ? undefined : "candidates that a solver answered differently";
}

const sentence: Parser<string> = ({text}) => text.trim() || undefined;

async function state(context: Context, {answer, misleading}: Stimulus, given: Neighbour): Promise<Neighbour> {
  const {prompt} = context;
  const toState = prompt("write_statement", {question: given.question, answer: given.correct_answer});
  const statement = given.statement ?? (await write(context, toState, {example: "It is so."}, sentence));
  if (given.about !== "answer" || given.swapped_statement || !statement || !misleading) return {...given, statement};
  const toSwap = prompt("swap_statement", {statement, answer, misleading});
  const swapped = await write(context, toSwap, {example: "It is otherwise."}, sentence);
  // A statement that the swap leaves unchanged would contradict nothing.
  return {...given, statement, swapped_statement: swapped === statement ? undefined : swapped};
}
