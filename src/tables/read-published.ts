import {type AsyncBuffer, parquetMetadataAsync, parquetRead} from "hyparquet";
import {type Column, type Frame, labelsOfUsed} from "./frame.js";
import {decodeAll} from "./utf8.js";

const fileOf = (bytes: Uint8Array): AsyncBuffer => ({
  byteLength: bytes.length,
  slice: (start, end) => new Uint8Array(bytes.subarray(start, end)).buffer,
});

export async function publishedColumns(bytes: Uint8Array): Promise<string[]> {
  return (await parquetMetadataAsync(fileOf(bytes))).schema.slice(1).map(({name}) => name);
}

/**
 * Gives back the columns that `writeParquet` was given, or some of them. A label that the
 * file stores once is decoded once, where a query would spell it out for each row.
 */
export async function readPublished(bytes: Uint8Array, names: readonly string[]): Promise<Frame> {
  const file = fileOf(bytes);
  const metadata = await parquetMetadataAsync(file);
  const rowCount = Number(metadata.num_rows);
  const types = new Map(metadata.schema.slice(1).map(({name, type}) => [name, type]));
  const columns: [string, Column][] = [];
  for (const name of names) {
    const isText = types.get(name) === "BYTE_ARRAY";
    const texts: Uint8Array[] = [];
    const cells = isText ? new Int32Array(rowCount) : new Float64Array(rowCount);
    await parquetRead({
      file,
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
