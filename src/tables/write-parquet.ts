import {ByteWriter, ParquetWriter, type SchemaElement} from "hyparquet-writer";
import {snappyCompressor} from "hysnappy";
import {type Column, charactersIn, type Frame, isLabels, rowsPerBatch} from "./frame.js";
import {type TableSchema, wholeNumbersOf} from "./schema.js";
import {encodeAll, joinBytes} from "./utf8.js";

type Value = string | Uint8Array | number | bigint | null;

/** Up to this mean length, a column's texts are encoded together. The writer would take them one at a time. */
const SHORT_TEXT = 64;

export function writeParquet(frame: Frame, schema: Pick<TableSchema, "row">): Uint8Array<ArrayBuffer> {
  return joinBytes([...parquetPieces(frame, schema)]);
}

/**
 * Writes a frame's columns, a group of rows at a time, with the types that the schema gives them. A text that recurs in a
 * group is stored once. DuckDB's own writer is not used because in WebAssembly its time grows with the square of the file's size.
 */
export function* parquetPieces({rowCount, columns}: Frame, {row}: Pick<TableSchema, "row">): Iterable<Uint8Array> {
  const named = Object.entries(columns);
  const whole = wholeNumbersOf({row});
  const elements = named.map(([name, column]): SchemaElement => {
    const type = Object.hasOwn(whole, name) ? "INT64" : "DOUBLE";
    const types = isLabels(column) ? ({type: "BYTE_ARRAY", converted_type: "UTF8"} as const) : {type};
    return {name, repetition_type: "OPTIONAL", ...types} as SchemaElement;
  });
  const writer = new ByteWriter();
  const schema = [{name: "root", num_children: elements.length}, ...elements];
  // The writer's own, in JavaScript, is several times slower.
  const compressors = {SNAPPY: snappyCompressor()};
  const file = new ParquetWriter({writer, schema, statistics: false, compressors});
  const texts = named.map(([, column]) => textsOf(column));
  const rowGroupSize = rowsPerBatch({rowCount, columns});
  for (let from = 0; from < rowCount; from += rowGroupSize) {
    const count = Math.min(rowGroupSize, rowCount - from);
    const columnData = named.map(([name, column], at) => ({
      name,
      data: valuesOf(column, texts[at], from, count, elements[at].type === "INT64"),
      offsetIndex: false,
      // The writer's own sample of a sorted column of ids would find no repeats.
      encoding: isLabels(column) && 2 * column.levels.length <= rowCount ? ("RLE_DICTIONARY" as const) : undefined,
    }));
    file.write({columnData, rowGroupSize});
    yield writer.getBytes().slice();
    // The writer keeps its place in the file apart from its place in the buffer.
    writer.index = 0;
  }
  file.finish();
  yield writer.getBytes();
}

function textsOf(column: Column): Value[] {
  if (!isLabels(column)) return [];
  if (charactersIn(column) > SHORT_TEXT * column.levels.length) return column.levels;
  const {bytes, starts} = encodeAll(column.levels);
  return column.levels.map((_, code) => bytes.subarray(starts[code], starts[code + 1]));
}

function valuesOf(column: Column, texts: Value[], from: number, count: number, isInteger: boolean): Value[] {
  const values = new Array<Value>(count);
  if (isLabels(column)) {
    const {codes} = column;
    for (let at = 0; at < count; at++) values[at] = codes[from + at] < 0 ? null : texts[codes[from + at]];
    return values;
  }
  for (let at = 0; at < count; at++) {
    const number = column[from + at];
    values[at] = Number.isNaN(number) ? null : isInteger ? BigInt(number) : number;
  }
  return values;
}
