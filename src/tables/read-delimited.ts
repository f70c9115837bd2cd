import {dsvFormat} from "d3-dsv";
import {InputError, quoted} from "./input-error.js";
import type {Cell, RawTable} from "./raw-table.js";

const SEPARATORS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 200;

const filled = (row: readonly string[]): number => row.filter((cell) => cell.trim() !== "").length;
const isEmpty = (row: readonly string[]): boolean => row.every((cell) => cell.trim() === "");

/** CSV and its kin, with every cell kept as text: a type guessed from the first rows can round the later ones. */
export function readDelimited(source: string, text: string): RawTable {
  const {separator, headerRow} = findLayout(text);
  requireClosedQuotes(source, text, separator);
  let header: string[] | undefined;
  let cells: Cell[][] = [];
  const rowNumbers: number[] = [];
  dsvFormat(separator).parseRows(text, (row, index) => {
    if (index < headerRow || isEmpty(row)) return null;
    if (!header) {
      header = row.map((name) => name.trim());
      cells = header.map(() => []);
    } else {
      if (row.length !== header.length) requireWidth(`${source}, row ${index + 1}`, row, header);
      for (let column = 0; column < header.length; column++) cells[column].push(row[column] || null);
      rowNumbers.push(index + 1);
    }
    return null;
  });
  if (!header) throw new InputError(`${source} is empty. It needs a header row and at least one row of data.`);
  const columns = new Map<string, Cell[]>();
  header.forEach((name, column) => {
    if (name === "" && cells[column].every((cell) => cell === null)) return;
    if (columns.has(name)) throw new InputError(`${source} has two columns named ${quoted(name)}. Rename one.`);
    columns.set(name || `column${column + 1}`, cells[column]);
  });
  return {source, rowCount: rowNumbers.length, columns, locate: (row) => `${source}, row ${rowNumbers[row]}`};
}

/** Cells may be missing or extra at the end of a row only where the header has no name and the row no value. */
function requireWidth(place: string, row: readonly string[], header: readonly string[]): void {
  if (isEmpty(row.slice(header.length)) && isEmpty(header.slice(row.length))) return;
  throw new InputError(
    `${place} has ${row.length} ${row.length === 1 ? "cell" : "cells"} but the header has ${header.length}. ` +
      "Give the row one cell per column, put quotes around text that holds the separator, or remove the row.",
  );
}

/** The separator is the one that gives most rows the header's width; the header is the first row that fills it. */
function findLayout(text: string): {separator: string; headerRow: number} {
  const layouts = SEPARATORS.map((separator) => {
    const rows = dsvFormat(separator)
      .parseRows(text.slice(0, 1 << 20))
      .slice(0, SAMPLE_ROWS);
    const widths = rows.filter((row) => row.length > 1 && !isEmpty(row)).map((row) => row.length);
    const tally = (width: number): number => widths.filter((other) => other === width).length;
    const width = widths.reduce((best, next) => (tally(next) > tally(best) ? next : best), widths[0] ?? 1);
    // A title fills a cell or two, even where a spreadsheet pads it to the table's width.
    const fullest = Math.max(0, ...rows.filter((row) => row.length === width).map(filled));
    const headerRow = rows.findIndex((row) => filled(row) > fullest / 2 && row.length >= width - 1);
    return {separator, headerRow: Math.max(headerRow, 0), agreeing: tally(width), width};
  });
  return layouts.reduce((best, next) => (next.agreeing > best.agreeing ? next : best));
}

/** The parser would read the rest of the file into the cell, or split it at a stray quote, and say nothing. */
function requireClosedQuotes(source: string, text: string, separator: string): void {
  const isEdge = (at: number): boolean => at < 0 || at >= text.length || `${separator}\r\n`.includes(text[at]);
  for (let open = text.indexOf('"'); open >= 0; ) {
    let close = open;
    if (isEdge(open - 1)) {
      close = text.indexOf('"', open + 1);
      while (close >= 0 && text[close + 1] === '"') close = text.indexOf('"', close + 2);
      if (close < 0 || !isEdge(close + 1)) {
        const line = text.slice(0, open).split(/\r\n|\r|\n/).length;
        throw new InputError(
          `${source}, line ${line}: a cell opens with a quote but does not end with one. ` +
            'Close the quote, and write a quote inside a cell as "".',
        );
      }
    }
    open = text.indexOf('"', close + 1);
  }
}
