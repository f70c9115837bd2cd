import type {Estimate} from "../../../study/estimate.js";
import {type Column, type Frame, toLabels} from "../../../tables/frame.js";

/** What cells pass each other: one object per row. A query's result also lists its columns, even with no rows. */
export type Rows = Record<string, unknown>[] & {columns?: string[]};

function isPlain(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

export function isRows(value: unknown): value is Rows {
  return Array.isArray(value) && (value.length > 0 ? value.every(isPlain) : "columns" in value);
}

const FIELDS = ["value", "lo", "hi", "n", "p", "q", "reason", "note"] as const;

/** Estimates as flat rows, with a column for each key. A key that has the name of a field gets the prefix `by_`. */
export function tidy(estimates: readonly Estimate[]): Rows {
  const keys = [...new Set(estimates.flatMap(({by}) => Object.keys(by)))];
  const names = keys.map((key) => (["measure", ...FIELDS].includes(key) ? `by_${key}` : key));
  const columns = ["measure", ...names, ...FIELDS];
  const rows = estimates.map((one) => {
    const cells = [one.measure, ...keys.map((key) => one.by[key]), ...FIELDS.map((field) => one[field])];
    return Object.fromEntries(columns.map((column, index) => [column, cells[index] ?? null]));
  });
  return withColumns(rows, columns);
}

export function withColumns(rows: Rows, columns: string[]): Rows {
  return Object.defineProperty(rows, "columns", {value: columns, writable: true});
}

/** Turns estimates and Arquero tables into rows, and leaves all else as it is. */
export function rowsOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 && value.every(isEstimate) ? tidy(value) : value;
  const table = value as {objects?(): Rows; columnNames?(): string[]} | null | undefined;
  const isArquero = typeof table?.objects === "function" && typeof table.columnNames === "function";
  return isArquero ? withColumns(table.objects?.() as Rows, table.columnNames?.() as string[]) : value;
}

const isEstimate = (row: unknown): row is Estimate =>
  isPlain(row) && typeof row.measure === "string" && isPlain(row.by);

export function columnsOf(rows: Rows): string[] {
  const names = new Set(rows.columns);
  for (const row of rows) for (const name in row) names.add(name);
  return [...names];
}

const isNumeric = (value: unknown): boolean =>
  typeof value === "number" || typeof value === "boolean" || typeof value === "bigint";

export function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  if (value instanceof Date) return value.toISOString();
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** Numbers where every cell that is not blank is one, and otherwise text. */
export function columnOf(rows: Rows, name: string): Column {
  const cells = rows.map((row) => row[name] ?? null);
  if (cells.some((cell) => cell !== null && !isNumeric(cell)))
    return toLabels(cells.map((cell) => (cell === null ? null : textOf(cell))));
  const numbers = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) numbers[row] = cells[row] === null ? Number.NaN : Number(cells[row]);
  return numbers;
}

/** A column that is all blank becomes text, which DuckDB compares with anything. */
export function toFrame(rows: Rows): Frame {
  const columns = columnsOf(rows).map((name) => {
    const isBlank = rows.every((row) => row[name] === null || row[name] === undefined);
    return [name, isBlank && !NUMBER_FIELDS.includes(name) ? toLabels(rows.map(() => null)) : columnOf(rows, name)];
  });
  return {rowCount: rows.length, columns: Object.fromEntries(columns)};
}

const NUMBER_FIELDS: readonly string[] = ["value", "lo", "hi", "n", "p", "q"];
