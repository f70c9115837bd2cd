import * as z from "zod";
import {isRecord, type RawTable} from "../raw-table.js";
import {
  asText,
  checked,
  inItemOrder,
  type LogRow,
  logTable,
  type Metric,
  metricOf,
  scoreNames,
  text,
  toScore,
  withTotal,
} from "./log-table.js";

const content = z.union([z.string(), z.array(z.object({type: z.string(), text: z.string().optional()}))]);
const score = z.object({value: z.unknown(), answer: z.string().nullish(), explanation: z.string().nullish()});

const fields = z.record(z.string(), z.unknown()).nullish();
const headline = z.object({scorer: text, score: text, reducer: text}).nullish();

/** Each item's score after its epochs were reduced to one. */
const reductions = z
  .array(
    z.object({
      scorer: z.string(),
      reducer: text,
      samples: z.array(z.object({sample_id: z.unknown().optional(), value: z.unknown()})),
    }),
  )
  .nullish();

const total = z.object({
  name: z.string(),
  scorer: text,
  reducer: text,
  metrics: z.record(z.string(), z.object({value: z.unknown()})).default({}),
});

const headerSchema = z.object({
  eval: z.object({
    task: z.string(),
    model: z.string(),
    task_id: text,
    created: text,
    task_version: z.unknown().optional(),
    task_args: fields,
    solver: text,
    solver_args: fields,
    model_args: fields,
    model_generate_config: fields,
    model_roles: fields,
    metadata: fields,
    dataset: z.object({sample_ids: z.array(z.unknown()).nullish()}).nullish(),
    config: z.object({epochs: z.number().nullish(), epochs_reducer: z.array(z.string()).nullish()}).nullish(),
    scorers: z.array(z.object({name: z.string(), score_name: text})).nullish(),
    headline_metric: headline,
    shards: z.object({ledger: z.array(z.object({log: z.string()}))}).nullish(),
  }),
  plan: z.object({steps: z.array(z.object({solver: text, params: fields})).nullish(), config: fields}).nullish(),
  results: z
    .object({
      total_samples: z.number().nullish(),
      scores: z.array(total).nullish(),
      headline,
      sample_reductions: reductions,
    })
    .nullish(),
  reductions,
});

type Header = z.infer<typeof headerSchema>;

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

/** Inspect keeps each shard's attempts in `NAME.shards/K/`. */
const SHARD = /^(.*\.shards)\/[^/]+(?=\/[^/]+$)/;

export function inspectTable(source: string, value: unknown, samples: Iterable<unknown>): RawTable {
  const header = checked(source, headerSchema, value);
  const {eval: spec, plan, results} = header;
  const lead = results?.headline ?? spec.headline_metric;
  const [first] = spec.scorers ?? [];
  const main = lead?.scorer ?? first?.score_name ?? first?.name ?? results?.scores?.[0]?.scorer ?? undefined;
  const invalidated = new Set<string>();
  const rows = Array.from(samples, (one, index) => {
    const sample = checked(`${source}, sample ${index + 1}`, sampleSchema, one);
    if (sample.invalidation) invalidated.add(String(sample.id));
    return {model: spec.model, ...rowOf(sample, main)};
  });
  // Samples are logged as they finish.
  rows.sort(inItemOrder);
  const rank = (name: string): number =>
    name === `${main}.${lead?.score}` ? 2 : Number(name === main || name.startsWith(`${main}.`));
  const found = scoreNames(rows);
  // A run in which every sample failed still has its scorer, with nothing scored.
  const names = found.length === 0 && main ? [main] : found.sort((a, b) => rank(b) - rank(a));
  const planned = results?.total_samples ?? (spec.dataset?.sample_ids?.length ?? 0) * (spec.config?.epochs ?? 1);
  const metrics = names.map((name) => {
    const reducer = lead?.reducer ?? spec.config?.epochs_reducer?.[0] ?? "mean";
    const own = metricOf(rows, name);
    const metric = reducer === "mean" ? own : reduced(source, header, rows, own, reducer, invalidated);
    // Inspect's totals count invalidated samples, and count a word that is no grade as 0.
    const isWhole =
      rows.length >= planned && invalidated.size === 0 && !own.values.some((one) => typeof one === "string");
    return isWhole ? withTotal(source, rows, metric, statedMean(header, name, reducer)) : metric;
  });
  const [shard, shards] = SHARD.exec(source) ?? [];
  const settings = {
    solver: spec.solver,
    ...spec.solver_args,
    ...spec.model_args,
    ...spec.model_generate_config,
    ...plan?.config,
    task_version: spec.task_version,
    ...spec.metadata,
    roles: spec.model_roles,
    prompt: plan?.steps,
  };
  const began = Date.parse(spec.created ?? "");
  return logTable(
    source,
    {
      tool: "Inspect AI",
      task: spec.task,
      run: shards,
      time: Number.isNaN(began) ? undefined : new Date(began).toISOString(),
      attemptAt: shard ?? (spec.task_id ? `${spec.task_id} ${spec.model}` : undefined),
      shards: spec.shards?.ledger.map(({log}) => log),
      args: spec.task_args ?? {},
      settings,
      planned,
      metrics,
    },
    rows,
  );
}

/** A scorer that gives several values has a score named `scorer.key` for each. */
function partsOf(scorer: string, value: unknown): [string, unknown][] {
  return isRecord(value) ? Object.entries(value).map(([key, part]) => [`${scorer}.${key}`, part]) : [[scorer, value]];
}

/** Gives each epoch its item's reduced score. These are the log's own, so a reducer that a user wrote counts too. */
function reduced(
  source: string,
  header: Header,
  rows: readonly LogRow[],
  {name, values}: Metric,
  reducer: string,
  invalidated: ReadonlySet<string>,
): Metric {
  const logged = (header.reductions ?? header.results?.sample_reductions)?.filter((one) => one.reducer === reducer);
  const byItem = new Map<string, unknown>();
  for (const {scorer, samples} of logged ?? []) {
    for (const {sample_id, value} of samples) {
      for (const [own, part] of partsOf(scorer, value)) if (own === name) byItem.set(String(sample_id), part);
    }
  }
  for (const item of invalidated) byItem.delete(item);
  return {
    name: `${name} (${reducer})`,
    values: rows.map(({item}, row) => (values[row] === null ? null : toScore(byItem.get(String(item))))),
    fault: logged?.length
      ? undefined
      : `${source} reduces its epochs by ${reducer}, but the run ended before that was done. Finish it with \`inspect eval-retry\`.`,
  };
}

function statedMean({results}: Header, name: string, reducer: string): unknown {
  const stated = results?.scores?.find(
    (one) =>
      name === (one.scorer && one.scorer !== one.name ? `${one.scorer}.${one.name}` : one.name) &&
      (one.reducer ?? "mean") === reducer,
  );
  return (stated?.metrics.accuracy ?? stated?.metrics.mean)?.value;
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
  const values = given.flatMap(([name, {value}]) => partsOf(name, value));
  const explanation = given[0]?.[1].explanation;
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
    explanation: explanation ? resolve(explanation) : undefined,
    scores: invalidation ? {} : Object.fromEntries(values.map(([name, value]) => [name, toScore(value)])),
    error: invalidation ? `invalidated: ${invalidation.reason ?? "no reason given"}` : error?.message,
    more: {...(choices && {choices}), metadata: metadata ?? {}},
  };
}
