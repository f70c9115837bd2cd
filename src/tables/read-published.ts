import {type AsyncBuffer, type FileMetaData, parquetMetadataAsync, parquetRead} from "hyparquet";
import {type Column, type Frame, labelsOfUsed} from "./frame.js";
import {decodeAll} from "./utf8.js";

/** Some columns of a published table, with the bytes of those alone. The others may be hundreds of megabytes of replies. */
export interface Excerpt {
  metadata: FileMetaData;
  columns: {name: string; chunks: {start: number; bytes: Uint8Array}[]}[];
}

/** `choose` picks from all the columns' names. */
export async function excerptOf(parquet: Uint8Array, choose: (names: string[]) => string[]): Promise<Excerpt> {
  const copyOf = (start: number, end?: number): Uint8Array<ArrayBuffer> => new Uint8Array(parquet.subarray(start, end));
  const metadata = await parquetMetadataAsync({
    byteLength: parquet.length,
    slice: (start, end) => copyOf(start, end).buffer,
  });
  const stored = metadata.row_groups.flatMap(({columns}) => columns.flatMap(({meta_data}) => meta_data ?? []));
  const columns = choose(metadata.schema.slice(1).map(({name}) => name)).map((name) => ({
    name,
    chunks: stored
      .filter(({path_in_schema}) => path_in_schema[0] === name)
      .map(({dictionary_page_offset, data_page_offset, total_compressed_size}) => {
        const start = Number(dictionary_page_offset || data_page_offset);
        return {start, bytes: copyOf(start, start + Number(total_compressed_size))};
      }),
  }));
  return {metadata, columns};
}

/** The file with zeros in the place of all else. The reader may ask for several chunks at once. */
function fileOf(chunks: Excerpt["columns"][0]["chunks"]): AsyncBuffer {
  const byteLength = chunks.reduce((end, {start, bytes}) => Math.max(end, start + bytes.length), 0);
  const slice = (from: number, to = byteLength): ArrayBuffer => {
    const part = new Uint8Array(to - from);
    for (const {start, bytes} of chunks) if (start >= from && start < to) part.set(bytes, start - from);
    return part.buffer;
  };
  return {byteLength, slice};
}

/**
 * Gives back the columns that `writeParquet` was given. A label that the file stores once is decoded once, where a query
 * would spell it out for each row.
 */
export async function readPublished({metadata, columns: stored}: Excerpt): Promise<Frame> {
  const rowCount = Number(metadata.num_rows);
  const types = new Map(metadata.schema.slice(1).map(({name, type}) => [name, type]));
  const columns: [string, Column][] = [];
  for (const {name, chunks} of stored) {
    const isText = types.get(name) === "BYTE_ARRAY";
    const texts: Uint8Array[] = [];
    const cells = isText ? new Int32Array(rowCount) : new Float64Array(rowCount);
    await parquetRead({
      file: fileOf(chunks),
      metadata,
      columns: [name],
      parsers: {stringFromBytes: (text: Uint8Array) => texts.push(text) - 1},
      onChunk: ({columnData, rowStart}) => copy(columnData, cells, rowStart, isText ? -1 : Number.NaN),
    });
    columns.push([name, cells instanceof Int32Array ? labelsOfUsed(decodeAll(texts), cells) : cells]);
  }
  return {rowCount, columns: Object.fromEntries(columns)};
}

function copy(
  from: ArrayLike<number | bigint | null>,
  to: Int32Array | Float64Array,
  start: number,
  blank: number,
): void {
  for (let row = 0; row < from.length; row++) to[start + row] = Number(from[row] ?? blank);
}
