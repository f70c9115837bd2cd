import {type ColumnMap, checkTable, sortByKey} from "../tables/check-table.js";
import {type Row, toRows} from "../tables/frame.js";
import {InputError} from "../tables/input-error.js";
import type {RawTable} from "../tables/raw-table.js";
import {requiredColumns} from "../tables/schema.js";
import type {Study} from "./study.js";

/** The checked rows that an entry's sources give a table, in key order. */
export type Stimuli = (table: string) => Partial<Row>[];

export function stimuliOf(
  {tables}: Study,
  parts: Record<string, RawTable[]>,
  mappings: Record<string, {columns?: ColumnMap}> = {},
): Stimuli {
  const read = (name: string): Partial<Row>[] => {
    const schema = tables[name];
    if (!parts[name]?.length) {
      if (schema.optional) return [];
      const columns = requiredColumns(schema).join(", ");
      throw new InputError(`To collect, add a source named ${name}, with the columns ${columns}, to recount.yaml.`);
    }
    const checked = checkTable(parts[name], schema, mappings[name]?.columns);
    const rows: Partial<Row>[] = toRows(sortByKey(checked, schema.key, "Remove one of the two rows."));
    // A frame holds an absent column as nulls, where the schema's type promises undefined.
    for (const [column, type] of Object.entries(schema.row.shape)) {
      if (!type.safeParse(null).success) for (const row of rows) row[column] ??= undefined;
    }
    return rows;
  };
  const known: Record<string, Partial<Row>[]> = {};
  return (name) => {
    known[name] ??= read(name);
    return [...known[name]];
  };
}
