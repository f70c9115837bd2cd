import {indices} from "../stats/vectors.js";
import {groupWith} from "../tables/factored.js";
import {type Frame, type Labels, takeRowsLazily} from "../tables/frame.js";
import {sqlIn, sqlName} from "../tables/sql.js";
import {plainName, singleStatement} from "../tables/sql-words.js";
import type {Preset} from "./settings.js";
import type {Study} from "./study.js";

/** Keeps only the listed values of a column, or all but them. */
export type Filter = {only: string[]} | {without: string[]};

/** What a reader has changed from the project's own analysis. An empty view is the default one. */
export interface View {
  preset?: Preset;
  settings?: Record<string, unknown>;
  /** By column. */
  filters?: Record<string, Filter>;
}

export function isDefaultView({preset, settings = {}, filters = {}}: View): boolean {
  return preset === undefined && Object.keys(settings).length === 0 && Object.keys(filters).length === 0;
}

export function passes(filter: Filter | undefined, value: string): boolean {
  return !filter || ("only" in filter ? filter.only.includes(value) : !filter.without.includes(value));
}

/** Each use of a study in a project has a SQL schema of its own. */
export function tablePath(entry: string, table: string): string {
  return `${sqlName(entry)}.${sqlName(table)}`;
}

/** The WHERE condition that a view puts on a table, or undefined. Rows with a blank in the column stay. */
export function filterCondition(study: Study, table: string, {filters = {}}: View): string | undefined {
  const {shape} = study.tables[table].row;
  const conditions = Object.entries(filters)
    .filter(([column]) => Object.hasOwn(shape, column))
    .map(([column, filter]) => {
      const test = "only" in filter ? sqlIn(column, filter.only) : `NOT ${sqlIn(column, filter.without)}`;
      return `(${test}) IS NOT false`;
    });
  return conditions.length > 0 ? conditions.join(" AND ") : undefined;
}

/** What `filterCondition` does to a table, for a frame. */
export function filterFrame(frame: Frame, filters: Record<string, Filter>): Frame {
  const applies = Object.keys(filters).some((column) => Object.hasOwn(frame.columns, column));
  return applies ? takeRowsLazily(frame, rowsPassing(frame, filters)) : frame;
}

/** Each row's code, and 1 or 0 for each code. Entry 0 is for blanks. */
function whichStay(frame: Frame, column: string, filter: Filter): {codes: Int32Array; stays: Int32Array} {
  const group = groupWith(frame, column);
  const {levels, codes} = (group?.distinct ?? frame).columns[column] as Labels;
  const stays = Int32Array.from([true, ...levels.map((level) => passes(filter, level))], Number);
  return group
    ? {codes: group.codes, stays: Int32Array.from([-1, ...codes], (code) => stays[code + 1])}
    : {codes, stays};
}

export function rowsPassing(frame: Frame, filters: Record<string, Filter>): Int32Array {
  const own = Object.entries(filters).filter(([column]) => Object.hasOwn(frame.columns, column));
  const rows = indices(frame.rowCount);
  let count = rows.length;
  for (const [column, filter] of own) {
    const {codes, stays} = whichStay(frame, column, filter);
    const candidates = count;
    count = 0;
    for (let i = 0; i < candidates; i++) {
      rows[count] = rows[i];
      count += stays[codes[rows[i]] + 1];
    }
  }
  return rows.subarray(0, count);
}

/**
 * Makes a study's query stand alone: each table that it names becomes the entry's table under the view's filters. The
 * query is nested whole, so it may start with anything, a WITH of its own included.
 */
export function withFilters(study: Study, entry: string, view: View, sql: string): string {
  const query = singleStatement(sql).trim();
  const words = new Set(query.toLowerCase().split(/\W+/));
  const tables = Object.keys(study.tables)
    .filter((table) => words.has(table))
    .map((table) => {
      const condition = filterCondition(study, table, view);
      return `${plainName(table)} AS (FROM ${tablePath(entry, table)}${condition ? ` WHERE ${condition}` : ""})`;
    });
  return `${tables.length > 0 ? `WITH ${tables.join(",\n     ")}\n` : ""}FROM (\n${query}\n)`;
}
