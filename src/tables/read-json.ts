import {InputError, listed, quoted} from "./input-error.js";
import {inspectTable, isInspectLog} from "./logs/inspect.js";
import {isHarnessSample, lmEvalTable} from "./logs/lm-eval.js";
import {isPromptfooResult, promptfooRun, promptfooTable} from "./logs/promptfoo.js";
import {parseJson, parseJsonLines} from "./parse-json.js";
import {fromRecords, isRecord, type RawTable} from "./raw-table.js";

/** Either ending is used for either format, so the text decides: JSON Lines has a whole object on its first line. */
export function isJsonLines(text: string): boolean {
  return /^\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{/.test(text);
}

export function readJsonLines(source: string, text: string): RawTable {
  if (/^\s*\[\s*\{/.test(text)) return readJson(source, text);
  const parsed = parseJsonLines(source, text);
  const lines = parsed.map(({line}) => line);
  const values = parsed.map(({value}) => value);
  return readList(source, values, (row) => `${source}, line ${lines[row]}`);
}

/** `part` names the one field to read. */
export function readJson(source: string, text: string, part?: string): RawTable {
  if (isJsonLines(text)) return readJsonLines(source, text);
  const whole = parseJson(source, text);
  const value = part === undefined ? whole : fieldOf(source, whole, part);
  if (!isRecord(value)) return readList(source, Array.isArray(value) ? value : [value]);
  if (isInspectLog(value)) return inspectTable(source, value, Array.isArray(value.samples) ? value.samples : []);
  const run = promptfooRun(value);
  if (run) return promptfooTable(source, run.results, run.stats);
  return fromRecords(source, dataFrameRecords(value) ?? wrappedRecords(source, value) ?? keyedRecords(value));
}

function readList(source: string, values: unknown[], locate?: RawTable["locate"]): RawTable {
  if (isHarnessSample(values[0])) return lmEvalTable(source, values);
  if (isPromptfooResult(values[0])) return promptfooTable(source, values);
  return fromRecords(source, values.map(asRecord), locate);
}

const isPlain = (value: unknown): boolean => typeof value !== "object" || value === null;
const isRecordList = (value: unknown): value is object[] => Array.isArray(value) && isRecord(value[0]);
const isIndexed = (value: unknown): value is object => !isPlain(value) && Object.hasOwn(value as object, "0");

/** The layouts of pandas' `to_json`: split, index, and columns, which is its default and is also written with lists. */
function dataFrameRecords(frame: Record<string, unknown>): object[] | undefined {
  const {columns, data} = frame;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    return data.map((row) => Object.fromEntries(columns.map((name, column) => [name, row[column]])));
  }
  const parts = Object.values(frame);
  const isFlat = (part: unknown): boolean => !isPlain(part) && Object.values(part as object).every(isPlain);
  if (!parts.every(isFlat)) return undefined;
  if (isIndexed(frame) && parts.every(isRecord))
    return Object.entries(frame).map(([key1, row]) => ({key1, ...(row as object)}));
  if (parts.length < 2 || !parts.every(isIndexed)) return undefined;
  const index = Object.keys(parts[0]);
  if (!parts.every((part) => Object.keys(part).length === index.length && index.every((row) => row in part)))
    return undefined;
  const named = Object.entries(frame as Record<string, Record<string, unknown>>);
  return index.map((row) => Object.fromEntries(named.map(([name, cells]) => [name, cells[row]])));
}

/** One list of records beside other fields, as in `{"model": "a", "rows": […]}`. Plain fields join every row. */
function wrappedRecords(source: string, wrapper: Record<string, unknown>): object[] | undefined {
  const fields = Object.entries(wrapper);
  const lists = fields.filter(([, value]) => isRecordList(value));
  if (lists.length > 1) requireOneKind(source, lists as [string, object[]][]);
  if (lists.length !== 1) return undefined;
  const [[key1, records]] = lists;
  const shared = Object.fromEntries(fields.filter(([, value]) => isPlain(value)));
  return (records as unknown[]).map((record) => ({key1, ...shared, ...asRecord(record)}));
}

/** Lists under different keys are stacked, which is right only where they hold the same kind of record. */
function requireOneKind(source: string, lists: readonly [string, object[]][]): void {
  const fields = lists.map(([, records]) => [...new Set(records.flatMap((record) => Object.keys(asRecord(record))))]);
  const isAlike = (own: string[]): boolean =>
    2 * own.filter((name) => fields[0].includes(name)).length >= Math.max(own.length, fields[0].length);
  if (fields.every(isAlike)) return;
  const described = lists.map(([name], at) => `${quoted(name)} (${listed(fields[at], 5)})`);
  const [longest] = lists.reduce((best, next) => (next[1].length > best[1].length ? next : best));
  throw new InputError(
    `${source} holds lists of different records: ${listed(described)}. Save the one to read as a file of its own, ` +
      `or name it in recount.yaml, as {path: ${source}, part: ${longest}}.`,
  );
}

function fieldOf(source: string, whole: unknown, name: string): unknown {
  const fields = isRecord(whole) ? whole : {};
  if (Object.hasOwn(fields, name)) return fields[name];
  throw new InputError(`${source} has no part ${quoted(name)}. It has: ${listed(Object.keys(fields))}.`);
}

/**
 * An object's keys become the columns `key1`, `key2`, … down to a list or a plain value, so `{"ann": {"q1": 4}}` is the
 * row `key1 = ann, key2 = q1, value = 4`.
 */
function keyedRecords(root: object): object[] {
  const records: object[] = [];
  const walk = (value: unknown, keys: Record<string, string>, depth: number): void => {
    if (Array.isArray(value)) for (const element of value) records.push({...keys, ...asRecord(element)});
    else if (!isRecord(value)) records.push({...keys, value});
    else for (const [key, part] of Object.entries(value)) walk(part, {...keys, [`key${depth}`]: key}, depth + 1);
  };
  walk(root, {}, 1);
  return records;
}

function asRecord(value: unknown): object {
  return isRecord(value) ? value : {value};
}
