import {SAMPLE_ROWS} from "./grid.js";
import {isInputError} from "./input-error.js";
import {bytesOf, type RawTable, type SourceFile, START_BYTES} from "./raw-table.js";
import {readDelimited, survey} from "./read-delimited.js";
import {decodeText} from "./text.js";

export const NEWLINE = 10;

/** What the start of a CSV file tells of the whole. */
export interface Glance {
  start: RawTable;
  likelyRows: number;
  /** At least this many rows are in the file. Counting them takes a tenth of the time that parsing does. */
  count(): Promise<number>;
}

/** Undefined for another kind of file, and for one whose start is no table alone, as when it ends within quotes. */
export function glanceAt(file: SourceFile): Glance | undefined {
  const {name, bytes, size = bytes.length} = file;
  if (!/\.[ct]sv$/i.test(name)) return undefined;
  const wholeLines = bytes.subarray(0, bytes.lastIndexOf(NEWLINE, START_BYTES - 1));
  try {
    const start = readDelimited(name, decodeText(wholeLines));
    return {
      start,
      likelyRows: start.rowCount * Math.max(1, size / START_BYTES),
      count: async () => Math.max(0, survey(name, decodeText(await bytesOf(file))).expectedRows - SAMPLE_ROWS),
    };
  } catch (error) {
    if (isInputError(error)) return undefined;
    throw error;
  }
}
