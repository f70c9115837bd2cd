import {InputError} from "../../../tables/input-error.js";
import {sqlName, sqlValue} from "../../../tables/sql.js";
import {contextAfter, wordsOf} from "../../../tables/sql-words.js";
import {isRows, type Rows, rowsOf} from "./rows.js";

export interface Query {
  sql: string;
  /** Rows from JavaScript, by the name that `sql` gives them. */
  given: Record<string, Rows>;
}

/** Joins a template's parts. A value never becomes SQL: it is a literal, a list of them, a table, or quoted text. */
export function composeQuery(parts: readonly string[], values: readonly unknown[]): Query {
  const given: Query["given"] = {};
  const spell = (value: unknown, before: string): string => {
    const context = contextAfter(before);
    if (context === "comment") return "";
    if (context !== "code") return (context === "string" ? sqlValue : sqlName)(String(value)).slice(1, -1);
    const rows = rowsOf(value);
    if (isRows(rows)) {
      const name = `_rows_${Object.keys(given).length + 1}`;
      given[name] = rows;
      return name;
    }
    if (typeof value !== "object" || value === null || !(Symbol.iterator in value)) return literal(value);
    const list = Array.from(value as Iterable<unknown>, literal);
    if (list.length > 0) return list.join(", ");
    if (/^(from|join)$/.test(wordsOf(before).at(-1) ?? "")) throw new InputError("The array to query has no rows.");
    // `IN ()` is no SQL, and `NOT IN (NULL)` would match nothing.
    return "SELECT NULL::VARCHAR WHERE false";
  };
  const sql = parts.reduce((before, part, index) => before + spell(values[index - 1], before) + part);
  return {sql, given};
}

function literal(value: unknown): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "NULL";
  if (typeof value === "string") return sqlValue(value);
  if (typeof value === "boolean") return String(value);
  if (value instanceof Date) return `${sqlValue(value.toISOString())}::TIMESTAMP`;
  if (value === Infinity || value === -Infinity) return `'${value}'::DOUBLE`;
  // After a minus sign, a second one would start a comment.
  if (typeof value === "number" || typeof value === "bigint") return value < 0 ? `(${value})` : String(value);
  throw new InputError(
    "A query can take text, numbers, dates, arrays of them, or rows. Pick one of this object's fields.",
  );
}
