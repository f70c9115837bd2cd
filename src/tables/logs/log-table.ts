import type * as z from "zod";
import {InputError} from "../input-error.js";
import {parseNumber} from "../numbers.js";
import {fromRecords, isRecord, type RawTable} from "../raw-table.js";

export const LOG_LAYOUTS = ["Inspect AI", "lm-evaluation-harness", "promptfoo"] as const;

export function isLog({layout}: RawTable): boolean {
  return LOG_LAYOUTS.some((name) => name === layout);
}

/** One sample of an evaluation, whichever tool ran it. */
export interface LogRow {
  model?: string;
  task?: string;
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
  /** Each becomes a column. The first is also `score`, unless the log names a main one. */
  scores: Record<string, number | string | null>;
  /** Why the sample has no reply. A wrong reply is no error. */
  error?: string;
  /** Further columns, which differ by tool. */
  more?: object;
}

/** Every log has the same first columns, so that logs of different tools stack. */
export function logTable(
  source: string,
  layout: (typeof LOG_LAYOUTS)[number],
  rows: readonly LogRow[],
  mainScore?: string,
): RawTable {
  if (rows.length === 0) {
    throw new InputError(`${source} is a log from ${layout} with no samples. Run it again with sample logging on.`);
  }
  const log = source.replace(/^.*\//, "");
  // By task and not by row: a sample that lacks the main score must not get another in its place.
  const scorers = new Map<string | undefined, string | undefined>();
  for (const {task, scores} of rows) scorers.set(task, mainScore ?? scorers.get(task) ?? Object.keys(scores)[0]);
  const records = rows.map(
    ({model, task, variant, item, sample, input, target, reply, answer, scores, error, more}) => {
      const scorer = scorers.get(task);
      const score = scorer === undefined ? null : scores[scorer];
      const said = {input, target, reply, answer, error};
      return {log, model, task, variant, item, sample, score, scorer, ...said, scores, ...more};
    },
  );
  const items = rows.map(({item}) => String(item).slice(0, 60));
  return {...fromRecords(source, records, (row) => `${source}, item ${items[row]}`), layout};
}

export function checked<Schema extends z.ZodType>(place: string, schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const {path, message} = result.error.issues[0];
  throw new InputError(`${place}, field "${path.join(".")}": ${message}. Check that the log is whole and unedited.`);
}

export function asText(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  return isRecord(value) || Array.isArray(value) ? JSON.stringify(value) : String(value);
}

export const inNumberOrder = new Intl.Collator("en", {numeric: true}).compare;

/** Correct, partly correct, incorrect and no answer, valued as Inspect's own metrics value them. */
const GRADES = new Map(Object.entries({C: 1, P: 0.5, I: 0, N: 0}));
const WORDS = new Map(Object.entries({yes: 1, true: 1, no: 0, false: 0}));

/** A value with no numeric meaning stays text, where Inspect would count it as 0. */
export function toScore(value: unknown): number | string | null {
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  const text = asText(value);
  if (text === undefined) return null;
  const number = GRADES.get(text) ?? WORDS.get(text.toLowerCase()) ?? parseNumber(text);
  return Number.isNaN(number) ? text : number;
}
