import {type Data, Float64, makeData, makeVector, Table, Type, Utf8, type Vector} from "apache-arrow";
import {type Column, type Frame, isLabels, type Labels, labelsOfUsed} from "./frame.js";
import {decodeAll, encodeAll} from "./utf8.js";

export function toArrow(frame: Frame): Table {
  const vectors = Object.entries(frame.columns).map(([name, column]) => [name, makeVector(toData(column))]);
  return new Table(Object.fromEntries(vectors));
}

/** Fills Arrow's buffers directly: its own builder takes four times the time and memory. */
function toData(column: Column): Data {
  const length = (isLabels(column) ? column.codes : column).length;
  const nullBitmap = new Uint8Array(Math.ceil(length / 64) * 8);
  let nullCount = 0;
  for (let row = 0; row < length; row++) {
    if (isLabels(column) ? column.codes[row] < 0 : Number.isNaN(column[row])) nullCount++;
    else nullBitmap[row >> 3] |= 1 << (row & 7);
  }
  if (!isLabels(column)) return makeData({type: new Float64(), length, nullCount, nullBitmap, data: column});
  const {bytes, starts} = encodeAll(column.levels);
  const {codes} = column;
  const valueOffsets = new Int32Array(length + 1);
  for (let row = 0; row < length; row++) {
    const code = codes[row];
    valueOffsets[row + 1] = valueOffsets[row] + (code < 0 ? 0 : starts[code + 1] - starts[code]);
  }
  const data = new Uint8Array(valueOffsets[length]);
  for (let row = 0; row < length; row++) {
    const size = valueOffsets[row + 1] - valueOffsets[row];
    if (size === 0) continue;
    const from = starts[codes[row]];
    const to = valueOffsets[row];
    // For an id, a loop is quicker than making a view.
    if (size > 64) data.set(bytes.subarray(from, from + size), to);
    else for (let at = 0; at < size; at++) data[to + at] = bytes[from + at];
  }
  return makeData({type: new Utf8(), length, nullCount, nullBitmap, valueOffsets, data});
}

/** Takes a table whose columns are all Utf8 or Float64. */
export function fromArrow(table: Table): Frame {
  const columns = table.schema.fields.map((field, index) => {
    const vector = table.getChildAt(index) as Vector;
    return [field.name, field.typeId === Type.Utf8 ? readLabels(vector) : readNumbers(vector)];
  });
  return {rowCount: table.numRows, columns: Object.fromEntries(columns)};
}

function readNumbers(vector: Vector): Float64Array {
  const numbers = new Float64Array(vector.length);
  let start = 0;
  for (const chunk of vector.data) {
    if (chunk.length > 0) numbers.set(chunk.values.subarray(0, chunk.length), start);
    if (chunk.nullCount > 0) {
      for (let i = 0; i < chunk.length; i++) if (!chunk.getValid(i)) numbers[start + i] = Number.NaN;
    }
    start += chunk.length;
  }
  return numbers;
}

/** Looks cells up by their bytes, so that each distinct value is decoded once. */
function readLabels(vector: Vector): Labels {
  const codes = new Int32Array(vector.length).fill(-1);
  const known: Uint8Array[] = [];
  const byHash = new Map<number, number>();
  let row = 0;
  for (const chunk of vector.data) {
    const bytes: Uint8Array = chunk.values;
    const {valueOffsets, nullCount} = chunk;
    for (let i = 0; i < chunk.length; i++, row++) {
      if (nullCount > 0 && !chunk.getValid(i)) continue;
      const from = valueOffsets[i];
      const to = valueOffsets[i + 1];
      let hash = 0;
      for (let at = from; at < to; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193) & 0x3fffffff;
      let code = byHash.get(hash);
      while (code !== undefined && !sameBytes(known[code], bytes, from, to)) code = byHash.get(++hash);
      if (code === undefined) {
        code = known.push(bytes.subarray(from, to)) - 1;
        byHash.set(hash, code);
      }
      codes[row] = code;
    }
  }
  return labelsOfUsed(decodeAll(known), codes);
}

function sameBytes(value: Uint8Array, bytes: Uint8Array, from: number, to: number): boolean {
  if (value.length !== to - from) return false;
  for (let i = 0; i < value.length; i++) if (value[i] !== bytes[from + i]) return false;
  return true;
}
