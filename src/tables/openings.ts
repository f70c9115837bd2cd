import {endingOf, isCsv} from "./file-names.js";
import {isInputError} from "./input-error.js";
import type {RawTable} from "./raw-table.js";
import {readDelimited, rowCounter} from "./read-delimited.js";
import {isJsonLines, readJson, readJsonLines} from "./read-json.js";
import {decodeText} from "./text.js";

export const NEWLINE = 10;
const [QUOTE, COMMA, BACKSLASH] = [34, 44, 92];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];

/** At least `count` whole rows, which take the bytes up to `end`. */
interface Rows {
  count: number;
  end: number;
}

/** The first rows of a file of text, and a way to count the others that takes a tenth of the time of parsing them. */
export interface Opening {
  start: RawTable;
  /** How many of the file's bytes `start` was read from. */
  startBytes: number;
  /** For bytes that begin with a row. */
  rowsIn(bytes: Uint8Array): Rows;
}

function endOfCsvRows(bytes: Uint8Array): number {
  let isOpen = false;
  for (let at = bytes.indexOf(QUOTE); at >= 0; at = bytes.indexOf(QUOTE, at + 1)) isOpen = !isOpen;
  let end = bytes.length;
  for (; end > 0 && (isOpen || bytes[end - 1] !== NEWLINE); end--) if (bytes[end - 1] === QUOTE) isOpen = !isOpen;
  return end;
}

function openCsv(name: string, head: Uint8Array): Opening {
  const startBytes = endOfCsvRows(head);
  const text = decodeText(head.subarray(0, startBytes));
  let countIn: (piece: string) => number;
  const rowsIn = (bytes: Uint8Array): Rows => {
    countIn ??= rowCounter(name, text);
    const end = endOfCsvRows(bytes);
    return {count: countIn(decodeText(bytes.subarray(0, end))), end};
  };
  return {start: readDelimited(name, text), startBytes, rowsIn};
}

function jsonLinesIn(bytes: Uint8Array): Rows {
  const end = bytes.lastIndexOf(NEWLINE) + 1;
  let count = 0;
  for (let at = 0; at < end; at = bytes.indexOf(NEWLINE, at) + 1) count += Number(bytes[at] === OPEN_OBJECT);
  return {count, end};
}

/** The entries of a list or an object that have a comma after them. */
function jsonEntriesIn(bytes: Uint8Array): Rows {
  let [count, end, depth] = [0, 0, 0];
  for (let at = 0; at < bytes.length && depth >= 0; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === OPEN_OBJECT || byte === OPEN_LIST) depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) depth--;
    else if (byte === COMMA && depth === 0) {
      count++;
      end = at + 1;
    }
  }
  return {count, end};
}

/** The rows are the entries of the outermost list or object or, as pandas writes columns, of one within it. */
function openJson(name: string, head: Uint8Array): Opening | undefined {
  if (isJsonLines(decodeText(head))) {
    const {end} = jsonLinesIn(head);
    return {start: readJsonLines(name, decodeText(head.subarray(0, end))), startBytes: end, rowsIn: jsonLinesIn};
  }
  const entriesFrom = (from: number, outerEnding = ""): Rows & {ending: string} => {
    const open = head.findIndex((byte, at) => at >= from && (byte === OPEN_OBJECT || byte === OPEN_LIST));
    const {count, end} = jsonEntriesIn(head.subarray(open < 0 ? head.length : open + 1));
    return {count, end: open + 1 + end, ending: (head[open] === OPEN_LIST ? "]" : "}") + outerEnding};
  };
  const outer = entriesFrom(0);
  const inner = entriesFrom(outer.end, outer.ending);
  const {count, end, ending} = outer.ending === "}" && inner.count > outer.count ? inner : outer;
  if (count === 0) return undefined;
  const start = readJson(name, decodeText(head.subarray(0, end - 1)) + ending);
  return start.rowCount === count ? {start, startBytes: end, rowsIn: jsonEntriesIn} : undefined;
}

export function unlessFaulty<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isInputError(error)) return undefined;
    throw error;
  }
}

/** Undefined for other files than CSV and JSON, for UTF-16, for a log, whose lines are not its rows, and where `head` is no table alone. */
export function openingOf(name: string, head: Uint8Array, size: number): (Opening & {likelyRows: number}) | undefined {
  const open = isCsv(name) ? openCsv : ["json", "jsonl", "ndjson"].includes(endingOf(name)) ? openJson : undefined;
  const opening = head.includes(0) ? undefined : unlessFaulty(() => open?.(name, head));
  if (!opening?.start.rowCount || opening.start.log) return undefined;
  return {...opening, likelyRows: opening.start.rowCount * Math.max(1, size / opening.startBytes)};
}
