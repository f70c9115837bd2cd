import {createHash, randomUUID} from "node:crypto";
import {closeSync, copyFileSync, mkdirSync, openSync, readFileSync, readSync, renameSync, writeFileSync} from "node:fs";
import {join} from "node:path";
import {PIECE_BYTES} from "../src/tables/raw-table.js";
import {sha256} from "./hash.js";

export interface OnDisk {
  path: string;
}

/** A file that is passed on by its path, since it may be hundreds of megabytes of replies. */
export interface KeptFile extends OnDisk {
  sha256: string;
}

/** What a file holds. */
export type Content = Uint8Array | KeptFile;

export function isKept<File extends OnDisk>(content: Uint8Array | File | string): content is File {
  return typeof content !== "string" && "path" in content;
}

/** Writes a file that is named after its hash. */
export function keepFile(folder: string, pieces: Iterable<Uint8Array>): KeptFile {
  mkdirSync(folder, {recursive: true});
  const draft = join(folder, randomUUID());
  const [file, hash] = [openSync(draft, "wx"), createHash("sha256")];
  try {
    for (const piece of pieces) {
      hash.update(piece);
      writeFileSync(file, piece);
    }
  } finally {
    closeSync(file);
  }
  const name = hash.digest("hex");
  renameSync(draft, join(folder, name));
  return {path: join(folder, name), sha256: name};
}

export function readContent(content: Content): Uint8Array {
  return isKept(content) ? readFileSync(content.path) : content;
}

export function writeContent(path: string, content: Content | string): void {
  if (isKept(content)) copyFileSync(content.path, path);
  else writeFileSync(path, content);
}

export function hashOf(content: Content): string {
  return isKept(content) ? content.sha256 : sha256(content);
}

export function hashOfFile(file: OnDisk): string {
  const hash = createHash("sha256");
  for (const piece of piecesOf(file)) hash.update(piece);
  return hash.digest("hex");
}

/** A piece may be overwritten by the next. */
export function* piecesOf(content: Uint8Array | OnDisk | string): Iterable<Buffer> {
  if (!isKept(content)) {
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    for (let from = 0; from < bytes.length; from += PIECE_BYTES)
      yield Buffer.from(bytes.subarray(from, from + PIECE_BYTES));
    return;
  }
  const [file, piece] = [openSync(content.path, "r"), Buffer.allocUnsafe(PIECE_BYTES)];
  try {
    for (let length = readSync(file, piece); length > 0; length = readSync(file, piece))
      yield piece.subarray(0, length);
  } finally {
    closeSync(file);
  }
}
