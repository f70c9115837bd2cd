import {firstRows} from "../stats/factor.js";
import {gather, indices, tabulate} from "../stats/vectors.js";
import type {Database} from "./database.js";
import {classesOf, type Frame, rowsPerBatch, takeColumns, takeRows, toLabels} from "./frame.js";
import {sqlName} from "./sql.js";
import {wordsOf} from "./sql-words.js";

/** One row for each of a table's: some of its columns as they are, and numbers that SQL works out from the row. */
export interface RowInput {
  table: string;
  columns: string[];
  computed: Record<string, string>;
}

/** With a subquery, a window or a pattern of names, a row's value may rest on more than the cells that the SQL names. */
const WIDER_SQL = /\0(select|over|columns|\(\0from)\0/;

function readingOf({computed}: RowInput, names: readonly string[]): {read: string[]; isByRow: boolean} {
  const words = wordsOf(Object.values(computed).join("\n"));
  const isByRow = !WIDER_SQL.test(`\0${words.join("\0")}\0`);
  return {read: names.filter((name) => !isByRow || words.includes(name.toLowerCase())), isByRow};
}

/** Those of a table's columns that an input needs. */
export function columnsNeeded(input: RowInput, names: readonly string[]): string[] {
  const {read} = readingOf(input, names);
  return names.filter((name) => input.columns.includes(name) || read.includes(name));
}

/** The database sees each distinct combination of the cells that the SQL reads once, so `answer = gold` costs a few rows. */
export function evaluateRows(input: RowInput, table: Frame, database: Database): Frame {
  const {read, isByRow} = readingOf(input, Object.keys(table.columns));
  const cells = takeColumns(table, read);
  const classes = isByRow ? classesOf(Object.values(cells.columns), table.rowCount) : undefined;
  const rows = classes ? firstRows(classes) : indices(table.rowCount);
  const names = Object.keys(input.computed);
  const results = names.map(() => new Float64Array(rows.length));
  const select = names.map((name, at) => `${input.computed[name]} AS "_${at}"`).join(", ");
  const sql = `WITH ${sqlName(input.table)} AS (FROM _cells) SELECT _place, ${select} FROM ${sqlName(input.table)}`;
  const batch = isByRow ? rowsPerBatch({...cells, rowCount: rows.length}) : rows.length;
  for (let from = 0; from < rows.length; from += batch) {
    const {rowCount, columns} = takeRows(cells, rows.subarray(from, from + batch));
    database.insert("_cells", {rowCount, columns: {...columns, _place: tabulate(rowCount, (row) => from + row)}});
    const found = database.query(sql).columns;
    // A window may put the rows in another order.
    const places = found._place as Float64Array;
    results.forEach((result, at) => {
      const values = found[`_${at}`] as Float64Array;
      for (let row = 0; row < rowCount; row++) result[places[row]] = values[row];
    });
  }
  database.execute("DROP TABLE IF EXISTS _cells");
  const columns = [
    ...input.columns.map((name) => [name, table.columns[name]]),
    ...names.map((name, at) => [name, classes ? gather(results[at], classes.codes) : results[at]]),
  ];
  return {rowCount: table.rowCount, columns: Object.fromEntries(columns)};
}

/** Takes the database through the steps of `evaluateRows` on two rows. */
export function rehearseRows(database: Database): void {
  const columns = {word: toLabels(["a", null]), number: Float64Array.of(1, Number.NaN)};
  const computed = {value: "CASE WHEN (word = word) IS NOT false THEN (number > 0)::DOUBLE ELSE '-inf'::DOUBLE END"};
  evaluateRows({table: "rehearsal", columns: [], computed}, {rowCount: 2, columns}, database);
}
