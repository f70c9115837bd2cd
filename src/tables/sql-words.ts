import {InputError} from "./input-error.js";
import {sqlName} from "./sql.js";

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
  throw new InputError("This SQL holds more than one statement. Give one query at a time.");
}
