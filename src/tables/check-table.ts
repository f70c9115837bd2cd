import {distance} from "fastest-levenshtein";
import type * as z from "zod";
import {firstRows} from "../stats/factor.js";
import {gather} from "../stats/vectors.js";
import {type Cell, type Cells, type Coded, distinctCells, endToEnd} from "./cells.js";
import {
  type Column,
  cellAt,
  classesOf,
  type Frame,
  type FrameOf,
  isLabels,
  labelsOfUsed,
  ranksOf,
  takeRows,
} from "./frame.js";
import {InputError, listed, quoted} from "./input-error.js";
import {keyRuns} from "./key-runs.js";
import {isBlankLabel, isBlankNumber, parseNumber, withDecimalPoints} from "./numbers.js";
import {headerKey, locateAmong, type RawTable} from "./raw-table.js";
import {type ColumnKind, kindOf, type TableSchema} from "./schema.js";
import {withScoresAsNumbers} from "./score-words.js";

/** A table that fits its schema and can still say where each row came from. */
export interface CheckedTable extends Frame {
  source: string;
  locate(row: number): string;
}

export type CheckedTableOf<Shape> = FrameOf<Shape> & Omit<CheckedTable, keyof Frame>;

/** From a schema's column name to the header that holds it, where the two differ. Null ignores the file's column. */
export type ColumnMap = Readonly<Record<string, string | null>>;

/** Keeps the declared columns of each part, checks every value with zod, and stacks the parts. */
export function checkTable(parts: readonly RawTable[], schema: TableSchema, map: ColumnMap = {}): CheckedTable {
  const locate = locateAmong(parts);
  for (const part of parts) requireMappedHeaders(part, map);
  const columns: Record<string, Column> = {};
  for (const [name, type] of Object.entries<z.ZodType>(schema.row.shape)) {
    const kind = kindOf(type);
    const {values, codes} = endToEnd(
      parts.map((part) =>
        checkColumn(map[name] === null ? without(part, name) : part, map[name] ?? name, type, Boolean(map[name])),
      ),
    );
    if (kind === "text") columns[name] = labelsOfUsed(values as (string | null)[], codes);
    else
      columns[name] = gather(
        Float64Array.from(values as (number | null)[], (value) => value ?? Number.NaN),
        codes,
      );
  }
  const [first] = Object.values(columns);
  const rowCount = (isLabels(first) ? first.codes : first).length;
  const source = listed([...new Set(parts.map((part) => part.source))], 3);
  return {source, rowCount, columns, locate};
}

/** Before any other fault, since a mistyped header can be the cause of those. */
function requireMappedHeaders(table: RawTable, map: ColumnMap): void {
  for (const [name, header] of Object.entries(map)) {
    if (header === null || table.columns.size === 0 || findHeader(table, header) !== undefined) continue;
    throw new InputError(
      `The mapping takes ${name} from the column ${quoted(header)}, which ${table.source} does not have. ` +
        `${nearestHeaders(table, header)} Under \`columns:\`, write each as \`${name}: HEADER\`.`,
    );
  }
}

/** A log has dozens of columns, so those that are most like the wanted one come first. */
function nearestHeaders({columns}: RawTable, wanted: string): string {
  const remoteness = (header: string): number => (header.includes(wanted) ? 0 : distance(header, wanted));
  const headers = [...columns.keys()].sort((a, b) => remoteness(a) - remoteness(b));
  return `Its columns, the nearest first, are: ${listed(headers, 40)}.`;
}

function without(table: RawTable, name: string): RawTable {
  return {...table, columns: new Map([...table.columns].filter(([header]) => headerKey(header) !== headerKey(name)))};
}

export function findHeader(table: RawTable, name: string): string | undefined {
  if (table.columns.has(name)) return name;
  const matches = [...table.columns.keys()].filter((header) => headerKey(header) === headerKey(name));
  if (matches.length > 1) {
    throw new InputError(`${table.source}: ${matches.map(quoted).join(" and ")} could both be ${name}. Rename one.`);
  }
  return matches[0];
}

/** Zod sees each distinct value once, so a million rows of a 7-point scale cost seven checks. */
function checkColumn(table: RawTable, name: string, type: z.ZodType, isMapped: boolean): Coded<string | number | null> {
  const header = findHeader(table, name);
  const {values: cells, codes} = distinctCells(header === undefined ? [] : (table.columns.get(header) as Cells));
  const absent = type.safeParse(undefined);
  // An optional column with nothing in it is as good as left out.
  if (absent.success && !isMapped && cells.every((cell) => cell === null || cell === "")) {
    const values = table.rowCount > 0 ? [(absent.data as string | number | undefined) ?? null] : [];
    return {values, codes: new Int32Array(table.rowCount)};
  }
  if (header === undefined) {
    if (table.columns.size === 0) throw new InputError(`${table.source} is empty. Check that it is the right file.`);
    throw new InputError(
      `${table.source} has no column ${quoted(name)}. ${nearestHeaders(table, name)} ` +
        `Rename the column that holds it, or add \`tables: {TABLE: {columns: {${name}: HEADER}}}\` to the study in recount.yaml.`,
    );
  }
  const kind = kindOf(type);
  const given = type.meta()?.readsScores ? withScoresAsNumbers(cells) : cells;
  // A cell that a sheet or JSON holds as a number has no marks to interpret.
  const pointed = kind !== "text" && withDecimalPoints(given.map((cell) => (typeof cell === "string" ? cell : "")));
  const spelled = pointed ? given.map((cell, code) => (typeof cell === "string" ? pointed[code] : cell)) : given;
  // In free text, such as a reply, NA is what was said.
  const isLabel = kind === "text" && !type.safeParse("").success;
  const isBlankable = isLabel && type.safeParse(null).success;
  const values = spelled.map((cell, code) => {
    const isBlank = isBlankable && isBlankLabel(String(cell));
    const value = isBlank ? null : convert(isLabel ? plainLabel(cell) : cell, kind);
    const result = type.safeParse(value);
    const isRoundedId = kind === "text" && typeof cell === "number" && Math.abs(cell) > Number.MAX_SAFE_INTEGER;
    if (result.success && !isRoundedId) return result.data as string | number | null;
    const problem = isRoundedId
      ? "this id is stored as a number too long to keep its digits. Store it as text."
      : describe(cells[code], value, kind, result.error?.issues[0].message);
    throw new InputError(`${table.locate(codes.indexOf(code))}, column ${quoted(header)}: ${problem}`);
  });
  return {values, codes};
}

/** Labels that look the same are the same, whichever no-break spaces or composed accents they were typed with. */
export function plainLabel(cell: Cell): Cell {
  return typeof cell === "string" && /[^ -~]/.test(cell) ? cell.normalize().replace(/[\u00a0\u202f]/g, " ") : cell;
}

function convert(cell: Cell, kind: ColumnKind): string | number | null {
  if (cell === null || Number.isNaN(cell)) return null;
  if (kind === "text") return String(cell).trim() === "" ? null : String(cell);
  if (typeof cell === "number") return cell;
  const text = String(cell);
  if (kind === "flag" && /^\s*(true|yes|t|y)\s*$/i.test(text)) return 1;
  if (kind === "flag" && /^\s*(false|no|f|n)\s*$/i.test(text)) return 0;
  return isBlankNumber(text) ? null : parseNumber(text);
}

function describe(cell: Cell, value: string | number | null, kind: ColumnKind, issue?: string): string {
  if (value === null) return "the cell is blank. Fill it in, or remove the row.";
  if (kind === "flag") return `${quoted(cell)} is neither 0 nor 1. Write 0, 1, true or false.`;
  if (!Number.isNaN(value)) return `${quoted(cell)} is not allowed (${issue}). Correct it.`;
  if (/^[\d\s.,+-]+$/.test(String(cell)) && String(cell).includes(",")) {
    return `the comma in ${quoted(cell)} could mark decimals or thousands. Write numbers with a decimal point only.`;
  }
  return `${quoted(cell)} is not a number. Write a number, or leave the cell blank.`;
}

export function keepRows<Table extends CheckedTable>(table: Table, rows: Int32Array): Table {
  return {...table, ...takeRows(table, rows), locate: (row: number) => table.locate(rows[row])};
}

export function describeKey(table: Frame, key: readonly string[], row: number): string {
  const cells = key.map((name) => [name, cellAt(table.columns[name], row)] as const);
  return cells.flatMap(([name, cell]) => (cell === null ? [] : `${name} ${quoted(cell)}`)).join(", ");
}

/** Sorts by the key, and refuses a key that occurs twice. */
export function sortByKey<Table extends CheckedTable>(table: Table, key: readonly string[], remedy: string): Table {
  const {order, starts} = keyRuns(table, key);
  const repeated = starts.findIndex((start, run) => starts[run + 1] - start > 1);
  if (repeated < 0) return keepRows(table, order);
  const [first, second] = order.subarray(starts[repeated]);
  const others = order.length - starts.length;
  throw new InputError(
    `${table.locate(second)} repeats the key of ${table.locate(first)}: ${describeKey(table, key, first)}` +
      `${others > 0 ? ` (${others} more rows repeat a key)` : ""}. ${remedy}`,
  );
}

/** Refuses a table in which two rows with the same `owner` disagree on `attribute`, as an item in two groups does. */
export function requireConstant(table: CheckedTable, owner: string, attribute: string): void {
  const clash = firstClash([table.columns[owner]], ranksOf(table.columns[attribute]).codes);
  if (!clash) return;
  const [first, row] = clash;
  const [here, there] = [row, first].map((at) => quoted(cellAt(table.columns[attribute], at) ?? ""));
  throw new InputError(
    `${table.locate(row)}, column "${attribute}": ${owner} ${quoted(cellAt(table.columns[owner], row))} has ${here} here but ${there} at ` +
      `${table.locate(first)}. Give each ${owner} one ${attribute}.`,
  );
}

/** Two rows that agree on the key and differ in `codes`. */
export function firstClash(key: readonly Column[], codes: Int32Array): [number, number] | undefined {
  const classes = classesOf(key);
  const first = firstRows(classes);
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] !== codes[first[classes.codes[row]]]) return [first[classes.codes[row]], row];
  }
  return undefined;
}
