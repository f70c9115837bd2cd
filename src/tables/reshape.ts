import {gather, gatherCodes, tabulate} from "../stats/vectors.js";
import {type Cells, distinctCells} from "./cells.js";
import type {Database, SqlType} from "./database.js";
import {type Column, cellAt, type Frame} from "./frame.js";
import {InputError, messageOf} from "./input-error.js";
import {isBlankNumber, parseNumber, withDecimalPoints} from "./numbers.js";
import type {Cell, RawTable} from "./raw-table.js";
import {sqlName} from "./sql.js";

/** For `Database.insert` only: its levels are left unsorted, since sorting them costs more than all else. */
export interface Typed {
  frame: Frame;
  types: Record<string, SqlType>;
}

/** Makes a file's rows queryable. */
export function insertRaw(database: Database, table: string, raw: RawTable): void {
  if (raw.columns.size === 0) throw new InputError(`${raw.source} has no rows. Check that it is the right file.`);
  const {frame, types} = toTyped(raw);
  database.insert(sqlName(table), frame, types);
}

/** A column keeps the type that its file states. Otherwise it becomes numeric only where every row agrees and no id would change. */
export function toTyped(raw: RawTable): Typed {
  const typed = [...raw.columns].map(([name, cells]) => [name, typeColumn(cells, raw.types?.get(name))] as const);
  const columns = Object.fromEntries(typed.map(([name, {column}]) => [name, column]));
  const types = Object.fromEntries(typed.map(([name, {type}]) => [name, type]));
  return {frame: {rowCount: raw.rowCount, columns}, types};
}

export function isNumberType(type?: SqlType): boolean {
  return type === "BIGINT" || type === "DOUBLE" || type === "FLOAT" || type === "BOOLEAN";
}

function typeColumn(cells: Cells, stated?: SqlType): {column: Column; type: SqlType} {
  const {values, codes} = distinctCells(cells);
  const isTruth =
    values.some((value) => value !== null) && values.every((value) => value === null || typeof value === "boolean");
  const type = stated ?? (isTruth ? "BOOLEAN" : undefined);
  if (type && isNumberType(type)) {
    return {
      column: gather(
        Float64Array.from(values, (value) => Number(value ?? Number.NaN)),
        codes,
      ),
      type,
    };
  }
  const numeric = type || values.some(isWord) ? undefined : asNumbers(values);
  if (numeric) return {column: gather(numeric.numbers, codes), type: numeric.type};
  const kept = gatherCodes(
    Int32Array.from(values, (value, code) => (value === null ? -1 : code)),
    codes,
  );
  return {column: {levels: values.map((value) => String(value ?? "")), codes: kept}, type: type ?? "VARCHAR"};
}

/** Whether SQL would be given these cells as numbers. */
export function holdsNumbers(cells: Cells): boolean {
  return typeColumn(distinctCells(cells).values).type !== "VARCHAR";
}

/** Settles most columns of text at their first value. */
function isWord(value: Cell): boolean {
  return typeof value === "string" && /[a-df-z]/i.test(value) && !isBlankNumber(value);
}

function asNumbers(values: readonly Cell[]): {numbers: Float64Array; type: SqlType} | undefined {
  const texts = values.map((value) => String(value ?? "").trim());
  const spelled = withDecimalPoints(texts) ?? texts;
  const numbers = tabulate(spelled.length, (code) => parseNumber(spelled[code]));
  const present = spelled.filter((_, code) => !Number.isNaN(numbers[code]));
  const isNumeric =
    present.length > 0 && spelled.every((text, code) => !Number.isNaN(numbers[code]) || isBlankNumber(text));
  if (!isNumeric || (values.some((value) => typeof value === "string") && looksLikeIds(present))) return undefined;
  const isWhole = present.every((text) => /^[+-]?\d+$/.test(text) && Number.isSafeInteger(Number(text)));
  return {numbers, type: isWhole ? "BIGINT" : "DOUBLE"};
}

/** `007`, 17 digits, or `1.10` beside `1.1`: read as numbers, these would change or merge. */
function looksLikeIds(texts: readonly string[]): boolean {
  if (texts.some((text) => /^0\d|^\d{16,}$/.test(text))) return true;
  const spellings = new Set(texts.map((text) => text.replace(/\.0+$/, "").replace(/^-0$/, "0")));
  return new Set([...spellings].map(Number)).size < spellings.size;
}

/** Runs a project's `sql:` mapping. `source` is what messages call it. */
export function reshape(database: Database, source: string, sql: string): RawTable {
  try {
    const {rowCount, columns} = database.query(sql, {exactIntegers: true});
    const cells = (column: Column): Cell[] => Array.from({length: rowCount}, (_, row) => cellAt(column, row));
    const named = Object.entries(columns).map(([name, column]) => [name, cells(column)] as const);
    return {source, rowCount, columns: new Map(named), locate: (row) => `${source}, row ${row + 1}`};
  } catch (error) {
    const reason = messageOf(error).replace(/\nLINE \d+:.*/s, "");
    throw new InputError(`${source} failed. Correct the query in recount.yaml.\n${reason}`);
  }
}
