import * as z from "zod";
import {getOrAdd} from "../get-or-add.js";
import type {RawTable} from "../raw-table.js";
import {
  asText,
  checked,
  fields,
  inItemOrder,
  type LogRow,
  logTable,
  type Metric,
  metricOf,
  scoreNames,
  withTotal,
} from "./log-table.js";

const text = z.string().optional();
const perturbation = fields.optional();
const stat = z.object({
  name: z.object({name: z.string(), split: text, sub_split: text, perturbation}),
  mean: z.number().nullish(),
});
const instance = z.object({
  id: text,
  perturbation,
  references: z.array(z.object({output: z.object({text}), tags: z.array(z.string())})).default([]),
});

const runSchema = z.object({
  scores: z.array(
    z.object({instance_id: z.string(), perturbation, train_trial_index: z.number(), stats: z.array(stat)}),
  ),
  spec: z.object({
    name: z.string(),
    scenario_spec: z.object({args: fields.default({})}),
    adapter_spec: z.looseObject({model: z.string()}),
    metric_specs: z.array(z.object({args: z.object({names: z.array(z.string()).optional()}).default({})})).default([]),
  }),
  stats: z.array(stat).default([]),
  state: z
    .object({
      request_states: z.array(
        z.object({
          instance,
          train_trial_index: z.number(),
          reference_index: z.number().optional(),
          request: z.object({prompt: text}),
          result: z.object({completions: z.array(z.object({text}))}).optional(),
        }),
      ),
    })
    .optional(),
});

/** What HELM records of every request, which scores nothing. */
const BOOKKEEPING = /^(num_|finish_reason_|training_|inference_|prompt_truncated$|batch_size$|max_prob$|logprob$)/;

/** A perturbation's name, then its parameters. */
function variantOf(description?: Record<string, unknown>): string {
  const {name = "original", robustness, fairness, computed_on, ...parameters} = description ?? {};
  return [name, ...Object.entries(parameters).map(([key, value]) => `${key}=${asText(value)}`)].join(" ");
}

/** One folder of HELM's output. Its metrics each list an instance anew, and a trial with other examples is a repeat. */
export function helmTable(source: string, files: Record<keyof z.input<typeof runSchema>, unknown>): RawTable {
  const {scores, spec, stats, state} = checked(source.replace(/[^/]*$/, "*.json"), runSchema, files);
  const {model, max_train_instances, instructions, ...adapter} = spec.adapter_spec;
  const isPerturbed = scores.some(({perturbation}) => perturbation);
  const byKey = new Map<string, LogRow & {more: {split?: string; sub_split?: string}}>();
  for (const {instance_id: item, perturbation, train_trial_index: trial, stats} of scores) {
    const variant = variantOf(perturbation);
    const keys = {model, variant: isPerturbed ? variant : undefined, item, sample: trial + 1};
    const row = getOrAdd(byKey, `${item}\0${variant}\0${trial}`, () => ({...keys, scores: {}, more: {}}));
    for (const {name, mean = null} of stats) {
      row.scores[name.name] = mean;
      row.more = {split: name.split ?? row.more.split, sub_split: name.sub_split ?? row.more.sub_split};
    }
  }
  for (const {instance, train_trial_index: trial, reference_index, request, result} of state?.request_states ?? []) {
    const row = byKey.get(`${instance.id}\0${variantOf(instance.perturbation)}\0${trial}`);
    if (!row) continue;
    row.target = instance.references
      .flatMap(({output, tags}) => (tags.includes("correct") ? output.text : []))
      .join(" | ");
    // Where each option is a request of its own, there is no one prompt and no reply.
    if (reference_index === undefined) Object.assign(row, {input: request.prompt, reply: result?.completions[0]?.text});
  }
  const rows = [...byKey.values()].sort(inItemOrder);

  /** HELM states a total for each split. Those of perturbed instances are partly worst cases, and are not checked. */
  const checkedMetric = (name: string): Metric => {
    const totals = stats.filter((one) => one.name.name === name && !one.name.perturbation);
    const faults = totals.map(({name: {split, sub_split}, mean}) => {
      const own = rows.filter(
        ({variant = "original", more}) =>
          variant === "original" && more.split === split && more.sub_split === sub_split,
      );
      return withTotal(source, own, metricOf(own, name), mean).fault;
    });
    return {...metricOf(rows, name), fault: faults.find(Boolean)};
  };
  const found = scoreNames(rows).filter((name) => !BOOKKEEPING.test(name));
  const asked = spec.metric_specs.flatMap(({args}) => args.names ?? []).filter((name) => found.includes(name));
  const metrics = [...new Set([...asked, ...found])].map(checkedMetric);
  const subject = Object.entries(spec.scenario_spec.args).map(([name, value]) => `${name}=${asText(value)}`);
  const task = [spec.name.split(":")[0], subject.sort().join(",")].filter(Boolean).join(":");
  const settings = {shots: max_train_instances, prompt: instructions, ...adapter};
  return logTable(source, {tool: "HELM", task, settings, metrics}, rows);
}
