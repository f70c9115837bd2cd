import type {SchemaElement} from "hyparquet";
import isUtf8 from "isutf8";
import type {SqlType} from "./database.js";
import {type Cell, toCell} from "./raw-table.js";

const utf8 = new TextDecoder("utf-8", {ignoreBOM: true});

/** In ISO's form, with the digits below a millisecond where there are any. */
function instant(nanoseconds: bigint): string {
  const rest = ((nanoseconds % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const finer = String(rest)
    .padStart(6, "0")
    .replace(/(000)+$/, "");
  return new Date(Number((nanoseconds - rest) / 1_000_000n)).toISOString().replace("Z", `${finer}Z`);
}

/** The library's own would give two binary ids the same replacement characters, and round times to a millisecond. */
export const PARSERS = {
  stringFromBytes: (bytes: Uint8Array) => bytes && (isUtf8(bytes) ? utf8.decode(bytes) : toCell(bytes)),
  timestampFromMicroseconds: (microseconds: bigint) => instant(microseconds * 1000n),
  timestampFromNanoseconds: instant,
};

const isDecimal = ({converted_type, type}: SchemaElement): boolean =>
  converted_type === "DECIMAL" && type !== "BYTE_ARRAY";

/** The library would round a decimal to a double, so it is asked for the stored integer. */
export function undecoded(field: SchemaElement): SchemaElement {
  return isDecimal(field) ? {...field, converted_type: undefined, logical_type: undefined} : field;
}

/** A whole number too long for a double keeps its digits, as text. */
function decimal(stored: unknown, scale = 0): Cell {
  const digits =
    stored instanceof Uint8Array
      ? BigInt.asIntN(8 * stored.length, BigInt(`0x${toCell(stored)}`))
      : BigInt(stored as number);
  const value = Number(`${digits}e-${scale}`);
  return scale > 0 || Number.isSafeInteger(value) ? value : String(digits);
}

const NANOSECONDS = {MILLIS: 1_000_000n, MICROS: 1000n, NANOS: 1n};

/** For a field that was read as `undecoded` gives it. */
export function cellReader(field: SchemaElement): (value: unknown) => Cell {
  const {logical_type: logical, scale} = field;
  return (value) => {
    if (value === null || value === undefined) return null;
    if (logical?.type === "TIME") return instant(BigInt(value as number) * NANOSECONDS[logical.unit]).slice(11, -1);
    return isDecimal(field) ? decimal(value, scale) : toCell(value);
  };
}

export function typeOf(
  {type, converted_type, logical_type}: SchemaElement,
  cells: readonly Cell[],
): SqlType | undefined {
  const meaning = logical_type?.type ?? converted_type ?? type ?? "";
  if (/^(TIMESTAMP|INT96)/.test(meaning)) return "TIMESTAMP";
  if (meaning === "BOOLEAN" || meaning === "DATE" || meaning === "DOUBLE") return meaning;
  if (meaning === "TIME")
    return cells.every((cell) => cell === null || String(cell).includes(":")) ? meaning : undefined;
  if (meaning.startsWith("FLOAT")) return "FLOAT";
  if (meaning === "DECIMAL") return cells.some((cell) => typeof cell === "string") ? "VARCHAR" : "DOUBLE";
  // A query's result holds integers as doubles, so longer ones stay text.
  if (/^U?INT/.test(meaning)) return cells.every((cell) => Number.isSafeInteger(Number(cell))) ? "BIGINT" : "VARCHAR";
  return /^(STRING|UTF8|ENUM|UUID)$/.test(meaning) ? "VARCHAR" : undefined;
}
