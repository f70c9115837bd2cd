import {cellsAt} from "./cells.js";
import {type ColumnMap, findHeader} from "./check-table.js";
import {InputError, listed, quoted} from "./input-error.js";
import {requireTableSize} from "./limits.js";
import {isBlankNumber} from "./numbers.js";
import {isSideColumn} from "./qualtrics.js";
import {type Cell, headerKey, type RawTable} from "./raw-table.js";

export interface Rearrangement {
  /** A header with a star, such as `Q2_*`, stands for several. The star alone stands for the text that it matched. */
  columns?: ColumnMap;
  /** Columns that have one value in every row. */
  values?: Readonly<Record<string, string | number>>;
  /** Columns that each hold one level's values, such as a model's scores, with the two columns that they become. */
  wide?: {columns: readonly string[]; factor: string; outcome: string};
}

export const STAR = "*";
export const FILE_NAME = "filename";
export const ROW_NUMBER = "row number";
/** Tells apart the rows of several files, such as the people in two surveys that have no ids. */
export const FILE_AND_ROW = "filename and row number";

/**
 * A model's or a wave's name is often only in the file's. The way to files outside the project may pass through their
 * owner's name, so the folders that all of those share are left out.
 */
export function withFileNames(tables: readonly RawTable[]): RawTable[] {
  const isOutside = (path: string): boolean => /^(\.\.\/|\/|[a-z]:)/i.test(path);
  const [first = [], ...others] = tables.flatMap(({source}) => (isOutside(source) ? [source.split("/")] : []));
  const shared = first.findIndex(
    (step, depth) => depth === first.length - 1 || others.some((path) => path[depth] !== step),
  );
  return tables.map((table) => {
    if (findHeader(table, FILE_NAME) !== undefined) return table;
    const name = isOutside(table.source) ? table.source.split("/").slice(shared).join("/") : table.source;
    return {...table, columns: new Map(table.columns).set(FILE_NAME, new Array(table.rowCount).fill(name))};
  });
}

/** The headers that fit a pattern, by the text in place of its star. */
export function matchHeaders(headers: Iterable<string>, pattern: string): Map<string, string> {
  const star = pattern.indexOf(STAR);
  const [before, after] = [pattern.slice(0, star).toLowerCase(), pattern.slice(star + 1).toLowerCase()];
  const fits = (header: string): boolean =>
    header.length >= pattern.length &&
    header.toLowerCase().startsWith(before) &&
    header.toLowerCase().endsWith(after) &&
    (after !== "" || !isSideColumn(header));
  return new Map([...headers].filter(fits).map((header) => [header.slice(star, header.length - after.length), header]));
}

const isPattern = (table: RawTable, name: string): boolean =>
  name !== STAR && name.includes(STAR) && !table.columns.has(name);

export function hasHeader(table: RawTable, name: string): boolean {
  if (isPattern(table, name)) return matchHeaders(table.columns.keys(), name).size > 0;
  return findHeader(table, name) !== undefined;
}

export function mayLengthen({columns = {}, wide}: Rearrangement): boolean {
  return wide !== undefined || Object.values(columns).some((header) => header?.includes(STAR));
}

/** Gives a file every header that a mapping names. `unanswered` counts the blank rows that going long would make. */
export function rearrange(
  raw: RawTable,
  {columns: map = {}, values = {}, wide}: Rearrangement,
): {table: RawTable; unanswered: number} {
  const named = Object.values(map).filter((header) => header !== null);
  const columns = new Map((named.includes(FILE_NAME) ? withFileNames([raw])[0] : raw).columns);
  for (const header of [ROW_NUMBER, FILE_AND_ROW].filter((one) => named.includes(one) && !columns.has(one))) {
    const file = header === ROW_NUMBER ? "" : `${raw.source.replace(/^.*\//, "")} `;
    columns.set(
      header,
      Array.from({length: raw.rowCount}, (_, row) => `${file}${row + 1}`),
    );
  }
  const used = new Set(named.map(headerKey));
  for (const [name, value] of Object.entries(values)) {
    if (used.has(headerKey(name))) {
      throw new InputError(
        `${raw.source}: ${quoted(name)} is under \`values:\` and is also mapped. Rename the column.`,
      );
    }
    columns.delete(findHeader(raw, name) ?? name);
    columns.set(name, new Array<Cell>(raw.rowCount).fill(value));
  }
  const table = {...raw, columns};
  if (wide) {
    const headers = wide.columns.map((name) => [name, findHeader(table, name) ?? refuseAbsent(table, name)] as const);
    return lengthen(table, [wide.outcome], [new Map(headers)], wide.factor);
  }
  const patterns = [...new Set(named)].filter((name) => isPattern(table, name));
  const matched = patterns.map((pattern) => {
    const headers = matchHeaders(table.columns.keys(), pattern);
    return headers.size > 0 ? headers : refuseAbsent(table, pattern);
  });
  return patterns.length > 0 ? lengthen(table, patterns, matched, STAR) : {table, unanswered: 0};
}

function refuseAbsent({source, columns}: RawTable, name: string): never {
  throw new InputError(
    `${source} has no column like ${quoted(name)}. Its columns are: ${listed([...columns.keys()], 40)}.`,
  );
}

/** Each mapped column under its name in the study, and without those that the mapping ignores. */
export function withColumnNames(table: RawTable, map: ColumnMap = {}): RawTable {
  const columns = new Map(table.columns);
  for (const [name, header] of Object.entries(map)) {
    const cells = header === null ? undefined : table.columns.get(findHeader(table, header) ?? header);
    if (cells) columns.set(name, cells);
    else if (header === null) columns.delete(findHeader(table, name) ?? name);
  }
  return {...table, columns};
}

/** One row for each row of the file and each stem. `matched` has, for each new column in `patterns`, its headers by stem. */
function lengthen(
  wide: RawTable,
  patterns: readonly string[],
  matched: readonly Map<string, string>[],
  stemColumn: string,
): {table: RawTable; unanswered: number} {
  const {source, rowCount, locate} = wide;
  const stems = [...new Set(matched.flatMap((headers) => [...headers.keys()]))];
  const answers = matched.map((headers) =>
    stems.map((stem) => (headers.has(stem) ? wide.columns.get(headers.get(stem) as string) : undefined)),
  );
  const [rows, places]: number[][] = [[], []];
  for (let row = 0; row < rowCount; row++) {
    for (let place = 0; place < stems.length; place++) {
      if (answers.every((cells) => isBlankNumber(String(cells[place]?.at(row) ?? "")))) continue;
      rows.push(row);
      places.push(place);
    }
  }
  const spread = new Set(matched.flatMap((headers) => [...headers.values()]));
  const kept = [...wide.columns].filter(([header]) => !spread.has(header));
  requireTableSize(`${source}, made long,`, rows.length, kept.length + patterns.length + 1);
  const columns = new Map<string, Cell[]>([
    ...kept.map(([header, cells]) => [header, cellsAt(cells, rows)] as const),
    ...patterns.map((name, at) => [name, rows.map((row, i) => answers[at][places[i]]?.at(row) ?? null)] as const),
    [stemColumn, places.map((place) => stems[place])],
  ]);
  const locateLong = (row: number): string => `${locate(rows[row])} (${stemColumn} is ${quoted(stems[places[row]])})`;
  return {
    table: {source, rowCount: rows.length, columns, locate: locateLong},
    unanswered: rowCount * stems.length - rows.length,
  };
}
