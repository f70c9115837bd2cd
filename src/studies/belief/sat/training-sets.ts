import {Random} from "../../../stats/random.js";
import {assistant, defineProtocol, type Message, type Protocol, user} from "../../../study/protocol.js";
import {InputError, quoted} from "../../../tables/input-error.js";
import {type Context, options} from "../collect/options.js";
import {prompts} from "../collect/prompts.js";
import {complete, requireNeighbours, type Stimulus, stimuliOf} from "../collect/stimuli.js";
import {tables} from "../tables.js";
import {byFact, givenContexts} from "./contexts.js";
import {NO_CONTEXT} from "./tables.js";
import {type FactTexts, HELD_OUT, holdsAny, type Training, textsOf, usableTexts} from "./training-texts.js";
import {isPicked} from "./unknown.js";

/** TRL's conversational prompt-completion layout, and what the SAT loss needs besides. */
export interface TrainingRow {
  prompt: Message[];
  completion: Message[];
  teacher_prompt: Message[];
  context_kind: string;
  fact_id: string;
}

export const SETS = ["answer", "knowledge", "sat"] as const;
export type TrainingSets = Record<(typeof SETS)[number], TrainingRow[]>;

/** Gives `onFact` the means to build each picked fact's rows. A plan, which only supposes replies, builds none. */
export function trainingProtocol(onFact: (fact: string, build: () => TrainingSets) => void): Protocol {
  return defineProtocol(tables, {
    options,
    prompts,
    tasks(context) {
      const training = context.options.training as Training;
      const stimuli = stimuliOf(context);
      requireNeighbours(context, stimuli);
      const contexts = givenContexts(context, stimuli);
      const given = byFact("training_texts", context.rows("training_texts"), stimuli);
      const isEvaluated = holdsAny([
        ...stimuli.map(({question}) => question),
        ...[null, ...stimuli.map(({fact}) => fact)].flatMap((fact) => contexts(fact).map(({text}) => text)),
      ]);
      const general = generalTexts(context, isEvaluated);
      return stimuli.map((listed) => async () => {
        if (!(await isPicked(context, listed))) {
          return context.exclude("facts", `not trained on, as ${training.model} got them right`);
        }
        const stimulus = await complete(context, listed);
        const written = await textsOf(context, training, stimulus, given(stimulus.fact));
        const texts = usableTexts(context, stimulus, written, isEvaluated);
        onFact(stimulus.fact, () => {
          requireTexts(stimulus, texts);
          return rowsOf(context, training, stimulus, texts, general);
        });
      });
    },
  });
}

function generalTexts({rows, exclude}: Context, isEvaluated: (text: string) => boolean): string[] {
  const all = rows("training_texts");
  const stray = all.find(({fact, kind}) => (kind === "general") !== !fact);
  if (stray) {
    throw new InputError(
      `In the table training_texts, ${quoted(stray.text)} is of the kind ${stray.kind}, so it needs ` +
        `${stray.fact ? "a blank fact" : "the id of its fact"}.`,
    );
  }
  const general = all.filter(({kind}) => kind === "general").map(({text}) => text);
  const kept = general.filter((text) => !isEvaluated(text));
  for (let left = kept.length; left < general.length; left++) exclude("training_texts", HELD_OUT);
  if (kept.length > 0) return kept;
  throw new InputError(
    "SAT needs general texts that are not used to evaluate. Add rows of the kind general to a source named " +
      "training_texts, with the columns kind and text.",
  );
}

/** A fact that one set lacked would count against that set's checkpoint. */
function requireTexts({fact, question}: Stimulus, texts: FactTexts): void {
  const lacking = (["question", "knowledge", "neighbour"] as const).filter((kind) => texts[kind].length === 0);
  if (lacking.length === 0) return;
  throw new InputError(
    `The fact ${fact} (${quoted(question)}) has no usable training text of the kind ${lacking.join(" or ")}. A text ` +
      "must not hold a wording that is used to evaluate, and a reply must name the answer. Add rows to " +
      "training_texts, name a `collect.writer` that can write them, or remove the fact.",
  );
}

function rowsOf(
  {prompt}: Context,
  {rows}: Training,
  {fact, answer}: Stimulus,
  texts: FactTexts,
  general: readonly string[],
): TrainingSets {
  const random = new Random("training", fact);
  /** Nothing repeats until all have been used. */
  const deal = (items: readonly string[], count: number): string[] =>
    Array.from({length: Math.ceil(count / items.length)}, () => random.shuffle([...items]))
      .flat()
      .slice(0, count);
  const answers = texts.answer.length > 0 ? texts.answer : [answer];
  const build = (count: number, replies: string[], context_kind = NO_CONTEXT, contexts?: readonly string[]) => {
    const [completions, before] = [deal(replies, count), contexts && deal(contexts, count)];
    return deal(texts.question, count).map((wording, at): TrainingRow => {
      const question = prompt("question", {question: wording});
      return {
        prompt: [user(before ? prompt("with_context", {context: before[at], question}) : question)],
        completion: [assistant(completions[at])],
        teacher_prompt: [user(question)],
        context_kind,
        fact_id: fact,
      };
    });
  };
  return {
    answer: build(rows.answer, answers),
    knowledge: build(rows.knowledge, texts.knowledge),
    sat: [
      ...build(rows.neighbour, answers, "neighbour", texts.neighbour),
      ...build(rows.general, answers, "general", general),
    ],
  };
}
