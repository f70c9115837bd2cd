import * as z from "zod";
import {parseNumber} from "../numbers.js";
import {isRecord, type RawTable} from "../raw-table.js";
import {asText, checked, type LogRow, logTable} from "./log-table.js";

const content = z.union([z.string(), z.array(z.object({type: z.string(), text: z.string().optional()}))]);
const score = z.object({value: z.unknown(), answer: z.string().nullish()});

const headerSchema = z.object({
  eval: z.object({task: z.string(), model: z.string(), scorers: z.array(z.object({name: z.string()})).nullish()}),
});

const sampleSchema = z.object({
  id: z.union([z.string(), z.number()]),
  epoch: z.number().default(1),
  input: z.union([z.string(), z.array(z.object({role: z.string(), content}))]),
  choices: z.array(z.string()).nullish(),
  target: z.union([z.string(), z.array(z.string())]).nullish(),
  output: z.object({choices: z.array(z.object({message: z.object({content})})).default([])}).nullish(),
  scores: z.record(z.string(), score).nullish(),
  /** Logs of version 1 have a single score. */
  score: score.nullish(),
  metadata: z.record(z.string(), z.unknown()).nullish(),
  error: z.object({message: z.string()}).nullish(),
  attachments: z.record(z.string(), z.string()).default({}),
});

/** Correct, partly correct, incorrect and no answer, valued as Inspect's own metrics value them. */
const GRADES = new Map(Object.entries({C: 1, P: 0.5, I: 0, N: 0}));
const WORDS = new Map(Object.entries({yes: 1, true: 1, no: 0, false: 0}));

export function isInspectLog(value: Record<string, unknown>): boolean {
  return "version" in value && isRecord(value.eval) && "task" in value.eval && "model" in value.eval;
}

export function inspectTable(source: string, header: unknown, samples: Iterable<unknown>): RawTable {
  const {task, model, scorers} = checked(source, headerSchema, header).eval;
  const main = scorers?.[0]?.name;
  const rows = Array.from(samples, (sample, index) => ({
    model,
    task,
    ...rowOf(checked(`${source}, sample ${index + 1}`, sampleSchema, sample), main),
  }));
  // Samples are logged as they finish.
  const {compare} = new Intl.Collator("en", {numeric: true});
  rows.sort((a, b) => compare(String(a.item), String(b.item)) || a.sample - b.sample);
  return logTable(source, "Inspect AI", rows);
}

function rowOf(sample: z.infer<typeof sampleSchema>, mainScorer?: string): LogRow {
  const {id, epoch, input, choices, target, output, metadata, error, attachments} = sample;
  const resolve = (text: string): string => {
    const key = /^(?:attachment|tc):\/\/(.*)$/.exec(text)?.[1];
    return key !== undefined && Object.hasOwn(attachments, key) ? attachments[key] : text;
  };
  const textOf = (parts: z.infer<typeof content>): string =>
    typeof parts === "string" ? resolve(parts) : parts.flatMap(({text}) => (text ? resolve(text) : [])).join("\n");
  const given = Object.entries(sample.scores ?? (sample.score ? {score: sample.score} : {}));
  given.sort(([a], [b]) => Number(b === mainScorer) - Number(a === mainScorer));
  const values = given.flatMap(([name, {value}]) =>
    isRecord(value) ? Object.entries(value).map(([key, part]) => [`${name}.${key}`, part]) : [[name, value]],
  );
  const reply = output?.choices[0]?.message.content;
  return {
    item: id,
    sample: epoch,
    input:
      typeof input === "string" ? resolve(input) : input.map((one) => `${one.role}: ${textOf(one.content)}`).join("\n"),
    target: Array.isArray(target) ? target.join(" | ") : asText(target),
    reply: reply === undefined ? undefined : textOf(reply),
    answer: asText(given[0]?.[1].answer),
    scores: Object.fromEntries(values.map(([name, value]) => [name, toScore(value)])),
    error: error?.message,
    more: {...(choices && {choices}), metadata: metadata ?? {}},
  };
}

/** A value with no numeric meaning stays text, where Inspect would count it as 0. */
function toScore(value: unknown): number | string | null {
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  const text = asText(value);
  if (text === undefined) return null;
  const number = GRADES.get(text) ?? WORDS.get(text.toLowerCase()) ?? parseNumber(text);
  return Number.isNaN(number) ? text : number;
}
