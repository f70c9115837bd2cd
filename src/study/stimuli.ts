import * as z from "zod";
import {type ColumnMap, checkTable, sortByKey} from "../tables/check-table.js";
import {type Row, toRows} from "../tables/frame.js";
import {InputError} from "../tables/input-error.js";
import {headerKey, type RawTable, stack} from "../tables/raw-table.js";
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
      throw new InputError(
        `To collect, add a source named ${name}${columns && `, with the columns ${columns},`} to recount.yaml.`,
      );
    }
    if (schema.takesAnyColumn) return textRows(stack(name, parts[name]), mappings[name]?.columns);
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

/** A header that the map names goes by its new name alone. */
function textRows(raw: RawTable, map: ColumnMap = {}): Row[] {
  const taken = Object.entries(map)
    .flat()
    .flatMap((name) => (name === null ? [] : headerKey(name)));
  const names = [...raw.columns.keys()].filter((header) => !taken.includes(headerKey(header)));
  const mapped = Object.keys(map).filter((name) => map[name] !== null);
  const row = z.object(Object.fromEntries([...names, ...mapped].map((name) => [name, z.string().nullable()])));
  return toRows(checkTable([raw], {description: "", row, key: []}, map));
}
