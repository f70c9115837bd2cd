import {endingOf, TABLE_ENDINGS} from "./file-names.js";
import {InputError} from "./input-error.js";
import {requireTotalCells} from "./limits.js";
import {settleRuns} from "./logs/runs.js";
import {bytesOf, type RawTable, rowCounts, type SourceFile} from "./raw-table.js";
import {readDelimited} from "./read-delimited.js";
import {readJson, readJsonLines} from "./read-json.js";
import {decodeText} from "./text.js";
import {unpack} from "./unpack.js";

type Reader = (file: SourceFile) => RawTable | Promise<RawTable>;

const delimited: Reader = async (file) => readDelimited(file.name, decodeText(await bytesOf(file)));
const jsonLines: Reader = ({name, bytes}) => readJsonLines(name, decodeText(bytes));

const READERS = new Map<string, Reader>([
  ["csv", delimited],
  ["tsv", delimited],
  // Excel's ending for tab-separated text.
  ["txt", delimited],
  ["json", ({name, bytes, part}) => readJson(name, decodeText(bytes), part)],
  ["jsonl", jsonLines],
  ["ndjson", jsonLines],
  ["parquet", async ({name, bytes}) => (await import("./read-parquet.js")).readParquet(name, bytes)],
]);

/** Reads one of the files that `unpack` gives. */
export async function readTable(file: SourceFile): Promise<RawTable> {
  const reader = file.read ?? READERS.get(endingOf(file.name));
  if (!reader)
    throw new InputError(`${file.name} has an unknown ending. Save it as one of: ${TABLE_ENDINGS.join(", ")}.`);
  const table = await reader(file);
  rowCounts.set(file.bytes, table.rowCount);
  return table;
}

/**
 * Reads them in turn, so that too many are refused before they fill the memory. A file that cannot be read is passed
 * over if `onFault` returns.
 */
export async function* readInTurn(
  files: readonly SourceFile[],
  onFault?: (error: unknown, file: SourceFile) => void,
): AsyncGenerator<[SourceFile, RawTable]> {
  let cells = 0;
  for (const file of files) {
    const table = await readTable(file).catch(onFault && ((error) => onFault(error, file)));
    if (!table) continue;
    cells += table.rowCount * table.columns.size;
    requireTotalCells(file.name, cells);
    yield [file, table];
  }
}

export async function readEach(files: readonly SourceFile[]): Promise<RawTable[]> {
  const tables: RawTable[] = [];
  for await (const [, table] of readInTurn(files)) tables.push(table);
  return tables;
}

/** Every table in the files, whatever their formats and containers. */
export async function readTables(files: readonly SourceFile[]): Promise<RawTable[]> {
  return settleRuns(await readEach(await unpack(files)));
}

/** Reads the file only if nothing has yet. Undefined for a file that is no table. */
export async function countRows(file: SourceFile): Promise<number | undefined> {
  if (rowCounts.has(file.bytes)) return rowCounts.get(file.bytes);
  const tables = await readTables([file]).catch(() => undefined);
  return tables?.reduce((total, {rowCount}) => total + rowCount, 0);
}
