import type * as z from "zod";
import {InputError, messageOf} from "./input-error.js";

const MAX_DEPTH = 64;

/** A string, which is kept as it is, or a value that JavaScript would refuse or round. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|(NaN|-?Infinity)|(?<![\d.eE+-])(-?\d{16,})(?![\d.eE])/g;
const MAY_NEED_MENDING = /[:,[]\s*(NaN|-?Infinity|-?\d{16,})\s*[,\]}]/;

/** Python writes NaN and Infinity, which become null. An integer too long for a double keeps its digits, as text. */
function mended(text: string): string {
  if (!MAY_NEED_MENDING.test(text)) return text;
  return text.replace(TOKEN, (token, constant, digits) => {
    if (constant) return "null";
    return digits && !Number.isSafeInteger(Number(digits)) ? `"${digits}"` : token;
  });
}

export function parseJson(place: string, text: string): unknown {
  requireShallow(place, text);
  try {
    return JSON.parse(mended(text));
  } catch (error) {
    const reason = messageOf(error).replace(/\s+/g, " ");
    throw new InputError(`${place} is not valid JSON (${reason}). Mend it, or export the file again.`);
  }
}

/** A record as its schema reads it, or an error that names the first field at fault. */
export function checkRecord<Schema extends z.ZodType>(
  place: string,
  schema: Schema,
  value: unknown,
  remedy = "Correct it, or remove the record.",
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const {path, message} = result.error.issues[0];
  throw new InputError(`${place}, field "${path.join(".")}": ${message}. ${remedy}`);
}

/** On the text, because parsing a deep value takes fifty times the text's size in memory. */
function requireShallow(place: string, text: string): void {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = closingQuote(text, at);
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > MAX_DEPTH) {
      throw new InputError(`${place} is nested over ${MAX_DEPTH} levels deep. Flatten it.`);
    }
  }
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text[at - 1 - slashes] === "\\") slashes++;
    if (slashes % 2 === 0) return at;
  }
  return text.length;
}

/** Each line's value with its line number. Empty lines are skipped. */
export function parseJsonLines(source: string, text: string): {line: number; value: unknown}[] {
  return text
    .split(/\r\n|\r|\n/)
    .flatMap((row, index) =>
      row.trim() === "" ? [] : {line: index + 1, value: parseJson(`${source}, line ${index + 1}`, row)},
    );
}
