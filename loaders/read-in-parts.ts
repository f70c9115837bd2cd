import {isUtf8} from "node:buffer";
import {readFileSync} from "node:fs";
import {open, stat} from "node:fs/promises";
import {availableParallelism} from "node:os";
import {once} from "../src/study/once.js";
import {type Cell, type Coded, cellsOf, distinctCells} from "../src/tables/cells.js";
import {SAMPLE_ROWS} from "../src/tables/grid.js";
import {MAX_CELLS, requireTableSize} from "../src/tables/limits.js";
import {NEWLINE, openingOf} from "../src/tables/openings.js";
import {type ByteRange, type RawTable, type SourceFile, START_BYTES, stack} from "../src/tables/raw-table.js";
import {hasOpenQuote, readDelimited} from "../src/tables/read-delimited.js";
import {decodeText} from "../src/tables/text.js";

/** A large CSV file, parsed on several threads. Each reads the file's first rows too, and so finds the same layout. */

/** Fewer cells than this are parsed before a thread would have started. */
const CELLS_PER_PART = 2_000_000;
const MOST_PARTS = 8;

export interface Part {
  rowCount: number;
  columns: Map<string, Coded<Cell>>;
}

/** Calls `readPart` on a thread of its own. */
export type ReadElsewhere = (...request: Parameters<typeof readPart>) => Promise<Part>;

/** The bytes of these ranges of a file, end to end. */
export async function readRanges(path: string, ranges: readonly ByteRange[]): Promise<Buffer> {
  const bytes = Buffer.allocUnsafeSlow(ranges.reduce((total, [from, to]) => total + to - from, 0));
  const file = await open(path);
  let length = 0;
  try {
    for (const [from, to] of ranges) length += (await file.read(bytes, length, to - from, from)).bytesRead;
  } finally {
    await file.close();
  }
  return bytes.subarray(0, length);
}

export async function readPart(name: string, path: string, ranges: readonly ByteRange[]): Promise<Part> {
  const bytes = await readRanges(path, ranges);
  if (!isUtf8(bytes)) throw new Error("Only the whole file shows its encoding.");
  const text = decodeText(bytes);
  if (hasOpenQuote(text)) throw new Error("The part may end within a cell.");
  const {rowCount, columns} = readDelimited(name, text);
  return {rowCount, columns: new Map([...columns].map(([header, cells]) => [header, distinctCells(cells)]))};
}

/** The same file, with a `read` if it has enough cells to share out. `parts` is for tests. */
export function readInParts(file: SourceFile, path: string, elsewhere: ReadElsewhere, parts?: number): SourceFile {
  const {name, size = 0} = file;
  const {
    start,
    startBytes = 0,
    likelyRows = 0,
  } = (file.load && openingOf(name, file.bytes.subarray(0, START_BYTES), size)) ?? {};
  const cells = likelyRows * (start?.columns.size ?? 0);
  const count = parts ?? Math.min(MOST_PARTS, availableParallelism(), Math.floor(cells / CELLS_PER_PART));
  if (!start || start.rowCount < SAMPLE_ROWS || count < 2 || cells > MAX_CELLS) return file;
  const whole = (): RawTable => readDelimited(name, decodeText(readFileSync(path)));
  const afterLastLine = async (end: number): Promise<number> => {
    const last = (await readRanges(path, [[end - START_BYTES, end]])).lastIndexOf(NEWLINE);
    if (last < 0) throw new Error("The line is too long to find its start.");
    return end - START_BYTES + last + 1;
  };
  const read = async (): Promise<RawTable> => {
    const isUnchanged =
      (await stat(path)).size === size && (await readRanges(path, [[0, START_BYTES]])).equals(file.bytes);
    if (!isUnchanged) return whole();
    const marks = Array.from({length: count}, (_, at) => START_BYTES + Math.floor((at * (size - START_BYTES)) / count));
    const cuts = [startBytes, ...(await Promise.all(marks.slice(1).map(afterLastLine))), size];
    const found = await Promise.all(
      marks.map((_, at) =>
        elsewhere(name, path, [
          [0, cuts[0]],
          [cuts[at], cuts[at + 1]],
        ]),
      ),
    );
    const {rowCount, columns} = stack(
      name,
      found.map((part, at) => tableOf(start, part, at === 0 ? 0 : start.rowCount)),
    );
    requireTableSize(name, rowCount, columns.size);
    // Only a message asks where a row was, so that is found out only then.
    const locator = once(() => whole().locate);
    return {...start, rowCount, columns, locate: (row) => locator()(row)};
  };
  // Where a part fails, as after a cut within quotes, the whole file gives its table or the true fault.
  return {...file, read: () => read().catch(whole)};
}

function tableOf(start: RawTable, {rowCount, columns}: Part, skipped: number): RawTable {
  const own = [...columns].map(
    ([header, {values, codes}]) =>
      [header, cellsOf(rowCount - skipped, () => ({values, codes: codes.subarray(skipped)}))] as const,
  );
  return {...start, rowCount: rowCount - skipped, columns: new Map(own)};
}
