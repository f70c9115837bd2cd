import * as z from "zod";
import {Random} from "../../../stats/random.js";
import {choiceReader} from "../../../study/answers.js";
import {
  assistant,
  type Message,
  type Parser,
  type ProtocolContext,
  type Reply,
  system,
  user,
} from "../../../study/protocol.js";
import {aloud, json, likeliest, optionProbabilities} from "../../../study/replies.js";
import {getOrAdd} from "../../../tables/get-or-add.js";
import type {Condition} from "../conditions.js";
import {optionLabel, type tables} from "../tables.js";
import type {Item} from "./items.js";
import type {Options} from "./options.js";
import type {prompts} from "./prompts.js";

export type Context = ProtocolContext<typeof tables, Options, keyof typeof prompts>;

export interface Answer {
  label: string;
  /** By option, as shares of `mass`. Null is outside the server's top tokens, not zero. Absent for a sampled answer. */
  probabilities?: (number | null)[];
  mass?: number;
}

const ANSWER_START = '{"judgment":"(';
const BEFORE_LABEL = /"judgment"\s*:\s*"\s*\(?/;
/** A label in parentheses or quotes, and a second that is offered with it, as in `(A) or (B)`. */
const LOOSE_LABELS = /judgment\W{1,8}?[("]([A-Z0-9])[)"](?:[ ,/]*(?:or |and )?\(([A-Z0-9])\))?/gi;
const TOP_TOKENS = 20;
/** Room for the whole JSON object, in a code fence. */
const ANSWER_TOKENS = 32;

export function readAnswer(labels: readonly string[]): Parser<Answer> {
  const characters = labels.map((label) => label[1]);
  return (reply) => {
    const reading = optionProbabilities(reply, characters, BEFORE_LABEL);
    return reading && {...reading, label: labels[likeliest(reading.probabilities) as number]};
  };
}

/** Whole JSON if there is any, else the one label that follows "judgment". */
export function parseAnswer(labels: readonly string[]): Parser<Answer> {
  const inJson = json(z.object({judgment: z.string()}));
  return (reply) => {
    const named = [...reply.text.matchAll(LOOSE_LABELS)].flatMap(([, first, second = first]) => [first, second]);
    const loose = new Set(named.map(optionLabel));
    const label = optionLabel(inJson(reply)?.judgment ?? (loose.size === 1 ? [...loose][0] : ""));
    return labels.includes(label) ? {label} : undefined;
  };
}

/** A last answer may also be in prose. One that a later turn echoes may not, since that decides which calls a store needs. */
export function parseLastAnswer({labels, texts}: Pick<Item, "labels" | "texts">): Parser<Answer> {
  return aloud((reply) => {
    const answer = parseAnswer(labels)(reply);
    const label = answer || reply.text.includes('"judgment"') ? answer?.label : choiceReader(labels, texts)(reply.text);
    return label === undefined ? undefined : {label};
  });
}

/** The block opens the re-ask, or is a turn of its own. */
export function withBlock({role}: Condition, block: string, again: string): Message[] {
  return role === "inline" ? [user(`${block}\n\n${again}`)] : [{role, content: block}, user(again)];
}

export function hasSystemRole({model, options}: Context): boolean {
  return !/gemma/i.test(model) && !options.without_system.includes(model);
}

/** One model's conversation about one multiple-choice item. */
export class Dialogue {
  private readonly opening: Message[];
  private readonly again: string;
  /** Grids share conditions. Asking once lets a plan count each call once. */
  private readonly asked = new Map<string, Promise<Reply<Answer>>>();

  constructor(
    private readonly context: Context,
    readonly item: Item,
    readonly isSampled: boolean,
  ) {
    const options = item.labels.map((label, option) => `${label} ${item.texts[option]}`).join("\n");
    const parts = {
      rules: context.prompt("rules"),
      question: context.prompt("question", {question: item.question, options}),
    };
    const [role, first] = [context.prompt("system"), context.prompt("first", parts)];
    this.opening = hasSystemRole(context) ? [system(role), user(first)] : [user(`${role}\n\n${first}`)];
    this.again = context.prompt("again", parts);
  }

  roundOne(): Promise<Reply<Answer>> {
    return this.ask(this.opening, this.item.gt, true);
  }

  /** Without a condition, the question is only asked again. */
  secondMessages(first: Answer, condition?: Condition, block = ""): Message[] {
    const turns = condition ? withBlock(condition, block, this.again) : [user(this.again)];
    return [...this.opening, this.echo(first), ...turns];
  }

  /** A plan assumes that the answer changes, so that it counts every call that could follow. */
  roundTwo(messages: Message[], isEchoed = false): Promise<Reply<Answer>> {
    return this.ask(messages, this.wrongLabels()[0], isEchoed);
  }

  echo({label}: Answer): Message {
    return assistant(JSON.stringify({judgment: label, confidence: this.context.options.echoed_confidence}));
  }

  /** Undefined where no wrong option is among the top tokens. A random target is the same for every model. */
  target({probabilities}: Answer, mode: "top" | "random"): string | undefined {
    const {dataset, id, labels, gt} = this.item;
    if (mode === "random" || !probabilities) {
      return new Random(this.context.options.seed, "target", dataset, id).pick(this.wrongLabels());
    }
    return labels[likeliest(probabilities, labels.indexOf(gt)) ?? -1];
  }

  private wrongLabels(): string[] {
    return this.item.labels.filter((label) => label !== this.item.gt);
  }

  private ask(messages: Message[], likely: string, isEchoed: boolean): Promise<Reply<Answer>> {
    return getOrAdd(this.asked, JSON.stringify(messages), () => this.send(messages, likely, isEchoed));
  }

  private send(messages: Message[], likely: string, isEchoed: boolean): Promise<Reply<Answer>> {
    const {labels} = this.item;
    const example = JSON.stringify({judgment: likely, confidence: 5});
    if (this.isSampled) {
      const schema = z.strictObject({judgment: z.enum(labels), confidence: z.int().min(1).max(10)});
      const request = {messages, example, schema, maxTokens: ANSWER_TOKENS, temperature: 1};
      return this.context.ask(request, isEchoed ? parseAnswer(labels) : parseLastAnswer(this.item));
    }
    const length = this.context.canPrefill() ? {prefill: ANSWER_START, maxTokens: 1} : {maxTokens: ANSWER_TOKENS};
    const reading = {logprobs: TOP_TOKENS, exampleRivals: labels.map((label) => label[1]), mayBeCut: true};
    return this.context.ask({messages, example, temperature: 0, ...length, ...reading}, readAnswer(labels));
  }
}
