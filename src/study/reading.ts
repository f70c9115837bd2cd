import type {Column, Frame} from "../tables/frame.js";
import {kindOf, type TableSchema} from "../tables/schema.js";
import {sqlName} from "../tables/sql.js";
import type {Estimate} from "./estimate.js";
import {EXCHANGES_COLUMN} from "./exchange.js";
import {columnHeading} from "./format.js";
import type {Settings, Study} from "./study.js";

/** One kind of row that the reader of rows offers, such as a study's trials. */
export interface Reading {
  /** The table that has one row for each row read. */
  table: string;
  /** In the plural, such as "Trials". */
  title: string;
  /** Gives the columns named below, those of the study's filters, and `exchanges` if there is one. By default, the table. */
  sql?: string;
  /** Rows that agree on these columns are one item, and are set side by side. */
  item: readonly string[];
  factors: readonly string[];
  outcomes: readonly string[];
  /** Prompts, replies and other text to show and search. */
  texts: readonly string[];
  /** Readers' names for columns. */
  labels?: Readonly<Record<string, string>>;
  /** Further columns, which SQL cannot give. */
  compute?(rows: Frame): Record<string, Column>;
  /** The levels that an estimate is about, where neither its keys nor the columns of its evidence say. */
  levelsOf?(estimate: Estimate): Record<string, string[]>;
}

/** In a table's key, these say how an item was asked, and not which it is. */
const USUAL_FACTORS = ["model", "condition", "arm"];
const REPEATS = ["sample", "repeat", "epoch"];

/** For a study that declares no readings: a table's key gives items and factors, its numbers outcomes, and the rest text. */
function readingOfTable(study: Study, table: string, {row, key}: TableSchema): Reading {
  const columns = Object.keys(row.shape).filter((name) => name !== EXCHANGES_COLUMN && !REPEATS.includes(name));
  const chosen = [...USUAL_FACTORS, ...study.filters.map(({column}) => column)];
  const factors = columns.filter((name) => chosen.includes(name));
  const item = key.filter((name) => !USUAL_FACTORS.includes(name) && !REPEATS.includes(name));
  const rest = columns.filter((name) => !factors.includes(name) && !item.includes(name));
  return {
    table,
    title: columnName(table),
    item: item.length > 0 ? item : key,
    factors,
    outcomes: rest.filter((name) => kindOf(row.shape[name]) !== "text"),
    texts: rest.filter((name) => kindOf(row.shape[name]) === "text"),
  };
}

export function readingsOf(study: Study, settings: Settings): Reading[] {
  return (
    study.readings?.(settings) ??
    Object.entries(study.tables).map(([table, schema]) => readingOfTable(study, table, schema))
  );
}

/** Items and factors come as text, whatever their type. */
export function readingSql({sql, table, item, factors}: Reading): string {
  const asText = [...new Set([...item, ...factors])].map((name) => `${sqlName(name)}::VARCHAR AS ${sqlName(name)}`);
  return `SELECT * REPLACE (${asText.join(", ")}) FROM (${sql ?? `FROM ${sqlName(table)}`})`;
}

export function columnName(column: string, labels: Reading["labels"] = {}): string {
  return Object.hasOwn(labels, column) ? labels[column] : columnHeading(column);
}
