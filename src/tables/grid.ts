import {type Cell, type Cells, CodedCells} from "./cells.js";
import {InputError, quoted} from "./input-error.js";
import {requireTableSize} from "./limits.js";
import {parseNumber} from "./numbers.js";
import {isImportIdRow, isQuestionRow, surveyHeader} from "./qualtrics.js";
import type {RawTable} from "./raw-table.js";

/** From rows of cells, as in a CSV file or a sheet, to named columns. */

export type GridRow = readonly Cell[];

/** From this row of the table on, the file has so many more rows above it. */
interface Skip {
  from: number;
  skipped: number;
}

/** How many rows decide a file's layout. */
export const SAMPLE_ROWS = 200;

const textOf = (cell: Cell | undefined): string => String(cell ?? "").trim();
const isBlank = (cell: Cell): boolean => cell === null || (typeof cell === "string" && cell.trim() === "");
const filled = (row: GridRow): number => row.filter((cell) => !isBlank(cell)).length;

export const isEmptyRow = (row: GridRow): boolean => row.every(isBlank);

/** The first row that fills most of the table. A title fills a cell or two, even where it is padded to full width. */
export function findHeaderRow(rows: readonly GridRow[], width: number): number {
  const fullest = Math.max(0, ...rows.filter((row) => row.length === width).map(filled));
  const isWide = (row: GridRow): boolean => filled(row) > fullest / 2 && (width === 1 || row.length >= width - 1);
  const first = Math.max(0, rows.findIndex(isWide));
  // In a narrow table a line such as "Exported, 3 May" is wide too, but the row under it is fuller and all names.
  const isNames = (row: GridRow): boolean => row.every((cell) => Number.isNaN(parseNumber(textOf(cell))));
  if (filled(rows[first] ?? []) >= fullest || isBlank(rows[first][0])) return first;
  const next = rows.findIndex((row, index) => index > first && filled(row) === fullest);
  const isSetApart = rows.slice(first, next).some(isEmptyRow);
  const hasNumbers = !rows.slice(next + 1).every(isNames);
  return isSetApart && isNames(rows[next]) && hasNumbers ? next : first;
}

/** `forEachRow` visits every row of the file with its index, so that a large file is never held as rows. */
export function fromGrid(
  source: string,
  {
    headerRow,
    mayHaveRowNames = false,
    expectedRows,
  }: {headerRow: number; mayHaveRowNames?: boolean; expectedRows?: number},
  forEachRow: (visit: (row: GridRow, index: number) => void) => void,
): RawTable {
  let header: string[] | undefined;
  let questions: string[] | undefined;
  let cells: CodedCells[] = [];
  let rowCount = 0;
  const skips: Skip[] = [];
  const emptyColumn = (): CodedCells => new CodedCells(expectedRows);
  const place = (index: number): string => `${source}, row ${index + 1}`;

  /** Takes the rows that an export puts between its header and its data. */
  function isPreamble(row: GridRow, names: string[]): boolean {
    const texts = row.map(textOf);
    if (isImportIdRow(texts)) {
      questions ??= cells.map((column) => textOf(column.at(0)));
      [cells, rowCount] = [cells.map(emptyColumn), 0];
      return true;
    }
    if (questions || rowCount > 0 || !isQuestionRow(names, texts)) return false;
    questions = texts;
    return true;
  }

  forEachRow((row, index) => {
    if (index < headerRow || isEmptyRow(row)) return;
    if (!header) {
      header = row.map(textOf);
      cells = header.map(emptyColumn);
      return;
    }
    if (rowCount < 2 && isPreamble(row, header)) return;
    // Files that were joined end to end repeat their header.
    if (row[0] === header[0] && header.length > 1 && header.every((name, at) => name === textOf(row[at]))) return;
    // R's write.table gives its row names no header, not even an empty one.
    if (mayHaveRowNames && rowCount === 0 && startsWithRowName(row, header)) {
      header.unshift("");
      cells.push(emptyColumn());
    }
    if (row.length !== header.length) requireWidth(place(index), row, header);
    for (let column = 0; column < header.length; column++) {
      const cell = row[column];
      cells[column].push(cell === "" || cell === undefined ? null : cell);
    }
    if (index - rowCount !== skips[skips.length - 1]?.skipped) skips.push({from: rowCount, skipped: index - rowCount});
    requireTableSize(source, ++rowCount, header.length);
  });
  if (!header) throw new InputError(`${source} is empty. It needs a header row and at least one row of data.`);

  const names = questions ? surveyHeader(header, questions) : header;
  const columns = new Map<string, Cells>();
  names.forEach((name, column) => {
    if (name === "" && cells[column].distinct().values.every(isBlank)) return;
    if (columns.has(name)) throw new InputError(`${source} has two columns named ${quoted(name)}. Rename one.`);
    columns.set(name || `column${column + 1}`, cells[column]);
  });
  const table = {source, rowCount, columns, locate: locator(source, skips)};
  if (!questions) return table;
  return {...table, layout: "Qualtrics", notes: new Map(questions.map((text, column) => [names[column], text]))};
}

function startsWithRowName(row: GridRow, header: GridRow): boolean {
  return row.length === header.length + 1 && /^\d+$/.test(textOf(row[0])) && !isBlank(row[header.length]);
}

/** Apart from `fromGrid`, whose scope would keep every cell in memory. */
function locator(source: string, skips: readonly Skip[]): RawTable["locate"] {
  return (row) => `${source}, row ${row + (skips.findLast(({from}) => from <= row)?.skipped ?? 0) + 1}`;
}

/** Cells may be missing or extra at the end of a row only where the header has no name and the row no value. */
function requireWidth(place: string, row: GridRow, header: GridRow): void {
  if (isEmptyRow(row.slice(header.length)) && isEmptyRow(header.slice(row.length))) return;
  throw new InputError(
    `${place} has ${row.length} ${row.length === 1 ? "cell" : "cells"} but the header has ${header.length}. ` +
      "Give the row one cell per column, put quotes around text that holds the separator, or remove the row.",
  );
}
