import {expose, transfer} from "comlink";
import {isLabels} from "../../tables/frame.js";
import type {DroppedFile} from "./dropped-files.js";
import {type NamedTables, namedTables} from "./named-tables.js";
import {readDropped} from "./read-dropped.js";

async function read(files: DroppedFile[]): Promise<NamedTables> {
  const result = await namedTables(await readDropped(files));
  const columns = result.tables.flatMap(({frame}) => Object.values(frame.columns));
  return transfer(
    result,
    columns.map((column) => (isLabels(column) ? column.codes : column).buffer),
  );
}

export type ReadTables = typeof read;
expose(read);
