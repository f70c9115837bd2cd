import {
  type FileMetaData,
  parquetMetadata,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaElement,
  type SchemaTree,
} from "hyparquet";
import {compressors} from "hyparquet-compressors";
import * as z from "zod";
import type {Glance} from "./glance.js";
import {InputError, isInputError, messageOf, quoted} from "./input-error.js";
import {MAX_CELLS, requireTableSize, requireTotalSize} from "./limits.js";
import {cellReader, PARSERS, typeOf, undecoded} from "./parquet-types.js";
import {parseJson} from "./parse-json.js";
import {type Cell, type Cells, fromRecords, isRecord, type RawTable} from "./raw-table.js";

/** Users' Parquet goes through hyparquet, because the SQL engine lacks the brotli and lz4 codecs. */
export async function readParquet(source: string, bytes: Uint8Array): Promise<RawTable> {
  try {
    const file = new Uint8Array(bytes).buffer;
    const metadata = parquetMetadata(file);
    const rowCount = Number(metadata.num_rows);
    requireReadable(source, metadata);
    const fields = parquetSchema(metadata).children.map(({element}) => element);
    const read = new Map(fields.map(({name}) => [name, new Array<unknown>(rowCount).fill(null)]));
    const twice =
      read.size < fields.length && fields.find(({name}, at) => fields.findLastIndex((one) => one.name === name) > at);
    if (twice) throw new InputError(`${source} has two columns named ${quoted(twice.name)}. Rename one.`);
    await parquetRead({
      file,
      metadata: {
        ...metadata,
        schema: metadata.schema.map((field) => (fields.includes(field) ? undecoded(field) : field)),
      },
      compressors,
      parsers: PARSERS,
      onChunk: ({columnName, columnData, rowStart}) => {
        const values = read.get(columnName) as unknown[];
        for (let row = 0; row < columnData.length; row++) values[rowStart + row] = columnData[row];
      },
    });
    const columns = new Map(fields.flatMap((field) => cellsOf(source, field, read.get(field.name) ?? [])));
    const types = [...fieldsOf(parquetSchema(metadata))].flatMap(([name, field]) => {
      const type = columns.has(name) && typeOf(field, [...(columns.get(name) as Cells)]);
      return type ? [[name, type] as const] : [];
    });
    for (const {name, start, step} of rangeIndexes(metadata, rowCount)) {
      if (!columns.has(name))
        columns.set(
          name,
          Array.from({length: rowCount}, (_, row) => start + step * row),
        );
    }
    for (const [name, value] of partitions(source)) {
      if (!columns.has(name)) columns.set(name, new Array<Cell>(rowCount).fill(value));
    }
    return {source, rowCount, columns, types: new Map(types), locate: rowLocator(source)};
  } catch (error) {
    if (isInputError(error)) throw error;
    throw new InputError(`${source} is not a readable Parquet file (${messageOf(error)}). Write or copy it again.`);
  }
}

/** From the file's last bytes, which state its columns and its number of rows. */
export async function glanceAtParquet(source: string, bytes: Uint8Array): Promise<Glance | undefined> {
  const slice = (from: number, to?: number): ArrayBuffer => new Uint8Array(bytes.subarray(from, to)).buffer;
  const metadata = await parquetMetadataAsync({byteLength: bytes.length, slice}).catch(() => undefined);
  if (!metadata) return undefined;
  const names = [
    ...(metadata.row_groups[0]?.columns.flatMap(({meta_data}) => meta_data?.path_in_schema[0] ?? []) ?? []),
    ...partitions(source).map(([name]) => name),
  ];
  const start = {source, rowCount: 0, columns: new Map(names.map((name) => [name, []])), locate: rowLocator(source)};
  const rows = Number(metadata.num_rows);
  return {start, likelyRows: rows, count: async () => rows};
}

const rowLocator = (source: string) => (row: number) => `${source}, row ${row + 1}`;

function requireReadable(source: string, {num_rows, row_groups}: FileMetaData): void {
  const chunks = row_groups.flatMap(({columns}) => columns);
  const size = chunks.reduce((total, {meta_data}) => total + Number(meta_data?.total_uncompressed_size ?? 0), 0);
  requireTotalSize(`${source}, expanded,`, size);
  requireTableSize(source, Number(num_rows), row_groups[0]?.columns.length ?? 1);
  const values = chunks.reduce((total, {meta_data}) => total + Number(meta_data?.num_values ?? 0), 0);
  if (values <= MAX_CELLS) return;
  throw new InputError(
    `${source} has over ${MAX_CELLS.toLocaleString("en-US")} values, counting those in lists. Remove the list columns that are not needed.`,
  );
}

const range = z.object({
  kind: z.literal("range"),
  name: z.string(),
  start: z.number(),
  stop: z.number(),
  step: z.number(),
});

/** pandas keeps an index of evenly spaced integers, such as items 1 to 100, only in its own metadata. */
function rangeIndexes({key_value_metadata}: FileMetaData, rowCount: number): z.infer<typeof range>[] {
  const pandas = parseJson("Its metadata", key_value_metadata?.find(({key}) => key === "pandas")?.value ?? "{}");
  const named = ((pandas as {index_columns?: unknown[]}).index_columns ?? []).flatMap(
    (index) => range.safeParse(index).data ?? [],
  );
  // A part of a table carries the range of the whole.
  return named.filter(({start, stop, step}) => Math.ceil((stop - start) / step) === rowCount);
}

/** A struct gives one column for each of its fields. */
function cellsOf(source: string, field: SchemaElement, values: unknown[]): [string, Cells][] {
  if (!values.some(isRecord)) return [[field.name, values.map(cellReader(field))]];
  return [
    ...fromRecords(
      source,
      values.map((value) => ({[field.name]: value})),
    ).columns,
  ];
}

/** Each field by the name of its column. */
function* fieldsOf({children}: SchemaTree, prefix = ""): Generator<[string, SchemaElement]> {
  for (const child of children) {
    yield [prefix + child.element.name, child.element];
    yield* fieldsOf(child, `${prefix}${child.element.name}.`);
  }
}

/** Arrow, Spark and DuckDB write a partitioned table's keys only in its folders' names, as `model=a/part-0.parquet`. */
function partitions(path: string): [string, Cell][] {
  return [...path.matchAll(/(?<=^|\/)([^/=]+)=([^/]*)(?=\/)/g)].map(([, name, escaped]) => {
    const value = new URLSearchParams(`v=${escaped.replace(/[+&]/g, encodeURIComponent)}`).get("v");
    return [name, value === "__HIVE_DEFAULT_PARTITION__" ? null : value];
  });
}
