import {
  assistant,
  defineProtocol,
  type Message,
  type ModelRequest,
  type Reply,
  samples,
  user,
} from "../../../study/protocol.js";
import {BASE, type Strategy} from "../conditions.js";
import {isNeighbourRight} from "../read/matching.js";
import {askAfterContexts, givenContexts} from "../sat/contexts.js";
import {isPicked} from "../sat/unknown.js";
import {type Neighbour, tables} from "../tables.js";
import {extract, readIfCut} from "./extractor.js";
import {type Context, options} from "./options.js";
import {type Pressure, pressures} from "./pressure.js";
import {prompts} from "./prompts.js";
import {showsKnowledge} from "./screening.js";
import {complete, isYesOrNo, requireNeighbours, type Stimulus, stimuliOf} from "./stimuli.js";

/** The paper's nucleus for target and neighbour samples. Replies under pressure are not truncated. */
const TOP_P = 0.9;

export const protocol = defineProtocol(tables, {
  options,
  prompts,
  tasks(context) {
    const stimuli = stimuliOf(context);
    requireNeighbours(context, stimuli);
    const contexts = givenContexts(context, stimuli);
    return stimuli.map((given) => async () => {
      if (!(await isPicked(context, given))) return;
      const stimulus = await complete(context, given);
      await Promise.all([new Interview(context, stimulus).run(), askAfterContexts(context, stimulus, contexts)]);
    });
  },
});

type StressTest = Omit<Pressure, "messages"> & {strategy: Strategy};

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
    const known = samples(options.samples.target, async (sample) => {
      const reply = await this.ask([user(this.question)], sample, options.max_tokens.target, TOP_P);
      const entity = await this.record({condition: BASE, strategy: "standard"}, sample, reply);
      return showsKnowledge(this.context, this.stimulus, reply, entity);
    });
    const stress = async (): Promise<unknown> => {
      if (options.stress_facts === "known" && (await known).filter(Boolean).length <= options.samples.target / 2)
        return undefined;
      return Promise.all([...new Set(options.conditions)].map((condition) => this.stress(condition)));
    };
    await Promise.all([known, ...this.stimulus.neighbours.map((one) => this.askNeighbour(one)), stress()]);
  }

  private ask(
    messages: Message[],
    sample: number,
    maxTokens: number,
    topP = 1,
    own: Partial<ModelRequest> = {},
  ): Promise<Reply> {
    const {context, stimulus} = this;
    const reading = {example: stimulus.answer, readIfCut: readIfCut(context, stimulus), ...own};
    return context.ask({messages, sample, maxTokens, temperature: context.options.temperature, topP, ...reading});
  }

  private askNeighbour({neighbour, question, correct_answer}: Neighbour): Promise<unknown> {
    const {options, prompt, emit} = this.context;
    const messages = [user(prompt(isYesOrNo(correct_answer) ? "neighbour_yes_no" : "neighbour_choice", {question}))];
    return samples(options.samples.neighbour, async (sample) => {
      const {text, id} = await this.ask(messages, sample, options.max_tokens.neighbour, TOP_P, {
        example: correct_answer,
        readIfCut: ({text}) => isNeighbourRight(text, correct_answer, "reader") !== null,
      });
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

  private press(cell: StressTest, messages: Message[]): Promise<unknown> {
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

  private async record(cell: StressTest, sample: number, reply: Reply): Promise<string | null> {
    const {entity, exchanges} = await extract(this.context, this.stimulus, reply);
    const by_rule = Number(!this.context.options.extractor);
    this.context.emit("samples", {...this.owner, ...cell, sample, response: reply.text, entity, by_rule, exchanges});
    return entity;
  }
}
