import type {Entry} from "../../../engine/entry.js";
import {loadStudy} from "../../../studies/registry.js";
import type {SqlType} from "../../../tables/database.js";
import type {Frame} from "../../../tables/frame.js";
import {plainName} from "../../../tables/sql-words.js";
import {fetchManifest, fetchResults, fetchTables} from "../../browser/site-data.js";
import {type Rows, tidy, toFrame} from "./rows.js";
import type {Content} from "./sql-service.js";

/** A table that a query can name. Nothing of it is fetched until one does. */
export interface Table {
  /** A schema and a name, or a name alone. */
  path: string[];
  /** Absent for a table that the reader has added. */
  entry?: Entry;
  rowCount?: number;
  about(): Promise<{description?: string; columns: string[]}>;
  content(): Promise<Content>;
}

export const nameOf = ({path}: Pick<Table, "path">): string => path.map(plainName).join(".");

function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => {
    made ??= make().catch((error) => {
      made = undefined;
      throw error;
    });
    return made;
  };
}

function tablesOf(entry: Entry): Table[] {
  const published = entry.tables.map(
    (table): Table => ({
      path: [entry.name, table.name],
      entry,
      rowCount: table.rows,
      about: async () => {
        const {description, row} = (await loadStudy(entry)).tables[table.name];
        return {description, columns: Object.keys(row.shape)};
      },
      content: async () => ({parquet: (await fetchTables({...entry, tables: [table]}))[table.name]}),
    }),
  );
  const rows = once(async (): Promise<Rows> => tidy((await fetchResults(entry.name)).analysis.estimates));
  const estimates: Table = {
    path: [entry.name, "estimates"],
    entry,
    about: async () => ({
      description: "One row per estimate of the study's page, before any filter.",
      columns: (await rows()).columns as string[],
    }),
    content: async () => ({frame: toFrame(await rows()), types: {n: "BIGINT"}}),
  };
  return [...published, estimates];
}

export const projectTables = once(async () => (await fetchManifest()).entries.flatMap(({entry}) => tablesOf(entry)));

export function frameTable(name: string, frame: Frame, types?: Readonly<Record<string, SqlType>>): Table {
  return {
    path: [name],
    rowCount: frame.rowCount,
    about: async () => ({columns: Object.keys(frame.columns)}),
    content: async () => ({frame, types}),
  };
}
