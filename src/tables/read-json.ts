import {InputError, messageOf} from "./input-error.js";
import {fromRecords, isRecord, type RawTable} from "./raw-table.js";

const MAX_DEPTH = 64;

export function parseJson(place: string, text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${place} is not valid JSON (${messageOf(error)}). Mend it, or export the file again.`);
  }
  requireShallow(place, value, 0);
  return value;
}

function requireShallow(place: string, value: unknown, depth: number): void {
  if (typeof value !== "object" || value === null) return;
  if (depth === MAX_DEPTH) throw new InputError(`${place} is nested over ${MAX_DEPTH} levels deep. Flatten it.`);
  for (const part of Object.values(value)) requireShallow(place, part, depth + 1);
}

/** Each line's value with its line number. Empty lines are skipped. */
export function parseJsonLines(source: string, text: string): {line: number; value: unknown}[] {
  return text
    .split(/\r\n|\r|\n/)
    .flatMap((row, index) =>
      row.trim() === "" ? [] : {line: index + 1, value: parseJson(`${source}, line ${index + 1}`, row)},
    );
}

export function readJsonLines(source: string, text: string): RawTable {
  const parsed = parseJsonLines(source, text);
  const lines = parsed.map(({line}) => line);
  const records = parsed.map(({value}) => asRecord(value));
  return fromRecords(source, records, (row) => `${source}, line ${lines[row]}`);
}

/**
 * A list gives one row per element. An object's keys become the columns `key1`, `key2`, … down to a list or a plain
 * value, so `{"ann": {"q1": 4}}` is the row `key1 = ann, key2 = q1, value = 4`.
 */
export function readJson(source: string, text: string): RawTable {
  const records: object[] = [];
  const walk = (value: unknown, keys: Record<string, string>, depth: number): void => {
    if (Array.isArray(value)) for (const element of value) records.push({...keys, ...asRecord(element)});
    else if (!isRecord(value)) records.push({...keys, value});
    else for (const [key, part] of Object.entries(value)) walk(part, {...keys, [`key${depth}`]: key}, depth + 1);
  };
  walk(parseJson(source, text), {}, 1);
  return fromRecords(source, records);
}

function asRecord(value: unknown): object {
  return isRecord(value) ? value : {value};
}
