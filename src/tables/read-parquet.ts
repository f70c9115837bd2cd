import {type FileMetaData, parquetMetadata, parquetRead, parquetSchema} from "hyparquet";
import {compressors} from "hyparquet-compressors";
import {InputError, isInputError, messageOf} from "./input-error.js";
import {requireTableSize, requireTotalSize} from "./limits.js";
import {type Cell, fromRecords, isRecord, type RawTable, toCell} from "./raw-table.js";

/** Users' Parquet goes through hyparquet, because the SQL engine lacks the brotli and lz4 codecs. */
export async function readParquet(source: string, bytes: Uint8Array): Promise<RawTable> {
  try {
    const file = new Uint8Array(bytes).buffer;
    const metadata = parquetMetadata(file);
    const rowCount = Number(metadata.num_rows);
    requireReadable(source, metadata);
    const fields = parquetSchema(metadata).children.map(({element}) => element);
    const read = new Map(fields.map(({name}) => [name, new Array<unknown>(rowCount).fill(null)]));
    await parquetRead({
      file,
      metadata,
      compressors,
      onChunk: ({columnName, columnData, rowStart}) => {
        const values = read.get(columnName) as unknown[];
        for (let row = 0; row < columnData.length; row++) values[rowStart + row] = columnData[row];
      },
    });
    const columns = new Map(fields.flatMap(({name, scale}) => cellsOf(source, name, read.get(name) ?? [], scale)));
    for (const [name, value] of partitions(source)) {
      if (!columns.has(name)) columns.set(name, new Array<Cell>(rowCount).fill(value));
    }
    return {source, rowCount, columns, locate: rowLocator(source)};
  } catch (error) {
    if (isInputError(error)) throw error;
    throw new InputError(`${source} is not a readable Parquet file (${messageOf(error)}). Write or copy it again.`);
  }
}

const rowLocator = (source: string) => (row: number) => `${source}, row ${row + 1}`;

function requireReadable(source: string, {num_rows, row_groups}: FileMetaData): void {
  const chunks = row_groups.flatMap(({columns}) => columns);
  const size = chunks.reduce((total, {meta_data}) => total + Number(meta_data?.total_uncompressed_size ?? 0), 0);
  requireTotalSize(`${source}, expanded,`, size);
  requireTableSize(source, Number(num_rows), row_groups[0]?.columns.length ?? 1);
}

/** A struct gives one column for each of its fields. */
function cellsOf(source: string, name: string, values: unknown[], scale?: number): [string, Cell[]][] {
  if (values.some(isRecord)) {
    const records = values.map((value) => ({[name]: value}));
    return [...fromRecords(source, records).columns];
  }
  // The library multiplies a decimal's digits by a power of 0.1, which turns 0.3 into 0.30000000000000004.
  const exact = (value: unknown): unknown => (typeof value === "number" ? Number(value.toFixed(scale)) : value);
  return [[name, (scale ? values.map(exact) : values).map(toCell)]];
}

/** Arrow, Spark and DuckDB write a partitioned table's keys only in its folders' names, as `model=a/part-0.parquet`. */
function partitions(path: string): [string, Cell][] {
  return [...path.matchAll(/(?<=^|\/)([^/=]+)=([^/]*)(?=\/)/g)].map(([, name, escaped]) => {
    const value = new URLSearchParams(`v=${escaped.replace(/[+&]/g, encodeURIComponent)}`).get("v");
    return [name, value === "__HIVE_DEFAULT_PARTITION__" ? null : value];
  });
}
