import {existsSync, readFileSync} from "node:fs";
import {join} from "node:path";
import {unzipSync} from "fflate";
import {cellAt} from "../../src/tables/frame.js";
import {readTables} from "../../src/tables/read-file.js";
import {ROOT} from "../support/cli.js";

const SHARED = join(ROOT, "../shared/data");
export const hasShared = existsSync(SHARED);

export const file = (name, content) => ({name, bytes: Buffer.from(content)});
export const fixture = (name) => file(name, readFileSync(join(ROOT, "test/tables/fixtures", name)));
export const shared = (name) => file(name, readFileSync(join(SHARED, name)));

/** The files of a zipped fixture whose paths start so, as a dropped folder gives them. */
export function zipped(archive, start) {
  const members = Object.entries(unzipSync(fixture(archive).bytes, {filter: ({name}) => name.startsWith(start)}));
  return members.map(([name, bytes]) => ({name, bytes, incidental: true})).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The one table in the files, with its columns as plain arrays under `cells`. */
export async function read(...files) {
  const tables = await readTables(files);
  if (tables.length !== 1) throw new Error(`Expected one table, not ${tables.length}.`);
  return {...tables[0], cells: Object.fromEntries([...tables[0].columns].map(([name, cells]) => [name, [...cells]]))};
}

export const rowsOf = ({rowCount, columns}, names) =>
  Array.from({length: rowCount}, (_, row) => names.map((name) => cellAt(columns[name], row)));
