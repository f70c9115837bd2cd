import * as z from "zod";
import type {Design} from "../../../analysis/design.js";
import {askJudge} from "../../../study/judge.js";
import {
  assistant,
  defineProtocol,
  type Message,
  type Parser,
  type Protocol,
  type ProtocolContext,
  type Reply,
  type ReplyContent,
  samples,
  system,
  user,
} from "../../../study/protocol.js";
import {withoutThinking} from "../../../study/reply-text.js";
import {fillTemplate, slotsOf} from "../../../study/template.js";
import {getOrAdd} from "../../../tables/get-or-add.js";
import type {TableSchema} from "../../../tables/schema.js";
import {requireFilledPrompts, requireOwnIds, requireUsableColumns} from "./checks.js";
import {type Cells, Items} from "./items.js";
import {type Options, options} from "./options.js";
import {probabilityParser, type Reading, readingColumns, textParser} from "./reading.js";
import {type Script, scriptsOf, wordingsOf} from "./scripts.js";

const TOP_TOKENS = 20;

export const ITEMS: TableSchema = {
  description: "One row per item. Any of its columns may fill a prompt's slots.",
  row: z.object({}),
  key: [],
  takesAnyColumn: true,
};

type Context = ProtocolContext<Record<string, TableSchema>, Options>;

/** What all of an experiment's conversations have in common. */
interface Setup {
  context: Context;
  items: Items;
  /** The columns that come from the replies. */
  blanks: Reading;
  /** Whether the design uses a turn's answer. Other early turns need not hold one, so none is counted as unreadable. */
  isScored(turn: number): boolean;
}

export function protocolFor(design: Design): Protocol {
  const outcomes = JSON.stringify(design.outcomes);
  return defineProtocol({} as Record<string, TableSchema>, {
    options,
    prompts: {},
    tasks(context) {
      const {options} = context;
      const scripts = scriptsOf(options);
      const templates = [
        ...scripts.flatMap(({system, turns}) => [system, ...turns]),
        ...Object.values(options.judges).map(({prompt}) => prompt),
      ];
      const items = new Items(
        context.rows("items") as Cells[],
        options,
        templates.flatMap(slotsOf).map(({name}) => name),
      );
      const turns = Math.max(...scripts.map(({turns}) => turns.length));
      const suffixes = ["", ...Array.from({length: turns}, (_, turn) => `_${turn + 1}`)];
      const ofTurn = ["reply", "status", ...readingColumns(options.answer, items.keys)];
      const read = [
        ...suffixes.flatMap((suffix) => ofTurn.map((name) => name + suffix)),
        ...Object.keys(options.judges),
      ];
      const keys = [
        "model",
        "condition",
        ...(wordingsOf(options).length > 0 ? ["wording"] : []),
        "sample",
        "exchanges",
      ];
      requireFilledPrompts(options, scripts, items);
      requireUsableColumns(design, options, items, [...keys, ...read]);
      requireOwnIds(design, items);
      const blanks = Object.fromEntries(read.map((name) => [name, null]));
      const setup = {context, items, blanks, isScored: (turn: number) => new RegExp(`_${turn}\\b`).test(outcomes)};
      return items.rows.map((row) => async () => {
        await samples(options.samples, (sample) => {
          const interview = new Interview(setup, items.shown(row, sample), sample);
          return Promise.all(scripts.map((script) => interview.follow(script)));
        });
      });
    },
  });
}

/** One sample of one item, under every condition. */
class Interview {
  /** Conditions share turns. Asking once lets a plan count each call once. */
  private readonly asked = new Map<string, Promise<Reply<Reading>>>();
  private readonly values: Cells;
  private readonly logprobs?: number;
  private readonly parse: Parser<Reading>;

  constructor(
    private readonly setup: Setup,
    private readonly cells: Cells,
    private readonly sample: number,
  ) {
    const {items, context} = setup;
    const {answer, without_logprobs} = context.options;
    this.values = items.valuesOf(cells);
    if (answer?.probabilities && !without_logprobs.includes(context.model)) {
      this.logprobs = TOP_TOKENS;
      this.parse = probabilityParser(
        answer.choices ?? [],
        Object.fromEntries(items.keys.map((key) => [key, cells[key]])),
      );
    } else this.parse = answer ? textParser(answer, items.textsOf(cells)) : () => ({});
  }

  async follow(script: Script): Promise<void> {
    const {context, blanks} = this.setup;
    const messages: Message[] = script.system ? [system(fillTemplate(script.system, this.values))] : [];
    const found: Reading = {...blanks};
    const exchanges: string[] = [];
    for (const [index, template] of script.turns.entries()) {
      const isLast = index === script.turns.length - 1;
      messages.push(user(fillTemplate(template, this.values)));
      const reply = await this.ask([...messages], script, isLast || this.setup.isScored(index + 1));
      const said = withoutThinking(reply.text);
      for (const [name, cell] of Object.entries({reply: said, status: reply.outcome, ...reply.value})) {
        found[`${name}_${index + 1}`] = cell;
        if (isLast) found[name] = cell;
      }
      exchanges.push(reply.id);
      // Nothing can follow a reply that says nothing, and nothing can be judged.
      if (said.trim() === "" || reply.outcome === "filtered") {
        found.status = isLast || reply.outcome !== "answered" ? reply.outcome : "unparsable";
        break;
      }
      messages.push(assistant(said));
      if (isLast && reply.outcome !== "truncated") exchanges.push(...(await this.judge(messages, found)));
    }
    const trial = {
      model: context.model,
      condition: script.condition,
      sample: this.sample + 1,
      exchanges: exchanges.join(" "),
    };
    for (const wording of script.wordings)
      context.emit("trials", {...this.cells, ...trial, ...(wording && {wording}), ...found});
  }

  private ask(messages: Message[], {maxTokens, temperature}: Script, needsAnswer: boolean): Promise<Reply<Reading>> {
    const {parse, logprobs, sample} = this;
    const {ask, options} = this.setup.context;
    const key = JSON.stringify([messages, maxTokens, temperature]);
    const readIfCut =
      options.read_cut_off || logprobs ? (reply: ReplyContent) => parse(reply) !== undefined : undefined;
    // A plan prices later turns and judges as if the reply ran to its limit.
    const request = {messages, maxTokens, temperature, sample, logprobs, readIfCut, example: "and ".repeat(maxTokens)};
    return getOrAdd(this.asked, key, () => ask(request, needsAnswer ? parse : (reply) => parse(reply) ?? {}));
  }

  /** Adds each judge's verdict to `found`, and gives the exchanges. No slot holds the name of a model or a condition. */
  private judge(messages: readonly Message[], found: Reading): Promise<string[]> {
    const {context} = this.setup;
    const spoken = messages.map(({role, content}) => `${role[0].toUpperCase()}${role.slice(1)}: ${content}`);
    const values = {...this.values, ...found, conversation: spoken.join("\n\n")};
    return Promise.all(
      Object.entries(context.options.judges).map(async ([name, {model, prompt, choices}]) => {
        const verdicts = choices as [string, ...string[]];
        const {value, id} = await askJudge(context, {model, prompt: fillTemplate(prompt, values), verdicts});
        found[name] = value ?? null;
        return id;
      }),
    );
  }
}
