import {isBulkyLog} from "./file-names.js";
import {InputError} from "./input-error.js";

/** JavaScript cannot hold a longer string. It applies to a compressed file's content too. */
export const MAX_FILE_BYTES = 500 * 2 ** 20;
/** For all that is read together: an archive's members, or the files of one drop. */
export const MAX_TOTAL_BYTES = 1024 * 2 ** 20;
const MAX_FILES = 10_000;
const MAX_COLUMNS = 20_000;
/** Rows times columns, in one file. */
export const MAX_CELLS = 50_000_000;
/** In all the files that are read together. Each cell takes eight bytes of a heap that holds about four gigabytes. */
export const MAX_TOTAL_CELLS = 100_000_000;

const count = (number: number): string => number.toLocaleString("en-US");

export function requireReadableSize(name: string, size: number): void {
  if (size <= MAX_FILE_BYTES) return;
  throw new InputError(`${name} is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB a file. Split it into parts.`);
}

export function requireTotalSize(name: string, size: number): void {
  if (size <= MAX_TOTAL_BYTES) return;
  throw new InputError(`${name} is over the limit of ${MAX_TOTAL_BYTES / 2 ** 30} GiB in all. Use fewer files.`);
}

/** Before any is read. Bulky logs are read one at a time, so only what is kept of them counts towards the total. */
export function requireReadableFiles(name: string, files: readonly {name: string; size: number}[]): void {
  requireFileCount(name, files.length);
  for (const file of files) requireReadableSize(file.name, file.size);
  requireTotalSize(
    name,
    files.reduce((total, file) => total + (isBulkyLog(file.name) ? 0 : file.size), 0),
  );
}

export function requireFileCount(name: string, files: number): void {
  if (files <= MAX_FILES) return;
  throw new InputError(`${name} holds over ${count(MAX_FILES)} files. Use fewer, or join them.`);
}

export function requireTotalCells(lastRead: string, cells: number): void {
  if (cells <= MAX_TOTAL_CELLS) return;
  throw new InputError(
    `${lastRead} brings the files that are read together to over ${count(MAX_TOTAL_CELLS)} cells. ` +
      "Remove the columns that are not needed, or make one study for each group of models.",
  );
}

export function requireTableSize(name: string, rows: number, columns: number): void {
  if (columns > MAX_COLUMNS) {
    throw new InputError(`${name} has over ${count(MAX_COLUMNS)} columns. Keep ids in values, not in column names.`);
  }
  if (rows * columns <= MAX_CELLS) return;
  throw new InputError(
    `${name} has over ${count(MAX_CELLS)} cells (${count(columns)} columns by ${count(rows)} rows or more). ` +
      "Remove the columns and stray cells that are not needed, or split it into parts.",
  );
}
