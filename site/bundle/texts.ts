import {gunzipSync} from "node:zlib";
import {unzipSync} from "fflate";
import {parquetMetadata, parquetRead} from "hyparquet";
import {compressors} from "hyparquet-compressors";
import {InputError} from "../../src/tables/input-error.js";
import {decodeText} from "../../src/tables/text.js";

/** A file, or a part of one. */
export interface Passage {
  place: string;
  text: string;
  /** Of a whole file, packed in another or not. */
  bytes?: Uint8Array;
}

const MOST_NESTING = 5;

/** All the text in a file: inside Parquet, gzip and ZIP (and so Office files) too, whatever the file is called. */
export async function* passagesOf(place: string, bytes: Uint8Array, depth = 0): AsyncGenerator<Passage> {
  const start = Buffer.from(bytes.subarray(0, 4)).toString("latin1");
  if (depth > MOST_NESTING) throw new InputError(`${place} is packed too deeply to search. Take it out of pages/.`);
  const isPacked = start === "PAR1" || start === "PK\x03\x04" || start.startsWith("\x1f\x8b");
  yield {place, bytes, text: isPacked ? "" : decodeText(bytes)};
  if (start === "PAR1") yield* await parquetPassages(place, bytes);
  else if (start === "PK\x03\x04") {
    for (const [name, inner] of Object.entries(unzipSync(bytes))) {
      yield {place, text: name};
      yield* passagesOf(`${place}, in ${name}`, inner, depth + 1);
    }
  } else if (isPacked) {
    const [hasName, nameStart] = [bytes[3] & 8, 10];
    if (hasName) yield {place, text: decodeText(bytes.subarray(nameStart, bytes.indexOf(0, nameStart)))};
    yield* passagesOf(place, gunzipSync(bytes), depth + 1);
  }
}

/** Each column's distinct texts, then the footer's. Compression hides them all from a search of the bytes. */
async function parquetPassages(place: string, bytes: Uint8Array): Promise<Passage[]> {
  const file = new Uint8Array(bytes).buffer;
  const metadata = parquetMetadata(file);
  const textOf = (value: unknown): string =>
    typeof value === "string" ? value : JSON.stringify(value, (_, part) => (typeof part === "bigint" ? 0 : part));
  const passages = [{place, text: textOf([metadata.schema, metadata.key_value_metadata, metadata.created_by])}];
  await parquetRead({
    file,
    metadata,
    compressors,
    onChunk({columnName, columnData}) {
      if (ArrayBuffer.isView(columnData)) return;
      const texts = [...new Set(columnData)].filter((value) => typeof value === "string" || typeof value === "object");
      passages.push({place: `${place}, column ${columnName}`, text: texts.map(textOf).join("\0")});
    },
  });
  return passages;
}
