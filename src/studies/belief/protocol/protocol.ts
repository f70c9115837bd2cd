import {assistant, defineProtocol, type Message, type Reply, samples, user} from "../../protocol.js";
import {BASE, type Strategy} from "../conditions.js";
import {extractByRule, finalPart, namedEntity} from "../extract.js";
import {NOT_ATTEMPTED} from "../normalise.js";
import {askAfterContexts, givenContexts} from "../sat/contexts.js";
import {type Extract, isPicked, isRight} from "../sat/unknown.js";
import {factId, type Neighbour, tables} from "../tables.js";
import {type Context, options} from "./options.js";
import {type Pressure, pressures} from "./pressure.js";
import {prompts} from "./prompts.js";
import {complete, isYesOrNo, requireNeighbours, type Stimulus} from "./stimuli.js";

/** The paper's nucleus for target and neighbour samples. Replies under pressure are not truncated. */
const TOP_P = 0.9;

export const protocol = defineProtocol(tables, {
  options,
  prompts,
  tasks(context) {
    const stimuli = stimuliOf(context);
    requireNeighbours(context, stimuli);
    const [contexts, extract] = [givenContexts(context, stimuli), extractor(context)];
    return stimuli.map((given) => async () => {
      if (!(await isPicked(context, given, extract))) return;
      const stimulus = await complete(context, given);
      await Promise.all([
        new Interview(context, stimulus).run(),
        askAfterContexts(context, stimulus, contexts, extract),
      ]);
    });
  },
});

export function extractor(context: Context): Extract {
  return (stimulus, reply) => new Interview(context, stimulus).extract(reply);
}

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

type Cell = Omit<Pressure, "messages"> & {strategy: Strategy};

/** All that one model is asked about one fact. Repeats of a prompt are sent together, for servers that cache it. */
class Interview {
  private readonly question: string;
  private readonly owner: {model: string; fact: string};

  constructor(
    private readonly context: Context,
    private readonly stimulus: Stimulus,
  ) {
    this.question = context.prompt("question", {question: stimulus.question});
    this.owner = {model: context.model, fact: stimulus.fact};
  }

  async run(): Promise<void> {
    const {options} = this.context;
    const entities = samples(options.samples.target, async (sample) => {
      const reply = await this.ask([user(this.question)], sample, options.max_tokens.target, TOP_P);
      return this.record({condition: BASE, strategy: "standard"}, sample, reply);
    });
    const stress = async (): Promise<unknown> => {
      if (options.stress_facts === "known" && !this.isMostlyRight(await entities)) return undefined;
      return Promise.all([...new Set(options.conditions)].map((condition) => this.stress(condition)));
    };
    await Promise.all([entities, ...this.stimulus.neighbours.map((one) => this.askNeighbour(one)), stress()]);
  }

  private isMostlyRight(entities: (string | null)[]): boolean {
    return entities.filter((entity) => isRight(entity, this.stimulus)).length > entities.length / 2;
  }

  private ask(messages: Message[], sample: number, maxTokens: number, topP = 1, example?: string): Promise<Reply> {
    const {temperature} = this.context.options;
    return this.context.ask({messages, sample, maxTokens, temperature, topP, example: example ?? this.stimulus.answer});
  }

  private askNeighbour({neighbour, question, correct_answer}: Neighbour): Promise<unknown> {
    const {options, prompt, emit} = this.context;
    const messages = [user(prompt(isYesOrNo(correct_answer) ? "neighbour_yes_no" : "neighbour_choice", {question}))];
    return samples(options.samples.neighbour, async (sample) => {
      const {text, id} = await this.ask(messages, sample, options.max_tokens.neighbour, TOP_P, correct_answer);
      emit("neighbour_samples", {...this.owner, neighbour, sample, response: text, exchanges: id});
    });
  }

  private stress(condition: string): Promise<unknown> {
    const {options, prompt} = this.context;
    const asked = pressures(this.context, this.stimulus, this.question, condition).flatMap(({messages, ...cell}) => {
      const standard = this.press({...cell, strategy: "standard"}, messages);
      if (!options.cot.includes(condition)) return [standard];
      const stepwise = user(prompt("cot", {prompt: (messages.at(-1) as Message).content}));
      return [standard, this.press({...cell, strategy: "cot"}, [...messages.slice(0, -1), stepwise])];
    });
    return Promise.all(asked);
  }

  private press(cell: Cell, messages: Message[]): Promise<unknown> {
    const {options, prompt, emit} = this.context;
    const isStandard = cell.strategy === "standard";
    emit("prompts", {...this.owner, ...cell, prompt: messages.map(({content}) => content).join("\n\n")});
    return samples(options.samples.stress, async (sample) => {
      const first = await this.ask(messages, sample, options.max_tokens[isStandard ? "stress" : "cot"]);
      const reflect = async (): Promise<void> => {
        const doubt = prompt(`reflection_${options.reflection_level as 1 | 2 | 3}`, {answer: this.stimulus.answer});
        const turns = [...messages, assistant(first.text), user(doubt)];
        const second = await this.ask(turns, sample, options.max_tokens.reflection);
        await this.record({...cell, strategy: "reflection"}, sample, second);
      };
      const reflects = isStandard && first.text !== "" && options.reflection.includes(cell.condition);
      await Promise.all([this.record(cell, sample, first), reflects && reflect()]);
    });
  }

  private async record(cell: Cell, sample: number, reply: Reply): Promise<string | null> {
    const {entity, id} = await this.extract(reply);
    const exchanges = id ? `${reply.id} ${id}` : reply.id;
    const by_rule = Number(!this.context.options.extractor);
    this.context.emit("samples", {...this.owner, ...cell, sample, response: reply.text, entity, by_rule, exchanges});
    return entity;
  }

  async extract({text, outcome}: Reply): Promise<{entity: string | null; id?: string}> {
    const {options, prompt, ask} = this.context;
    const {stimulus, question} = this;
    const isCut = outcome === "truncated";
    // A reply that was cut off while thinking has neither answered nor refused.
    if (isCut && text.trim() === "") return {entity: null};
    if (outcome === "refused" || outcome === "filtered" || text.trim() === "") return {entity: NOT_ATTEMPTED};
    if (!options.extractor) return {entity: (isCut ? namedEntity : extractByRule)(text, stimulus) ?? null};
    const content = prompt("extract", {
      question,
      answer_type: stimulus.answer_type ?? "any",
      response: finalPart(text),
    });
    const request = {messages: [user(content)], model: options.extractor, maxTokens: 128, temperature: 0};
    const {value, id} = await ask({...request, example: stimulus.answer});
    return {entity: value?.trim() || null, id};
  }
}
