import * as z from "zod";
import {InputError} from "../input-error.js";
import {parseJson, parseJsonLines} from "../parse-json.js";
import {isRecord, type RawTable, type SourceFile} from "../raw-table.js";
import {decodeText} from "../text.js";
import {asText, checked, inNumberOrder, type LogRow, logTable, toScore} from "./log-table.js";

const STAMP = String.raw`(\d{4}-\d\d-\d\dT[\d.-]+)`;
const SAMPLES_FILE = new RegExp(String.raw`^(.*/)?samples_([^/]+)_${STAMP}\.jsonl$`);
const RESULTS_FILE = new RegExp(String.raw`^(.*/)?results_${STAMP}\.json$`);
/** `--output_path run.json` names the results file `run_….json`. */
const STAMPED_FILE = new RegExp(String.raw`^(.*/)?[^/]+_${STAMP}\.json$`);

const resultsSchema = z.object({
  model_name: z.string().nullish(),
  config: z.object({model: z.string().nullish()}).nullish(),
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

/** The model's name is only in the run's results file. This gives it to the samples files, and leaves that file out. */
export function withRunModels(files: readonly SourceFile[]): SourceFile[] {
  const byRun = new Map<string, SourceFile>();
  for (const file of files) {
    const [, folder = "", stamp] = STAMPED_FILE.exec(file.name) ?? [];
    if (stamp && (RESULTS_FILE.test(file.name) || !byRun.has(folder + stamp))) byRun.set(folder + stamp, file);
  }
  const spent = new Set<SourceFile>();
  const named = files.map((file) => {
    const [, folder = "", , stamp] = SAMPLES_FILE.exec(file.name) ?? [];
    const results = stamp && byRun.get(folder + stamp);
    if (!results) return file;
    spent.add(results);
    const read = (): RawTable => {
      const run = checked(results.name, resultsSchema, parseJson(results.name, decodeText(results.bytes)));
      const samples = parseJsonLines(file.name, decodeText(file.bytes)).map(({value}) => value);
      return lmEvalTable(file.name, samples, run.model_name || run.config?.model || undefined);
    };
    return {...file, read, companion: results.name};
  });
  const left = named.filter((file) => !spent.has(file));
  const alone = left.find((file) => RESULTS_FILE.test(file.name) && !file.incidental);
  if (!alone) return left;
  throw new InputError(
    `${alone.name} has only the totals of a run of lm-evaluation-harness. ` +
      "Add the samples_….jsonl files of the same time, which --log_samples writes.",
  );
}

/** The harness writes a document once for each of its task's filters. Here it is one row, with each filter's scores. */
export function lmEvalTable(source: string, samples: readonly unknown[], model?: string): RawTable {
  const task = SAMPLES_FILE.exec(source)?.[2];
  const rows: LogRow[] = [];
  const repeats = new Map<string, number>();
  const byKey = new Map<string, LogRow>();
  const copies = new Map<string, number>();
  // Version 0.4.5 and earlier name no filter, so the same responses again are the next filter's.
  const unnamedFilter = ({doc_id, resps}: Sample): string => {
    const key = JSON.stringify([doc_id, resps]);
    const copy = (copies.get(key) ?? 0) + 1;
    copies.set(key, copy);
    return copy === 1 ? "none" : `filter ${copy}`;
  };
  samples.forEach((value, index) => {
    const sample = checked(`${source}, sample ${index + 1}`, sampleSchema, value);
    const item = sample.doc_id;
    const filter = sample.filter ?? unnamedFilter(sample);
    const repeat = (repeats.get(`${item} ${filter}`) ?? 0) + 1;
    repeats.set(`${item} ${filter}`, repeat);
    const earlier = byKey.get(`${item} ${repeat}`);
    if (earlier) Object.assign(earlier.scores, scoresOf(sample, filter));
    else {
      rows.push({model, task, item, sample: repeat, scores: scoresOf(sample, filter), ...textsOf(sample)});
      byKey.set(`${item} ${repeat}`, rows[rows.length - 1]);
    }
  });
  return logTable(source, "lm-evaluation-harness", rows);
}

/** Named as in the results file. A corpus metric such as BLEU has no number for one sample. */
function scoresOf(sample: Sample, filter: string): LogRow["scores"] {
  const names = sample.metrics ?? Object.keys(sample).filter((key) => !(key in sampleSchema.shape));
  // A metric that was saved as text must not cede its place to the next. Older logs do not say which texts are metrics.
  const kinds = ["number", "boolean", ...(sample.metrics ? ["string"] : [])];
  const scalar = names.filter((name) => kinds.includes(typeof sample[name]) || sample[name] === null);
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
