import {expose, transfer} from "comlink";
import {buffersOf} from "../../tables/frame.js";
import type {DroppedFile} from "./dropped-files.js";
import {type NamedTables, namedTables} from "./named-tables.js";
import {readDropped} from "./read-dropped.js";

async function read(files: DroppedFile[]): Promise<NamedTables> {
  const result = await namedTables(await readDropped(files));
  return transfer(
    result,
    result.tables.flatMap(({frame}) => buffersOf(frame)),
  );
}

export type ReadTables = typeof read;
expose(read);
