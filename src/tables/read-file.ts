import {InputError} from "./input-error.js";
import type {RawTable, SourceFile} from "./raw-table.js";
import {readDelimited} from "./read-delimited.js";
import {readJson, readJsonLines} from "./read-json.js";
import {decodeText} from "./text.js";

/** JavaScript cannot hold a longer string. */
export const MAX_FILE_BYTES = 500 * 2 ** 20;

type Reader = (file: SourceFile) => RawTable | Promise<RawTable>;

const delimited: Reader = ({name, bytes}) => readDelimited(name, decodeText(bytes));
const jsonLines: Reader = ({name, bytes}) => readJsonLines(name, decodeText(bytes));

const READERS = new Map<string, Reader>([
  ["csv", delimited],
  ["tsv", delimited],
  ["json", ({name, bytes}) => readJson(name, decodeText(bytes))],
  ["jsonl", jsonLines],
  ["ndjson", jsonLines],
  ["parquet", async ({name, bytes}) => (await import("./read-parquet.js")).readParquet(name, bytes)],
]);

export const EXTENSIONS = [...READERS.keys()];

export function requireReadableSize(name: string, size: number): void {
  if (size <= MAX_FILE_BYTES) return;
  throw new InputError(`${name} is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB a file. Split it into parts.`);
}

export async function readTable(file: SourceFile): Promise<RawTable> {
  const reader = READERS.get(file.name.slice(file.name.lastIndexOf(".") + 1).toLowerCase());
  if (!reader) throw new InputError(`${file.name} has an unknown ending. Save it as one of: ${EXTENSIONS.join(", ")}.`);
  return reader(file);
}
