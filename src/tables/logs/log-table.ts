import * as z from "zod";
import {sum} from "../../stats/vectors.js";
import {getOrAdd} from "../get-or-add.js";
import {quoted} from "../input-error.js";
import {parseNumber} from "../numbers.js";
import {checkRecord} from "../parse-json.js";
import {type Cell, fromRecords, isRecord, type RawTable} from "../raw-table.js";

export const fields = z.record(z.string(), z.unknown());
export const text = z.string().nullish();

export type LogTable = RawTable & {log: Log};

export function isLog(table: RawTable): table is LogTable {
  return table.log !== undefined;
}

/** One sample of an evaluation, whichever tool ran it. */
export interface LogRow {
  model?: string;
  /** The prompt, where one log tries several. */
  variant?: string;
  item: string | number;
  /** Counts from 1 among the repeats of an item. */
  sample: number;
  input?: string;
  target?: string;
  reply?: string;
  /** What the tool took from the reply. */
  answer?: string;
  /** Each becomes a column. */
  scores: Record<string, number | string | null>;
  /** A judge's reasons for the score. */
  explanation?: string;
  /** Why the sample has no reply. A wrong reply is no error. */
  error?: string;
  /** Further columns, which differ by tool. */
  more?: object;
}

/** A score that each sample has, and that the tool averages. */
export interface Metric {
  /** What findings call it. */
  name: string;
  /** One for each row. */
  values: Cell[];
  /** Why the values must not be used, such as a total that they do not give. */
  fault?: string;
}

/** What a log says of its run, beside the samples. */
export interface Log {
  task?: string;
  /** Shared by the files of one run. */
  run: string;
  /** When it began, as text that sorts by time. */
  time?: string;
  /** Shared by a run and its retries. */
  attemptAt?: string;
  /** The files of the shards that were merged into it. */
  shards?: string[];
  /** The main one first. */
  metrics: Metric[];
  /** Why `metrics` is empty. */
  unscored?: string;
}

interface Header extends Partial<Omit<Log, "unscored">> {
  tool: string;
  /** The arguments of the task. */
  args?: Record<string, unknown>;
  /** What else may tell two runs of a model apart, the most telling first. */
  settings?: Record<string, unknown>;
  /** Where `metrics` is empty, the names of those that are computed over all the items at once. */
  corpusMetrics?: readonly string[];
  /** How many samples the log says that it has. */
  planned?: number;
}

/** Names of what could hold a credential or an address. */
const PRIVATE = /(^|_)(key|token|secret|password|credentials?|auth|authorization|headers?|url|endpoint)$/i;
const ONLY_SPEED = /connections|concurren|retries|timeout|batch|device|parallel|cache|gpu|trust_remote/i;

function kept(fields: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(fields).filter(
    ([name, value]) => value != null && !PRIVATE.test(name) && !ONLY_SPEED.test(name),
  );
  return Object.fromEntries(entries.map(([name, value]) => [name, isRecord(value) ? kept(value) : value]));
}

/** Every log has the same first columns, so that logs of different tools stack. `settleRuns` completes them. */
export function logTable(source: string, header: Header, rows: readonly LogRow[]): LogTable {
  const {
    tool,
    args = {},
    settings = {},
    planned = 0,
    run = source,
    metrics = [],
    corpusMetrics = [],
    ...facts
  } = header;
  const [main] = metrics;
  const log = source.replace(/^.*\//, "");
  const records = rows.map(({model, variant, item, sample, scores, more, ...said}, row) => {
    const keys = {log, run: model, model, task: facts.task, variant, item, sample};
    const {input, target, reply, answer, explanation, error} = said;
    const texts = {input, target, reply, answer, explanation, error};
    return {...keys, score: main?.values[row], scorer: main?.name, ...texts, scores, ...more};
  });
  const table = fromRecords(source, records, itemLocator(source, rows));
  // A task's arguments are its conditions, so fewer are withheld, and Python's None is a level like any other.
  const given = Object.entries(args).filter(([name]) => !/api_?key|secret|password|(^|_)token$/i.test(name));
  const about = {
    args: Object.fromEntries(given.map(([name, value]) => [name, value ?? "None"])),
    settings: kept(settings),
  };
  for (const [name, [cell]] of fromRecords(source, [about]).columns) {
    table.columns.set(name, new Array<Cell>(rows.length).fill(cell));
  }
  const absent = {reason: "counted in a log's own totals, but not in the log", count: planned - rows.length};
  const unscored = main ? undefined : noScoreForItems(source, corpusMetrics);
  return {...table, layout: tool, log: {...facts, run, metrics, unscored}, leftOut: absent.count > 0 ? [absent] : []};
}

/** Apart from `logTable`, whose scope would keep every row in memory. */
function itemLocator(source: string, rows: readonly LogRow[]): RawTable["locate"] {
  const items = rows.map(({item}) => String(item).slice(0, 60));
  return (row) => `${source}, item ${items[row]}`;
}

/** The names of the rows' scores, in the order in which they first appear. */
export function scoreNames(rows: readonly LogRow[]): string[] {
  return [...new Set(rows.flatMap(({scores}) => Object.keys(scores)))];
}

export function metricOf(rows: readonly LogRow[], name: string): Metric {
  return {name, values: rows.map(({scores}) => (Object.hasOwn(scores, name) ? scores[name] : null))};
}

/** Recomputes a total that the log states. Tools average either the samples or, first, each item's repeats. */
export function withTotal(source: string, rows: readonly LogRow[], metric: Metric, stated: unknown): Metric {
  const byItem = new Map<string | number, number[]>();
  metric.values.forEach((value, row) => {
    if (typeof value === "number") getOrAdd(byItem, rows[row].item, () => []).push(value);
  });
  if (typeof stated !== "number" || byItem.size === 0) return metric;
  const mean = (values: number[]): number => sum(values) / values.length;
  const repeats = [...byItem.values()];
  const means = [mean(repeats.map(mean)), mean(repeats.flat())];
  if (means.some((value) => Math.abs(value - stated) <= 1e-6 * Math.max(1, Math.abs(stated)))) return metric;
  const [shown, found] = [stated, means[0]].map((value) => Number(value.toPrecision(6)));
  const fault =
    `${source} states that ${quoted(metric.name)} is ${shown}, but its samples average ${found}. ` +
    "Either the log was edited, or that total is not the samples' mean.";
  return {...metric, fault};
}

function noScoreForItems(source: string, names: readonly string[]): string {
  if (names.length === 0) return `${source} has no scores.`;
  return `${source} is scored by ${names.map(quoted).join(" and ")}, which has no score for each item: it is computed over all the items at once.`;
}

export function checked<Schema extends z.ZodType>(place: string, schema: Schema, value: unknown): z.output<Schema> {
  return checkRecord(place, schema, value, "Check that the log is whole and unedited.");
}

export function asText(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  return isRecord(value) || Array.isArray(value) ? JSON.stringify(value) : String(value);
}

export const inNumberOrder = new Intl.Collator("en", {numeric: true}).compare;

export const inItemOrder = (a: LogRow, b: LogRow): number =>
  inNumberOrder(String(a.item), String(b.item)) || a.sample - b.sample;

/** Correct, partly correct, incorrect and no answer, valued as Inspect's own metrics value them. */
const GRADES = new Map(Object.entries({C: 1, P: 0.5, I: 0, N: 0}));
const WORDS = new Map(Object.entries({yes: 1, true: 1, no: 0, false: 0}));

/** A value with no numeric meaning stays text, where Inspect would count it as 0. */
export function toScore(value: unknown): number | string | null {
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  const word = asText(value);
  if (word === undefined) return null;
  const number = GRADES.get(word) ?? WORDS.get(word.toLowerCase()) ?? parseNumber(word);
  return Number.isNaN(number) ? word : number;
}
