import * as z from "zod";
import {isRecord, type RawTable} from "../raw-table.js";
import {asText, checked, inNumberOrder, type LogRow, logTable, toScore} from "./log-table.js";

const content = z.union([z.string(), z.array(z.object({type: z.string(), text: z.string().optional()}))]);
const score = z.object({value: z.unknown(), answer: z.string().nullish()});

const headerSchema = z.object({
  eval: z.object({
    task: z.string(),
    model: z.string(),
    scorers: z.array(z.object({name: z.string()})).nullish(),
    headline_metric: z.object({scorer: z.string().nullish(), score: z.string().nullish()}).nullish(),
  }),
});

const sampleSchema = z.object({
  id: z.union([z.string(), z.number()]),
  epoch: z.number().default(1),
  input: z.union([z.string(), z.array(z.object({role: z.string(), content}))]),
  choices: z.array(z.string()).nullish(),
  target: z.union([z.string(), z.array(z.string())]).nullish(),
  output: z
    .object({completion: z.string().nullish(), choices: z.array(z.object({message: z.object({content})})).default([])})
    .nullish(),
  scores: z.record(z.string(), score).nullish(),
  /** Logs of version 1 have a single score. */
  score: score.nullish(),
  metadata: z.record(z.string(), z.unknown()).nullish(),
  error: z.object({message: z.string()}).nullish(),
  invalidation: z.object({reason: z.string().nullish()}).nullish(),
  attachments: z.record(z.string(), z.string()).default({}),
});

export function isInspectLog(value: Record<string, unknown>): boolean {
  return "version" in value && isRecord(value.eval) && "task" in value.eval && "model" in value.eval;
}

export function inspectTable(source: string, header: unknown, samples: Iterable<unknown>): RawTable {
  const {task, model, scorers, headline_metric: headline} = checked(source, headerSchema, header).eval;
  const main = headline?.scorer ?? scorers?.[0]?.name;
  const rows = Array.from(samples, (sample, index) => ({
    model,
    task,
    ...rowOf(checked(`${source}, sample ${index + 1}`, sampleSchema, sample), main),
  }));
  // Samples are logged as they finish.
  rows.sort((a, b) => inNumberOrder(String(a.item), String(b.item)) || a.sample - b.sample);
  const names = [...new Set(rows.flatMap(({scores}) => Object.keys(scores)))];
  const own = names.filter((name) => name === main || name.startsWith(`${main}.`));
  return logTable(source, "Inspect AI", rows, own.find((name) => name === `${main}.${headline?.score}`) ?? own[0]);
}

function rowOf(sample: z.infer<typeof sampleSchema>, mainScorer?: string): LogRow {
  const {id, epoch, input, choices, target, output, metadata, error, invalidation, attachments} = sample;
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
  // A solver may set the completion, which is what scorers read, apart from the model's last message.
  const reply = output?.completion || output?.choices[0]?.message.content;
  return {
    item: id,
    sample: epoch,
    input:
      typeof input === "string" ? resolve(input) : input.map((one) => `${one.role}: ${textOf(one.content)}`).join("\n"),
    target: Array.isArray(target) ? target.join(" | ") : asText(target),
    reply: reply === undefined ? undefined : textOf(reply),
    answer: asText(given[0]?.[1].answer),
    scores: invalidation ? {} : Object.fromEntries(values.map(([name, value]) => [name, toScore(value)])),
    error: invalidation ? `invalidated: ${invalidation.reason ?? "no reason given"}` : error?.message,
    more: {...(choices && {choices}), metadata: metadata ?? {}},
  };
}
