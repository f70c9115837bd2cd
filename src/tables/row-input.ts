import {indices, scatter, tabulate} from "../stats/vectors.js";
import type {Database} from "./database.js";
import {type Factored, fromGroups, groupOf} from "./factored.js";
import {type Frame, rowsPerBatch, takeRows} from "./frame.js";
import {sqlName} from "./sql.js";
import {wordsOf} from "./sql-words.js";

/** One row for each of a table's: some of its columns as they are, and numbers that SQL works out from the row. */
export interface RowInput {
  table: string;
  /** Each has a key, and the other columns that have one value wherever the key does. */
  groups: {key: string[]; others?: string[]}[];
  computed: Record<string, string>;
}

/** With a subquery, a window or a pattern of names, a row's value may rest on more than the cells that the SQL names. */
const WIDER_SQL = /\0(select|over|columns|\(\0from)\0/;

function readingOf({computed}: RowInput, names: readonly string[]): {read: string[]; isByRow: boolean} {
  const words = wordsOf(Object.values(computed).join("\n"));
  const isByRow = !WIDER_SQL.test(`\0${words.join("\0")}\0`);
  return {read: names.filter((name) => !isByRow || words.includes(name.toLowerCase())), isByRow};
}

export const keepsColumn = ({groups}: RowInput, name: string): boolean =>
  groups.some(({key, others}) => key.includes(name) || others?.includes(name));

/** Those of a table's columns that an input needs. */
export function columnsNeeded(input: RowInput, names: readonly string[]): string[] {
  const {read} = readingOf(input, names);
  return names.filter((name) => keepsColumn(input, name) || read.includes(name));
}

/** The database sees each distinct combination of the cells that the SQL reads once, so `answer = gold` costs a few rows. */
export function evaluateRows(input: RowInput, table: Frame, database: Database): Factored {
  const {read, isByRow} = readingOf(input, Object.keys(table.columns));
  const {distinct, codes} = isByRow ? groupOf(table, read) : {distinct: table, codes: indices(table.rowCount)};
  const {rowCount} = distinct;
  const names = Object.keys(input.computed);
  const results = names.map(() => new Float64Array(rowCount));
  const select = names.map((name, at) => `${input.computed[name]} AS "_${at}"`).join(", ");
  const sql = `WITH ${sqlName(input.table)} AS (FROM _cells) SELECT _place, ${select} FROM ${sqlName(input.table)}`;
  const [rows, size] = [indices(rowCount), isByRow ? rowsPerBatch(distinct) : rowCount];
  for (let from = 0; from < rowCount; from += size) {
    const batch = takeRows(distinct, rows.subarray(from, from + size));
    database.insert("_cells", {
      ...batch,
      columns: {...batch.columns, _place: tabulate(batch.rowCount, (row) => from + row)},
    });
    const found = database.query(sql).columns;
    // A window may put the rows in another order.
    const places = new Int32Array(found._place as Float64Array);
    for (const [at, result] of results.entries()) scatter(found[`_${at}`] as Float64Array, places, result);
  }
  database.execute("DROP TABLE IF EXISTS _cells");
  const columns = Object.fromEntries(names.map((name, at) => [name, results[at]]));
  const kept = input.groups.map(({key, others}) => groupOf(table, key, others));
  return fromGroups([...kept, {key: names, distinct: {rowCount, columns}, codes}]);
}

/** Enough for the loops over rows to be compiled, as well as the database's code. */
const REHEARSED_ROWS = 50_000;

/** Goes through the steps of `evaluateRows` on made-up rows. */
export function rehearseRows(database: Database): void {
  const codes = indices(REHEARSED_ROWS).map((row) => (row % 3) - 1);
  const columns = {
    word: {levels: ["a", "b"], codes},
    number: tabulate(REHEARSED_ROWS, (row) => row % 2000 || Number.NaN),
  };
  const computed = {value: "CASE WHEN (word = word) IS NOT false THEN (number > 0)::DOUBLE ELSE '-inf'::DOUBLE END"};
  const groups = [{key: ["word"]}, {key: ["number", "word"]}];
  evaluateRows({table: "rehearsal", groups, computed}, {rowCount: REHEARSED_ROWS, columns}, database);
}
