import {sum} from "../stats/vectors.js";
import {endingOf, isBulkyLog, isDataFile} from "./file-names.js";
import {MAX_FILE_BYTES, MAX_TOTAL_BYTES} from "./limits.js";
import {type Opening, openingOf, unlessFaulty} from "./openings.js";
import {bytesOf, joinBytes, PIECE_BYTES, type RawTable, type SourceFile, START_BYTES} from "./raw-table.js";

/** Text of fewer bytes than this in all is parsed sooner than anyone would wait for a refusal. */
const QUICKLY_PARSED = 2 ** 25;

/** What a file tells of its size before it is parsed, or expanded as a whole. */
export interface Glance {
  /** It has the columns, and may have no rows. */
  start: RawTable;
  likelyRows: number;
  /** The file has at least this many rows. Counting stops once there are `enough`. */
  count(enough: number): Promise<number>;
}

/** A file as `unpack` would name it, to be read a piece at a time. */
export interface Streamed {
  name: string;
  size: number;
  pieces(): AsyncIterable<Uint8Array>;
}

/** Whether so many rows and columns come close enough to a limit to be worth counting. */
type IsNear = (rows: number, columns: number) => boolean;

/** For the files that allow it. Any fault is left for the file's reader to report. */
export async function glancesAt(files: readonly SourceFile[], isNear: IsNear): Promise<Glance[]> {
  const countable = files.filter(
    ({name, part}) => !isBulkyLog(name) && (part === undefined || endingOf(name) === "zip"),
  );
  const isParquet = ({name}: SourceFile): boolean => endingOf(name) === "parquet";
  const glances: (Glance | undefined)[] = [];
  for (const {name, bytes} of countable.filter(isParquet))
    glances.push(await (await import("./read-parquet.js")).glanceAtParquet(name, bytes));
  const texts = (await Promise.all(countable.filter((file) => !isParquet(file)).map(streamsOf))).flat();
  if (await areWorthCounting(texts, isNear)) for (const text of texts) glances.push(await glanceAtText(text));
  return glances.filter((glance) => glance !== undefined);
}

/** A glance at each of many small files would take as long as reading them, so the largest stands for all. */
async function areWorthCounting(texts: readonly Streamed[], isNear: IsNear): Promise<boolean> {
  const size = sum(texts.map(({size}) => size));
  if (size < QUICKLY_PARSED) return false;
  const largest = texts.reduce((best, next) => (next.size > best.size ? next : best));
  // Beyond the limits of size, `unpack` refuses without expanding anything.
  if (size > MAX_TOTAL_BYTES || largest.size > MAX_FILE_BYTES) return false;
  const glance = await glanceAtText(largest);
  return glance !== undefined && isNear((glance.likelyRows * size) / largest.size, glance.start.columns.size);
}

async function streamsOf(file: SourceFile): Promise<Streamed[]> {
  const {name, bytes, part, size = bytes.length} = file;
  const isWanted = (path: string): boolean => isDataFile(path) && path === (part ?? path);
  if (endingOf(name) === "gz") return [(await import("./archives.js")).streamOfGzip(name, bytes)];
  if (endingOf(name) === "zip") return (await import("./archives.js")).streamsOfZip(name, bytes, isWanted);
  async function* pieces(): AsyncIterable<Uint8Array> {
    yield bytes.subarray(0, START_BYTES);
    for (let from = START_BYTES; from < size; from += PIECE_BYTES) yield bytesOf(file, [from, from + PIECE_BYTES]);
  }
  return [{name, size, pieces}];
}

export async function glanceAtText(text: Streamed): Promise<Glance | undefined> {
  let head: Uint8Array = new Uint8Array();
  for await (const piece of text.pieces()) {
    head = joinBytes([head, piece.subarray(0, START_BYTES - head.length)]);
    if (head.length === START_BYTES) break;
  }
  const opening = openingOf(text.name, head, text.size);
  if (!opening) return undefined;
  const {start, likelyRows} = opening;
  return {start, likelyRows, count: (enough) => countRows(text, opening, enough)};
}

async function countRows(
  {size, pieces}: Streamed,
  {start, startBytes, rowsIn}: Opening,
  enough: number,
): Promise<number> {
  let [rows, passed] = [start.rowCount, 0];
  let uncounted: Uint8Array = new Uint8Array();
  for await (const piece of pieces()) {
    // What stays uncounted is a row that the piece cut, or else all that follows the table.
    if (rows >= enough || passed >= size || uncounted.length > PIECE_BYTES) break;
    uncounted = joinBytes([uncounted, piece.subarray(Math.max(0, startBytes - passed))]);
    passed += piece.length;
    // A stray quote may put the cut within a cell, which the count then refuses.
    const found = unlessFaulty(() => rowsIn(uncounted));
    if (!found) break;
    rows += found.count;
    uncounted = uncounted.subarray(found.end);
  }
  return rows;
}
