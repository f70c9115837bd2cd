import {endingOf, isCsv} from "./file-names.js";
import {isInputError} from "./input-error.js";
import {bytesOf, PIECE_BYTES, type RawTable, type SourceFile, START_BYTES} from "./raw-table.js";
import {readDelimited, rowCounter} from "./read-delimited.js";
import {readJsonLines} from "./read-json.js";
import {decodeText} from "./text.js";

export const NEWLINE = 10;
const [QUOTE, BRACE] = [34, 123];

/** What the start of a file of CSV or JSON Lines tells of the whole. */
export interface Glance {
  start: RawTable;
  /** How many of the file's bytes `start` was read from. */
  startBytes: number;
  likelyRows: number;
  /** The file has at least this many rows. Counting takes a tenth of the time that parsing does, and stops once there are `enough`. */
  count(enough: number): Promise<number>;
}

interface Format {
  /** Where the last whole row ends, in bytes that begin with a row. */
  endOfRows(bytes: Uint8Array): number;
  read(name: string, text: string): RawTable;
  counter(name: string, start: string): (rows: Uint8Array) => number;
}

const CSV: Format = {
  endOfRows(bytes) {
    let isOpen = false;
    for (let at = bytes.indexOf(QUOTE); at >= 0; at = bytes.indexOf(QUOTE, at + 1)) isOpen = !isOpen;
    let end = bytes.length;
    for (; end > 0 && (isOpen || bytes[end - 1] !== NEWLINE); end--) if (bytes[end - 1] === QUOTE) isOpen = !isOpen;
    return end;
  },
  read: readDelimited,
  counter(name, start) {
    const countIn = rowCounter(name, start);
    return (rows) => countIn(decodeText(rows));
  },
};

const JSON_LINES: Format = {
  endOfRows: (bytes) => bytes.lastIndexOf(NEWLINE) + 1,
  read: readJsonLines,
  counter: () => (rows) => {
    let count = 0;
    for (let at = 0; at < rows.length; at = rows.indexOf(NEWLINE, at) + 1) count += Number(rows[at] === BRACE);
    return count;
  },
};

function unlessFaulty<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isInputError(error)) return undefined;
    throw error;
  }
}

/** Undefined for another kind of file, for UTF-16, for a log, whose lines are not its rows, and where the start is no table alone. */
export function glanceAt(file: SourceFile): Glance | undefined {
  const {name, bytes, size = bytes.length} = file;
  const format = isCsv(name) ? CSV : ["jsonl", "ndjson"].includes(endingOf(name)) ? JSON_LINES : undefined;
  if (!format) return undefined;
  const wholeRows = (some: Uint8Array): Uint8Array => some.subarray(0, format.endOfRows(some));
  const head = wholeRows(bytes.subarray(0, START_BYTES));
  const text = decodeText(head);
  const start = head.includes(0) ? undefined : unlessFaulty(() => format.read(name, text));
  if (!start?.rowCount || start.log) return undefined;
  const count = async (enough: number): Promise<number> => {
    const countIn = format.counter(name, text);
    let rows = start.rowCount;
    for (let from = head.length; rows < enough; ) {
      const piece = wholeRows(await bytesOf(file, [from, from + PIECE_BYTES]));
      // A stray quote may put the cut within a cell, which the count then refuses.
      const found = piece.length === 0 ? undefined : unlessFaulty(() => countIn(piece));
      if (found === undefined) break;
      rows += found;
      from += piece.length;
    }
    return rows;
  };
  return {start, startBytes: head.length, likelyRows: start.rowCount * Math.max(1, size / head.length), count};
}
