import {hash} from "node:crypto";
import {existsSync, readdirSync, readFileSync, rmSync} from "node:fs";
import {basename, dirname, join} from "node:path";
import {gunzipSync, gzipSync} from "node:zlib";
import writeFileAtomic from "write-file-atomic";
import {getOrAdd} from "../../src/tables/get-or-add.js";
import {InputError, messageOf} from "../../src/tables/input-error.js";

export const STORE_VERSION = 1;

const LINE_START = `{"version":${STORE_VERSION},"key":"`;
const KEY_LENGTH = 32;
const MODEL_START = LINE_START.length + KEY_LENGTH + '","model":'.length;
const NEWLINE = 10;

/** Lines by key. They stay as bytes, with no object for each, until they are asked for. */
export class LineIndex {
  private readonly places = new Map<string, number>();
  private readonly files: Buffer[] = [];
  private readonly starts: number[] = [];
  private readonly models = new Map<string, number[]>();
  private grouped = 0;

  /** `bytes` holds whole lines. A key that is known keeps its line. */
  add(bytes: Buffer, path: string): void {
    for (let start = 0; start < bytes.length; start = bytes.indexOf(NEWLINE, start) + 1 || bytes.length) {
      const head = bytes.toString("latin1", start, start + LINE_START.length + KEY_LENGTH);
      if (!head.startsWith(LINE_START)) {
        throw new InputError(
          `${path} is not a version ${STORE_VERSION} response file. Upgrade Recount, or move the file away.`,
        );
      }
      const key = head.slice(LINE_START.length);
      if (!this.places.has(key)) this.places.set(key, this.starts.length);
      this.starts.push(start);
      this.files.push(bytes);
    }
  }

  get(key: string): string | undefined {
    const place = this.places.get(key);
    return place === undefined ? undefined : this.line(place);
  }

  /** The places of each model's lines, by the project's name for it. */
  byModel(): Map<string, number[]> {
    for (; this.grouped < this.starts.length; this.grouped++) {
      const [bytes, start] = [this.files[this.grouped], this.starts[this.grouped] + MODEL_START];
      const name = bytes.toString("utf8", start, bytes.indexOf(',"revision":', start));
      getOrAdd(this.models, JSON.parse(name), () => []).push(this.grouped);
    }
    return this.models;
  }

  line(place: number): string {
    const bytes = this.files[place];
    const end = bytes.indexOf(NEWLINE, this.starts[place]);
    return bytes.toString("utf8", this.starts[place], end < 0 ? bytes.length : end);
  }
}

export function list(folder: string): string[] {
  if (!existsSync(folder)) return [];
  const visible = readdirSync(folder).filter((name) => !name.startsWith("."));
  return visible.sort();
}

/** File names start with their time, so where a merge brings two responses to one call, the earlier file's wins. */
export function readFolder(folder: string): LineIndex {
  const index = new LineIndex();
  for (const name of list(folder).filter((name) => /\.jsonl(\.gz)?$/.test(name))) {
    const bytes = readLines(join(folder, name));
    if (!bytes) return readFolder(folder);
    index.add(bytes, join(folder, name));
  }
  return index;
}

/** Gives undefined for a journal that a writer has just compressed. */
function readLines(path: string): Buffer | undefined {
  const isJournal = path.endsWith(".jsonl");
  try {
    const bytes = readFileSync(path);
    // A crash can tear a journal's line. A compressed file has a checksum.
    return isJournal ? Buffer.from(String(bytes).split("\n").flatMap(ifWhole).join("")) : inflate(bytes);
  } catch (error) {
    if (isJournal && !list(dirname(path)).includes(basename(path))) return undefined;
    throw new InputError(`${path} cannot be read (${messageOf(error)}). Restore it from version control or a backup.`);
  }
}

function ifWhole(line: string): string[] {
  try {
    JSON.parse(line);
    return [`${line}\n`];
  } catch {
    return [];
  }
}

/** A gzip file ends with its size when inflated. One chunk of that size saves holding the lines twice. */
function inflate(bytes: Buffer): Buffer {
  return gunzipSync(bytes, {chunkSize: Math.min(bytes.readUInt32LE(bytes.length - 4), 2 ** 26) + 64});
}

export async function seal(journal: string): Promise<void> {
  const bytes = readLines(journal) ?? Buffer.alloc(0);
  // Named by content, so that no compressed file is ever replaced by a different one.
  const name = `${basename(journal, ".jsonl").split("-")[0]}-${hash("sha256", bytes).slice(0, 8)}.jsonl.gz`;
  if (bytes.length > 0) await writeFileAtomic(join(dirname(journal), name), gzipSync(bytes));
  rmSync(journal, {force: true});
}
