import {type Cell, type Cells, cellsAt, cellsOf, stackCells} from "./cells.js";
import type {SqlType} from "./database.js";
import {isBulkyLog, isCsv} from "./file-names.js";
import {getOrAdd} from "./get-or-add.js";
import {requireTableSize} from "./limits.js";
import type {Log} from "./logs/log-table.js";

export type {Cell, Cells};

/** Rows as a file or a query gave them, before any schema is applied. */
export interface RawTable {
  /** What a message calls the table as a whole, such as a file's path. */
  source: string;
  rowCount: number;
  columns: Map<string, Cells>;
  /** What a message calls one row, such as `scores.csv, line 12`. */
  locate(row: number): string;
  /** The tool that wrote it, where that was recognised. */
  layout?: string;
  /** What the file says of its columns, such as a survey's questions. */
  notes?: Map<string, string>;
  /** The columns whose type the file states, as Parquet does. */
  types?: Map<string, SqlType>;
  /** What an evaluation's log says of its run. */
  log?: Log;
  /** The file's rows that are not here. */
  leftOut?: {reason: string; count: number}[];
}

export type ByteRange = [from: number, to: number];

export interface SourceFile {
  /** The path as the user would recognise it, with forward slashes. */
  name: string;
  /** Where the file has `load`, only its start, or nothing. */
  bytes: Uint8Array;
  /** Gives the bytes of a bulky log or a large CSV file, which are not held: all, or some. */
  load?(range?: ByteRange): Promise<Uint8Array>;
  /** Of such a file, in bytes. */
  size?: number;
  /** Found in a folder rather than named, so that fitting no table is reported but is no error. */
  incidental?: boolean;
  /** The one sheet of a workbook, member of an archive, or list of a JSON file, to read. */
  part?: string;
  /** Gives the table where the bytes alone do not, as for a sheet. */
  read?(): RawTable | Promise<RawTable>;
  /** The names of other files that `read` draws on. */
  companions?: string[];
}

/** Of the files that have been read, by their bytes. One that only describes a run has no rows. */
export const rowCounts = new WeakMap<Uint8Array, number>();

const MOST_BYTES_HELD = 2 ** 24;
/** Enough to recognise a file by. */
export const START_BYTES = 2 ** 16;
/** How much to take at once of a file that is only passed through. */
export const PIECE_BYTES = 2 ** 21;

/** Loads the bytes now, unless they are a bulky log's. Of a large CSV file, whose text will be held anyway, it keeps the start. */
export async function sourceFile(
  about: Omit<SourceFile, "bytes"> & {size: number},
  load: (range?: ByteRange) => Promise<Uint8Array>,
): Promise<SourceFile> {
  if (isBulkyLog(about.name)) return {...about, bytes: new Uint8Array(), load};
  const isLarge = isCsv(about.name) && about.size > MOST_BYTES_HELD;
  return isLarge ? {...about, bytes: await load([0, START_BYTES]), load} : {...about, bytes: await load()};
}

export async function bytesOf(file: SourceFile, range?: ByteRange): Promise<Uint8Array> {
  if (file.load) return file.load(range);
  return range ? file.bytes.subarray(...range) : file.bytes;
}

export function joinBytes(pieces: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((size, {length}) => size + length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

/** Keeps some rows, and counts the others under `reason`. */
export function withRows(table: RawTable, rows: readonly number[], reason: string): RawTable {
  const {rowCount, locate, leftOut = []} = table;
  if (rows.length === rowCount) return table;
  return {
    ...table,
    rowCount: rows.length,
    columns: new Map([...table.columns].map(([name, cells]) => [name, cellsAt(cells, rows)])),
    locate: (row) => locate(rows[row]),
    leftOut: [...leftOut, {reason, count: rowCount - rows.length}],
  };
}

/** Nested objects become dotted columns (`usage.tokens`); lists become JSON text. */
export function fromRecords(
  source: string,
  records: readonly object[],
  locate = (row: number): string => `${source}, record ${row + 1}`,
): RawTable {
  const columns = new Map<string, Cell[]>();
  const put = (row: number, prefix: string, record: object): void => {
    for (const key of Object.keys(record)) {
      const value = (record as Record<string, unknown>)[key];
      const name = prefix + key;
      if (isRecord(value)) {
        put(row, `${name}.`, value);
        continue;
      }
      let cells = columns.get(name);
      if (!cells) {
        requireTableSize(source, records.length, columns.size + 1);
        cells = new Array<Cell>(records.length).fill(null);
        columns.set(name, cells);
      }
      cells[row] = toCell(value);
    }
  };
  for (let row = 0; row < records.length; row++) put(row, "", records[row]);
  // An object that is null in some records would leave an empty column beside its fields.
  const parents = new Set([...columns.keys()].map((name) => name.slice(0, Math.max(0, name.lastIndexOf(".")))));
  for (const name of parents) if (name && columns.get(name)?.every((cell) => cell === null)) columns.delete(name);
  return {source, rowCount: records.length, columns, locate};
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

export function toCell(value: unknown): Cell {
  if (value === undefined || value === null) return null;
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") return value;
  // As text, a 64-bit id keeps every digit.
  if (typeof value === "bigint") return String(value);
  if (value instanceof Date) return value.toISOString();
  if (value instanceof Uint8Array) return Array.from(value, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return JSON.stringify(value, (_, part) => (typeof part === "bigint" ? exactly(part) : part));
}

function exactly(integer: bigint): number | string {
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer);
}

/** Headers match whatever their letter case, spacing or hyphens. */
export function headerKey(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, "_");
}

/** Stacks tables by column name, never by position. A column that a table lacks is blank there. */
export function stack(source: string, tables: readonly RawTable[]): RawTable {
  if (tables.length === 1) return tables[0];
  const rowCount = tables.reduce((total, table) => total + table.rowCount, 0);
  const parts = new Map<string, Cells[]>();
  const spelling = new Map<string, string>();
  const blanks = tables.map(({rowCount}) =>
    cellsOf(rowCount, () => ({values: rowCount > 0 ? [null] : [], codes: new Int32Array(rowCount)})),
  );
  tables.forEach((table, at) => {
    const taken = new Set<string>();
    for (const [name, cells] of table.columns) {
      const known = spelling.get(headerKey(name)) ?? name;
      const target = taken.has(known) ? name : known;
      spelling.set(headerKey(name), known);
      taken.add(target);
      getOrAdd(parts, target, () => [...blanks])[at] = cells;
    }
  });
  const columns = new Map([...parts].map(([name, own]) => [name, stackCells(own)]));
  // A type holds for the whole only where every table with the column states it.
  const types = [...columns.keys()].flatMap((name) => {
    const [type, ...others] = new Set(tables.filter((one) => one.columns.has(name)).map((one) => one.types?.get(name)));
    return type && others.length === 0 ? [[name, type] as const] : [];
  });
  return {source, rowCount, columns, types: new Map(types), locate: locateAmong(tables)};
}

/** Names a row of stacked tables by its place in the table that it came from. */
export function locateAmong(tables: readonly Pick<RawTable, "rowCount" | "locate">[]): (row: number) => string {
  // Holding the tables themselves would keep every cell of every file in memory.
  const parts = tables.map(({rowCount, locate}) => ({rowCount, locate}));
  return (row) => {
    let part = 0;
    while (row >= parts[part].rowCount) row -= parts[part++].rowCount;
    return parts[part].locate(row);
  };
}
