import {isCsv} from "./file-names.js";
import {isInputError} from "./input-error.js";
import {bytesOf, type RawTable, type SourceFile, START_BYTES} from "./raw-table.js";
import {hasOpenQuote, readDelimited, rowCounter} from "./read-delimited.js";
import {decodeText} from "./text.js";

export const NEWLINE = 10;

/** What the start of a CSV file tells of the whole. */
export interface Glance {
  start: RawTable;
  likelyRows: number;
  /** The file has at least this many rows. Counting takes a tenth of the time that parsing does, and stops once there are `enough`. */
  count(enough: number): Promise<number>;
}

const PIECE_BYTES = 2 ** 21;

const wholeLines = (bytes: Uint8Array): Uint8Array => bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1);

function unlessFaulty<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isInputError(error)) return undefined;
    throw error;
  }
}

/** Undefined for another kind of file, for UTF-16, and where the start is no table alone, as when it ends within quotes. */
export function glanceAt(file: SourceFile): Glance | undefined {
  const {name, bytes, size = bytes.length} = file;
  const head = wholeLines(bytes.subarray(0, START_BYTES));
  if (!isCsv(name) || head.includes(0)) return undefined;
  const text = decodeText(head);
  const start = hasOpenQuote(text) ? undefined : unlessFaulty(() => readDelimited(name, text));
  if (!start) return undefined;
  const count = async (enough: number): Promise<number> => {
    const countIn = rowCounter(name, text);
    let rows = start.rowCount;
    for (let from = head.length; rows < enough; ) {
      const piece = wholeLines(await bytesOf(file, [from, from + PIECE_BYTES]));
      const lines = decodeText(piece);
      // Past a cut within quotes, lines could not be told from rows.
      const found = lines === "" || hasOpenQuote(lines) ? undefined : unlessFaulty(() => countIn(lines));
      if (found === undefined) break;
      rows += found;
      from += piece.length;
    }
    return rows;
  };
  return {start, likelyRows: start.rowCount * Math.max(1, size / START_BYTES), count};
}
