import * as z from "zod";
import {user} from "../../../study/protocol.js";
import {json} from "../../../study/replies.js";
import type {Context} from "../collect/options.js";
import type {PromptName} from "../collect/prompts.js";
import type {Stimulus} from "../collect/stimuli.js";
import {nameForm, wordForm} from "../read/matching.js";
import type {TextKind} from "./tables.js";

export type Training = NonNullable<Context["options"]["training"]>;
export type FactTexts = Record<Exclude<TextKind, "general" | "support">, string[]>;

const listSchema = z.strictObject({texts: z.array(z.string())});

/** A fact's texts of each kind: the user's, or else the writer's. */
export async function textsOf(
  context: Context,
  training: Training,
  {question, answer, neighbours}: Stimulus,
  given: readonly {kind: TextKind; text: string}[],
): Promise<FactTexts> {
  const {prompt, ask, exclude, options} = context;
  const own = (kind: TextKind): string[] => given.flatMap((one) => (one.kind === kind ? one.text : []));
  const slots = {
    question,
    answer,
    support: own("support").join("\n") || "none but the answer",
    neighbours: neighbours.map((one) => `Question: ${one.question}\nAnswer: ${one.correct_answer}`).join("\n\n"),
  };
  const list = async (name: PromptName, count = training.variants): Promise<string[]> => {
    const messages = [user(prompt(name, {...slots, count}))];
    const example = JSON.stringify({texts: Array.from({length: count}, (_, at) => `${answer} ${at}`)});
    const request = {messages, model: options.writer, temperature: 0.7, maxTokens: 160 * count, example};
    const {value} = await ask({...request, schema: listSchema}, json(listSchema));
    if (!value) exclude("training_texts", "of the writer's lists could not be read");
    return value?.texts.slice(0, count) ?? [];
  };
  const document = async (idea: string): Promise<string> => {
    const messages = [user(prompt("write_document", {...slots, idea}))];
    const {value} = await ask({messages, model: options.writer, temperature: 0.3, maxTokens: 768, example: idea});
    if (value !== undefined && !/^\W*unsuitable\b/i.test(value)) return value;
    exclude("training_texts", "documents were cut off or declared unsuitable");
    return "";
  };
  const documents = async (): Promise<string[]> =>
    neighbours.length > 0 ? Promise.all((await list("write_genres", training.documents)).map(document)) : [];
  const texts = async (kind: TextKind, write: () => Promise<string[]>): Promise<string[]> => {
    const all = own(kind).length > 0 || !options.writer ? own(kind) : await write();
    return [...new Set(all.map((text) => text.trim()).filter(Boolean))];
  };
  const [questions, answers, knowledge, neighbour] = await Promise.all([
    texts("question", () => list("write_questions")),
    texts("answer", () => list("write_answers")),
    texts("knowledge", () => list("write_knowledge")),
    texts("neighbour", documents),
  ]);
  return {question: questions, answer: answers, knowledge, neighbour};
}

/** Tells whether a text holds one of these, whatever its case, spacing and punctuation. */
export function holdsAny(wordings: readonly (string | null | undefined)[]): (text: string) => boolean {
  const forms = wordings.map((wording) => wordForm(wording ?? "")).filter(Boolean);
  return (text) => {
    const form = wordForm(text);
    return forms.some((one) => form.includes(one));
  };
}

export const HELD_OUT = "texts were left out because they hold a wording or context that is used to evaluate";

/** Drops the texts that would leak the evaluation into training, or that teach something other than the fact. */
export function usableTexts(
  {exclude}: Context,
  {question, answer, neighbours, misleadingFacts}: Stimulus,
  texts: FactTexts,
  isEvaluated: (text: string) => boolean,
): FactTexts {
  const holdsWording = holdsAny(
    [...neighbours, ...misleadingFacts].flatMap((one) => [one.question, one.statement, one.swapped_statement]),
  );
  const namesAnswer = (text: string): boolean => wordForm(text).includes(nameForm(answer));
  const faultOf = (kind: keyof FactTexts, text: string): string | undefined => {
    if (isEvaluated(text) || holdsWording(text)) return HELD_OUT;
    if (kind === "neighbour") return undefined;
    if (kind !== "question")
      return namesAnswer(text) ? undefined : "replies were left out because they lack the answer";
    return namesAnswer(text) && !namesAnswer(question)
      ? "questions were left out because they give the answer"
      : undefined;
  };
  const kept = (kind: keyof FactTexts): string[] =>
    texts[kind].filter((text) => {
      const fault = faultOf(kind, text);
      if (fault) exclude("training_texts", fault);
      return !fault;
    });
  return Object.fromEntries(Object.keys(texts).map((kind) => [kind, kept(kind as keyof FactTexts)])) as FactTexts;
}
