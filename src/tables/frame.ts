import {byValue, crossAll, type Factor, type Ranks} from "../stats/factor.js";
import {gather, gatherCodes} from "../stats/vectors.js";

/** A text column: each distinct value once, sorted by UTF-8 bytes, and one code per row (-1 where blank). */
export interface Labels {
  levels: string[];
  codes: Int32Array;
}

/** Numbers are NaN where blank; true and false are 1 and 0. */
export type Column = Labels | Float64Array;

export type Row = Record<string, string | number | null>;

type ColumnOf<Value> = NonNullable<Value> extends string ? Labels : Float64Array;

/** A table as typed arrays: what the statistics read, and what is cheap to send to a worker. */
export interface Frame {
  rowCount: number;
  columns: Record<string, Column>;
}

/** A frame whose columns are known from the type of its rows. */
export type FrameOf<Shape> = {rowCount: number; columns: {[Name in keyof Shape]-?: ColumnOf<Shape[Name]>}};

export function isLabels(column: Column): column is Labels {
  return "codes" in column;
}

/** Orders by code point, which is UTF-8's order. JavaScript's own `<` puts emoji before some CJK forms. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    if (a.charCodeAt(i) !== b.charCodeAt(i)) return (a.codePointAt(i) as number) - (b.codePointAt(i) as number);
  }
  return a.length - b.length;
}

/** Makes labels from codes into `values`, which may repeat, be blank or be in any order, but must all be used. */
export function labelsOfUsed(values: readonly (string | null)[], codes: Int32Array): Labels {
  const order = [...values.keys()].filter((code) => values[code] !== null);
  order.sort((a, b) => compareText(values[a] as string, values[b] as string));
  const levels: string[] = [];
  const recode = new Int32Array(values.length + 1).fill(-1);
  for (const code of order) {
    if (values[code] !== levels[levels.length - 1]) levels.push(values[code] as string);
    recode[code + 1] = levels.length - 1;
  }
  const sorted = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) sorted[row] = recode[codes[row] + 1];
  return {levels, codes: sorted};
}

/** The same, where some of the values may be unused. */
export function sortedLabels(values: readonly (string | null)[], codes: Int32Array): Labels {
  const used = new Uint8Array(values.length + 1);
  for (let row = 0; row < codes.length; row++) used[codes[row] + 1] = 1;
  return labelsOfUsed(
    values.map((value, code) => (used[code + 1] ? value : null)),
    codes,
  );
}

/** Each distinct value in order of first appearance, and every row's place in that list. */
export function distinct<Value>(values: ArrayLike<Value>): {values: Value[]; codes: Int32Array} {
  const seen = new Map<Value, number>();
  const codes = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) {
    let code = row > 0 && values[row] === values[row - 1] ? codes[row - 1] : seen.get(values[row]);
    if (code === undefined) {
      code = seen.size;
      seen.set(values[row], code);
    }
    codes[row] = code;
  }
  return {values: [...seen.keys()], codes};
}

/** A column's values as classes in their order, with blanks first. A class may be empty. */
export function ranksOf(column: Column): Ranks {
  return isLabels(column) ? {codes: column.codes, count: column.levels.length + 1, shift: 1} : byValue(column);
}

/** Rows in classes by their values in some columns, a blank being a value like any other. */
export function classesOf(columns: readonly Column[], rowCount = ranksOf(columns[0]).codes.length): Factor {
  return crossAll(columns.map(ranksOf), rowCount);
}

const BATCH_ROWS = 100_000;
const BATCH_CHARACTERS = 32 * 2 ** 20;

/** In a column's distinct texts. */
export function charactersIn(column: Column): number {
  return isLabels(column) ? column.levels.reduce((total, text) => total + text.length, 0) : 0;
}

/** How many rows to unpack at once, which is fewer where they have long texts. */
export function rowsPerBatch({rowCount, columns}: Frame): number {
  const characters = Object.values(columns).reduce((total, column) => total + charactersIn(column), 0);
  return Math.min(BATCH_ROWS, Math.ceil((rowCount * BATCH_CHARACTERS) / Math.max(1, characters)));
}

export function toLabels(values: ArrayLike<string | null>): Labels {
  const found = distinct(values);
  return labelsOfUsed(found.values, found.codes);
}

export function textAt({levels, codes}: Labels, row: number): string | null {
  return levels[codes[row]] ?? null;
}

export function cellAt(column: Column, row: number): string | number | null {
  if (isLabels(column)) return textAt(column, row);
  return Number.isNaN(column[row]) ? null : column[row];
}

export function toRows({rowCount, columns}: Frame): Row[] {
  const named = Object.entries(columns);
  // Copies of one blank row share a shape, which makes them several times quicker to build.
  const blank: Row = Object.fromEntries(named.map(([name]) => [name, null]));
  const rows = Array.from({length: rowCount}, () => ({...blank}));
  for (const [name, column] of named) for (let row = 0; row < rowCount; row++) rows[row][name] = cellAt(column, row);
  return rows;
}

/** Overwrites the codes. */
function withoutUnused(levels: readonly string[], codes: Int32Array): Labels {
  const rank = new Int32Array(levels.length);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) rank[codes[row]] = 1;
  const used = levels.filter((_, code) => rank[code] === 1);
  if (used.length === levels.length) return {levels: used, codes};
  for (let code = 0, next = 0; code < levels.length; code++) if (rank[code] === 1) rank[code] = next++;
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) codes[row] = rank[codes[row]];
  return {levels: used, codes};
}

/** The given rows, in the given order. Levels that no longer occur are dropped. */
export function takeRows<Table extends Frame>(frame: Table, rows: Int32Array): Pick<Table, "rowCount" | "columns"> {
  const columns = Object.entries(frame.columns).map(([name, column]) => [name, take(column, rows)]);
  return {rowCount: rows.length, columns: Object.fromEntries(columns)};
}

export function takeColumns({rowCount, columns}: Frame, names: readonly string[]): Frame {
  return {rowCount, columns: Object.fromEntries(names.map((name) => [name, columns[name]]))};
}

/** What to transfer, so that a frame moves to another thread without being copied. */
export function buffersOf({columns}: Frame): ArrayBuffer[] {
  return Object.values(columns).map((column) => (isLabels(column) ? column.codes : column).buffer as ArrayBuffer);
}

/** As `takeRows`, but copies a column only when it is first read. */
export function takeRowsLazily(frame: Frame, rows: Int32Array): Frame {
  const columns = {};
  for (const name of Object.keys(frame.columns)) {
    let taken: Column | undefined;
    Object.defineProperty(columns, name, {enumerable: true, get: () => (taken ??= take(frame.columns[name], rows))});
  }
  return {rowCount: rows.length, columns};
}

function take(column: Column, rows: Int32Array): Column {
  return isLabels(column) ? withoutUnused(column.levels, gatherCodes(column.codes, rows)) : gather(column, rows);
}
