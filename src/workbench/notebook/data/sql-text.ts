import {InputError} from "../../../tables/input-error.js";
import {sqlName, sqlValue} from "../../../tables/sql.js";
import {isRows, type Rows, rowsOf} from "./rows.js";

/** Comments, strings, quoted names, words and single signs. Any of the first three may be left open. */
const TOKEN = /--[^\n]*|\/\*.*?(?:\*\/|$)|'[^']*'?|"[^"]*(?:""[^"]*)*"?|[\p{L}\p{N}_$]+|\S/gsu;

const isComment = (token: string): boolean => /^(--|\/\*)/.test(token);

/** A query's tokens without its comments, and with each name as DuckDB compares it: bare and in lower case. */
export function wordsOf(sql: string): string[] {
  return (sql.match(TOKEN) ?? [])
    .filter((token) => !isComment(token))
    .map((token) => (token[0] === '"' ? token.slice(1, -1).replaceAll('""', '"') : token).toLowerCase());
}

/** Those of `tables` that a query names. */
export function tablesIn<Table extends {path: string[]}>(sql: string, tables: readonly Table[]): Table[] {
  const words = `\0${wordsOf(sql).join("\0")}\0`;
  return tables.filter(({path}) => words.includes(`\0${path.join("\0.\0").toLowerCase()}\0`));
}

/** What the next character after `sql` would be part of. */
export function contextAfter(sql: string): "comment" | "string" | "name" | "code" {
  const last = `${sql}\0`.match(TOKEN)?.at(-1) as string;
  return isComment(last) ? "comment" : last[0] === "'" ? "string" : last[0] === '"' ? "name" : "code";
}

/** Quoted only where it must be. */
export function plainName(name: string): string {
  return /^[a-z_][a-z\d_]*$/.test(name) && !RESERVED.has(name) ? name : sqlName(name);
}

/** The words in `duckdb_keywords()` that cannot name a column or a schema. */
const RESERVED = new Set(
  `all analyse analyze and anti any array as asc asof asymmetric authorization binary both case cast check collate
  collation column columns concurrently constraint create cross default deferrable desc distinct do else end except
  false fetch for foreign freeze from full generated glob grant group having ilike in initially inner intersect into
  is isnull join lateral leading left like limit map natural not notnull null offset on only or order outer overlaps
  pivot pivot_longer pivot_wider placing positional primary qualify references returning right select semi similar
  some struct symmetric table tablesample then to trailing true try_cast union unique unpivot using variadic verbose
  when where window with`.split(/\s+/),
);

/** The one statement in `sql`, without its final semicolon. */
export function singleStatement(sql: string): string {
  const tokens = [...sql.matchAll(TOKEN)].filter(([token]) => !isComment(token));
  const end = tokens.findIndex(([token]) => token === ";");
  if (end < 0) return sql;
  if (tokens.slice(end).every(([token]) => token === ";")) return sql.slice(0, tokens[end].index);
  throw new InputError("A cell holds one query. Move what follows the semicolon to a cell of its own.");
}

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
