import * as z from "zod";
import {SAMPLES_FILE} from "../file-names.js";
import {countUp} from "../get-or-add.js";
import {isRecord, type RawTable} from "../raw-table.js";
import {
  asText,
  checked,
  fields,
  inNumberOrder,
  type LogRow,
  logTable,
  type Metric,
  metricOf,
  scoreNames,
  text,
  toScore,
  withTotal,
} from "./log-table.js";

const byTask = <Schema extends z.ZodType>(schema: Schema) => z.record(z.string(), schema).default({});
/** The harness takes these as `a=1,b=2`, and later versions keep them parsed. */
const options = z
  .union([
    fields,
    z.string().transform((all) => Object.fromEntries(all.split(",").map((one) => one.split(/=(.*)/s, 2)))),
  ])
  .nullish();

const taskSchema = z.object({
  description: z.unknown().optional(),
  doc_to_text: z.unknown().optional(),
  metric_list: z.array(z.object({metric: z.unknown(), aggregation: z.unknown().optional()})).nullish(),
});

const resultsSchema = z.object({
  model_name: text,
  config: z.looseObject({model: text, model_args: options, gen_kwargs: options}).nullish(),
  results: byTask(fields),
  configs: byTask(taskSchema),
  "n-shot": byTask(z.unknown()),
  "n-samples": byTask(z.object({effective: z.number().optional()})),
  system_instruction: text,
  chat_template_sha: text,
});

const sampleSchema = z.looseObject({
  doc_id: z.union([z.number(), z.string()]),
  doc: z.record(z.string(), z.unknown()),
  target: z.unknown(),
  arguments: z.unknown().optional(),
  resps: z.array(z.unknown()),
  filtered_resps: z.array(z.unknown()),
  filter: z.string().optional(),
  metrics: z.array(z.string()).optional(),
});

type Sample = z.infer<typeof sampleSchema>;

export function isHarnessSample(value: unknown): boolean {
  return isRecord(value) && "doc_id" in value && "doc" in value && "filtered_resps" in value;
}

/** The run's results file alone has the model's name, the settings and the totals. */
export function lmEvalTable(source: string, samples: Iterable<unknown>, resultsFile?: unknown): RawTable {
  const results = checked(`The results file of ${source}`, resultsSchema.optional(), resultsFile);
  const {folder = "", task, time} = SAMPLES_FILE.exec(source)?.groups ?? {};
  const {config, model_name, system_instruction, chat_template_sha} = results ?? {};
  const model = model_name || config?.model || undefined;
  const {rows, listed} = rowsOf(source, samples, model);
  const own = results?.configs[task];
  const {revision, ...modelArgs} = config?.model_args ?? {};
  const settings = results && {
    revision: revision ?? config?.model_revision,
    shots: results["n-shot"][task],
    system: system_instruction,
    chat_template: chat_template_sha ? "yes" : "no",
    prompt: own && [own.description, own.doc_to_text].map(asText).join(""),
    ...config?.gen_kwargs,
    ...modelArgs,
    limit: config?.limit,
    seed: config?.random_seed,
    fewshot_seed: config?.fewshot_seed,
  };
  const planned = results?.["n-samples"][task]?.effective;
  const totals = rows.length >= (planned ?? 0) ? results?.results[task] : undefined;
  const metrics = metricsOf(source, rows, own?.metric_list ?? [], totals ?? {});
  const run = time && folder + time;
  return logTable(
    source,
    {tool: "lm-evaluation-harness", task, run, time, settings, planned, metrics, corpusMetrics: [...listed]},
    rows,
  );
}

/** The metrics whose total is the mean of the samples. Perplexity comes last, as the log-likelihood that it is made of. */
function metricsOf(
  source: string,
  rows: readonly LogRow[],
  declared: readonly {metric: unknown; aggregation?: unknown}[],
  totals: Record<string, unknown>,
): Metric[] {
  const [means, likelihoods]: Metric[][] = [[], []];
  for (const name of scoreNames(rows)) {
    const [plain, filter = "none"] = name.split(",");
    const stated = totals[`${plain},${filter}`];
    const aggregation = declared.find(({metric}) => metric === plain)?.aggregation;
    if ((aggregation ?? plain) === "perplexity") {
      const metric = {...metricOf(rows, name), name: name.replace(plain, "log-likelihood")};
      likelihoods.push(withTotal(source, rows, metric, typeof stated === "number" ? -Math.log(stated) : undefined));
      continue;
    }
    const metric = withTotal(source, rows, metricOf(rows, name), stated);
    // A task's own function may well be a mean, which only its total can show.
    if ((aggregation ?? "mean") === "mean" || (typeof stated === "number" && !metric.fault)) means.push(metric);
  }
  return [...means, ...likelihoods];
}

/** The harness writes a document once for each of its task's filters. Here it is one row, with each filter's scores. */
function rowsOf(source: string, samples: Iterable<unknown>, model?: string): {rows: LogRow[]; listed: Set<string>} {
  const listed = new Set<string>();
  const rows: LogRow[] = [];
  const repeats = new Map<string, number>();
  const byKey = new Map<string, LogRow>();
  const copies = new Map<string, number>();
  // Version 0.4.5 and earlier name no filter, so the same responses again are the next filter's.
  const unnamedFilter = ({doc_id, resps}: Sample): string => {
    const copy = countUp(copies, JSON.stringify([doc_id, resps]));
    return copy === 1 ? "none" : `filter ${copy}`;
  };
  let count = 0;
  for (const value of samples) {
    const sample = checked(`${source}, sample ${++count}`, sampleSchema, value);
    for (const name of metricNames(sample)) listed.add(name);
    const item = sample.doc_id;
    const filter = sample.filter ?? unnamedFilter(sample);
    const repeat = countUp(repeats, `${item} ${filter}`);
    const earlier = byKey.get(`${item} ${repeat}`);
    if (earlier) Object.assign(earlier.scores, scoresOf(sample, filter));
    else {
      rows.push({model, item, sample: repeat, scores: scoresOf(sample, filter), ...textsOf(sample)});
      byKey.set(`${item} ${repeat}`, rows[rows.length - 1]);
    }
  }
  return {rows, listed};
}

function metricNames(sample: Sample): string[] {
  return sample.metrics ?? Object.keys(sample).filter((key) => !(key in sampleSchema.shape || key.endsWith("_hash")));
}

/** Named as in the results file. A corpus metric such as BLEU has no number for one sample. */
function scoresOf(sample: Sample, filter: string): LogRow["scores"] {
  // A metric that was saved as text must not cede its place to the next. Older logs do not say which texts are metrics.
  const kinds = ["number", "boolean", ...(sample.metrics ? ["string"] : [])];
  const scalar = metricNames(sample).filter((name) => kinds.includes(typeof sample[name]) || sample[name] === null);
  const suffix = filter === "none" ? "" : `,${filter}`;
  return Object.fromEntries(scalar.map((name) => [name + suffix, toScore(sample[name])]));
}

/** A list, or an object whose keys are numbered, as `arg_0` and `arg_1` are. A tool may have reordered the keys. */
function partsOf(value: unknown): unknown[] {
  if (!isRecord(value)) return Array.isArray(value) ? value : [];
  return Object.keys(value)
    .sort(inNumberOrder)
    .map((key) => value[key]);
}

const chatSchema = z.array(z.object({role: z.string(), content: z.string()}));

/** For a chat API, the harness logs the messages as JSON text. */
function promptOf(context?: string): string | undefined {
  if (!context?.startsWith('[{"role"')) return context;
  try {
    return chatSchema
      .parse(JSON.parse(context))
      .map(({role, content}) => `${role}: ${content}`)
      .join("\n");
  } catch {
    return context;
  }
}

/** A request is a context with either generation settings or one option, whose log-likelihood is the response. */
function textsOf(sample: Sample): Partial<LogRow> {
  const {doc, target, resps, filtered_resps: responses, arguments: given} = sample;
  const requests = partsOf(given).map(partsOf);
  const input = promptOf(asText([requests[0]?.[0]].flat()[0]));
  const isLikelihood = (response: unknown): boolean =>
    Array.isArray(response) && response.length === 2 && /^(true|false)$/i.test(String(response[1]));
  if (responses.length === 0 || !responses.every(isLikelihood)) {
    const [reply, answer] = [resps, responses].map((list) => asText(list.flat(2)[0]));
    return {input, target: asText(target), reply, answer, more: {doc}};
  }
  // For mutual information, every option is asked a second time with no context.
  const count = "acc_mutual_info" in sample ? Math.ceil(responses.length / 2) : responses.length;
  const likelihoods = responses
    .slice(0, count)
    .map((response) => Number(String(partsOf(response)[0]).replace("inf", "Infinity")));
  const best = likelihoods.indexOf(Math.max(...likelihoods));
  // In a task such as Winogrande the options are contexts, and all have one continuation.
  const isByContext = requests.slice(0, count).some(([context]) => asText(context) !== asText(requests[0][0]));
  const choices = requests.slice(0, count).map((request) => asText(request[isByContext ? 0 : 1])?.trim());
  const chosen = count > 1 && best >= 0 && {reply: choices[best], answer: String(best)};
  return {input, target: asText(target), ...chosen, more: {choices, loglikelihoods: likelihoods, doc}};
}
