import {dsvFormat} from "d3-dsv";
import {findHeaderRow, fromGrid, isEmptyRow, SAMPLE_ROWS} from "./grid.js";
import {InputError, quoted} from "./input-error.js";
import {requireTableSize} from "./limits.js";
import {parseNumber} from "./numbers.js";
import type {RawTable} from "./raw-table.js";

const SEPARATORS = ["\t", ";", ",", "|"];
const SAMPLE_CHARACTERS = 1 << 20;
const [SPACE, QUOTE] = [32, 34];

/** CSV and its kin, with every cell kept as text: a type guessed from the first rows can round the later ones. */
export function readDelimited(source: string, content: string): RawTable {
  const {text, separator, headerRow, expectedRows} = survey(source, content);
  // In a comma-separated file, one cell too many may be a decimal comma. R puts quotes around its row names.
  const mayHaveRowNames = separator !== "," || /^[^\r\n]*[\r\n]+"\d+",/.test(text);
  return fromGrid(source, {headerRow, mayHaveRowNames, expectedRows}, (visit) =>
    dsvFormat(separator).parseRows(text, (row, index) => void visit(row, index)),
  );
}

/** What is known of a file before it is parsed. Titles and the header may be among `expectedRows`. */
function survey(source: string, content: string): Layout & {text: string; expectedRows: number} {
  if (content.slice(0, 1000).includes("\0")) {
    throw new InputError(`${source} is not text, or is UTF-16 with no byte order mark. Save it as CSV in UTF-8.`);
  }
  // Excel's hint becomes an empty row, so that row numbers stay true.
  const hinted = /^"?sep=(.)"?(?=[\r\n])/.exec(content);
  const body = content.slice(hinted?.[0].length);
  const layout = findLayout(body, hinted ? [hinted[1]] : SEPARATORS);
  requireHeaderOfNames(source, layout);
  const text = withoutPadding(body, layout.separator);
  const expectedRows = countRows(source, text, layout.separator);
  requireTableSize(source, expectedRows - SAMPLE_ROWS, layout.rows[layout.headerRow]?.length ?? 1);
  return {...layout, text, expectedRows};
}

/** Whether a piece of a file may end within a quoted cell, given that it starts outside any. */
export function hasOpenQuote(piece: string): boolean {
  let isOpen = false;
  for (let at = piece.indexOf('"'); at >= 0; at = piece.indexOf('"', at + 1)) isOpen = !isOpen;
  return isOpen;
}

/** For a file that has this start: counts the rows in a piece of it, which must begin and end outside quotes. */
export function rowCounter(source: string, start: string): (piece: string) => number {
  const {separator} = survey(source, start);
  return (piece) => {
    const text = withoutPadding(piece, separator);
    // A row is counted at the line break before it, which the first lacks. The last line break has no row after it.
    return Number(startsWithValue(text, 0, separator)) + countRows(source, text, separator) - 1;
  };
}

interface Layout {
  separator: string;
  /** The first ones. */
  rows: string[][];
  headerRow: number;
}

/** The separator is the one that gives most rows the same width. */
function findLayout(text: string, separators: readonly string[]): Layout {
  // The parser ends a quoted cell at any character, so a file with many would seem to fit every separator.
  const sample = text
    .slice(0, SAMPLE_CHARACTERS)
    .replace(/(?<=^|[\t;,|\r\n]) *"[^"]*(?:""[^"]*)*"/g, (cell) => cell.replace(/["\t;,|\r\n]/g, ""))
    .split(/\r\n?|\n/, SAMPLE_ROWS)
    .join("\n");
  const layouts = separators.map((separator) => {
    const rows = dsvFormat(separator).parseRows(sample);
    const widths = rows.filter((row) => row.length > 1 && !isEmptyRow(row)).map((row) => row.length);
    const tally = (width: number): number => widths.filter((other) => other === width).length;
    const width = widths.reduce((best, next) => (tally(next) > tally(best) ? next : best), widths[0] ?? 1);
    return {separator, rows, headerRow: findHeaderRow(rows, width), agreeing: tally(width)};
  });
  return layouts.reduce((best, next) => (next.agreeing > best.agreeing ? next : best));
}

/** A header with another separator than its rows' passes for a title, and the first row of data for the header. */
function requireHeaderOfNames(source: string, {separator, rows, headerRow}: Layout): void {
  const above = rows.slice(0, headerRow).findLast((row) => !isEmptyRow(row));
  if (!above) return;
  const header = rows[headerRow];
  // Files that were joined end to end repeat their header.
  const data = rows
    .slice(headerRow + 1)
    .filter((row) => row.length === header.length && String(row) !== String(header));
  const isNumber = (text: string): boolean => !Number.isNaN(parseNumber(text));
  const overNumbers = header.filter((_, at) => data.length > 0 && data.every((row) => isNumber(row[at])));
  if (!overNumbers.every(isNumber)) return;
  const recurs = header.some((text, at) => text !== "" && !isNumber(text) && data.some((row) => row[at] === text));
  const isAsWide =
    above
      .join(" ")
      .trim()
      .split(/[\s;,|]+/).length === header.length;
  if (!recurs && !(isAsWide && overNumbers.length > 0)) return;
  throw new InputError(
    `${source}, row ${headerRow + 1} looks like data, and ${quoted(above.join(separator))} above it like the header. ` +
      `Put the rows' separator, ${quoted(separator)}, between the header's names, or add a header.`,
  );
}

/** Quotes are far rarer than spaces, so it is them that it looks for. */
function hasSpacedQuote(text: string): boolean {
  for (let at = text.indexOf('"'); at >= 0; at = text.indexOf('"', at + 1))
    if (text[at - 1] === " " || text[at + 1] === " ") return true;
  return false;
}

/** Removes the spaces around quoted cells, as in `a, "b, c"`, where the parser would not see the quotes. */
function withoutPadding(text: string, separator: string): string {
  if (!hasSpacedQuote(text)) return text;
  const edge = `[\\u${separator.charCodeAt(0).toString(16).padStart(4, "0")}\\r\\n]`;
  return text.replace(new RegExp(`(?<=^|${edge}) *("[^"]*(?:""[^"]*)*") *(?=${edge}|$)`, "g"), "$1");
}

function startsWithValue(text: string, row: number, separator: string): boolean {
  const first = text.charCodeAt(text.charCodeAt(row) === QUOTE ? row + 1 : row);
  return !(first <= SPACE || first === QUOTE || first === separator.charCodeAt(0));
}

/**
 * Counts the rows that plainly start with a value, and refuses a quote that is not closed. The parser would read the
 * rest of the file into that cell, or split it at a stray quote, and say nothing.
 */
function countRows(source: string, text: string, separator: string): number {
  let rows = 0;
  let lineEnd = text.indexOf("\n");
  const countUpTo = (end: number): void => {
    for (; lineEnd >= 0 && lineEnd < end; lineEnd = text.indexOf("\n", lineEnd + 1))
      if (startsWithValue(text, lineEnd + 1, separator)) rows++;
  };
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
      countUpTo(open);
      if (lineEnd >= 0 && lineEnd < close) lineEnd = text.indexOf("\n", close);
    }
    open = text.indexOf('"', close + 1);
  }
  countUpTo(text.length);
  return rows;
}
