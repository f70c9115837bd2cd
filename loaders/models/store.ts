import {hash, randomUUID} from "node:crypto";
import {appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync} from "node:fs";
import {basename, dirname, join} from "node:path";
import {gunzipSync, gzipSync} from "node:zlib";
import {lock} from "proper-lockfile";
import {globSync} from "tinyglobby";
import writeFileAtomic from "write-file-atomic";
import {InputError, messageOf} from "../../src/tables/input-error.js";
import type {Body, Call} from "./call.js";
import type {Completion} from "./completion.js";

const VERSION = 1;
const LINE_START = `{"version":${VERSION},"key":"`;
const KEY_LENGTH = 32;
const MAX_JOURNAL_BYTES = 32 * 2 ** 20;

export interface StoredResponse {
  version: number;
  key: string;
  model: string;
  revision: string;
  sample: number;
  time: string;
  /** How long the call took. A batch does not say. */
  milliseconds?: number;
  request: Body;
  reply: Completion;
}

/** Where in the store a study's responses go. */
export interface Shelf {
  entry: string;
  run: string;
}

/** Lines stay as bytes until they are asked for. */
type Index = Map<string, Buffer>;

/**
 * Responses in `<dir>/<entry>/<run>/`. Each is appended to a journal (`.jsonl`) the moment it arrives, and a finished
 * journal becomes a `.jsonl.gz` that never changes, so two branches that both collect merge without conflict.
 */
export class Store {
  private readonly indexes = new Map<string, Index>();
  private readonly journals = new Map<string, {path: string; bytes: number}>();
  private entries?: string[];

  constructor(readonly dir: string) {}

  /** Other entries' responses count too, so renaming or copying an entry costs nothing. */
  get({entry, run}: Shelf, key: string): StoredResponse | undefined {
    let line = this.index(entry, run).get(key);
    if (!line) {
      this.entries ??= list(this.dir);
      for (const other of this.entries) line ??= this.index(other, run).get(key);
    }
    return line && JSON.parse(line.toString());
  }

  /** Changes whenever a response of this run is added. */
  fingerprint(run: string): string[] {
    const paths = globSync(`*/${run}/*.jsonl{,.gz}`, {cwd: this.dir, absolute: true}).sort();
    // A compressed file's name holds its hash, and a journal only grows.
    return paths.map((path) => `${path} ${statSync(path, {throwIfNoEntry: false})?.size}`);
  }

  /** Call only inside `writing`. */
  add({entry, run}: Shelf, {key, model, request, body}: Call, reply: Completion, milliseconds?: number): void {
    const time = new Date().toISOString();
    const about = {model: model.name, revision: String(model.revision), sample: request.sample ?? 0};
    const response: StoredResponse = {version: VERSION, key, ...about, time, milliseconds, request: body, reply};
    const line = Buffer.from(`${JSON.stringify(response)}\n`);
    const folder = join(this.dir, entry, run);
    let journal = this.journals.get(folder);
    if (!journal) {
      mkdirSync(folder, {recursive: true});
      this.entries = undefined;
      journal = {path: join(folder, `${time.replace(/\W/g, "")}-${randomUUID().slice(0, 8)}.jsonl`), bytes: 0};
    }
    // After a failed write, the next line must not be glued to a torn one.
    this.journals.delete(folder);
    appendFileSync(journal.path, line);
    this.index(entry, run).set(key, line);
    journal.bytes += line.length;
    if (journal.bytes < MAX_JOURNAL_BYTES) this.journals.set(folder, journal);
  }

  /** Runs `work` as the only writer, with all that earlier writers stored, then compresses the journals. */
  async writing<Result>(work: (lost: AbortSignal) => Promise<Result>, onWait?: () => void): Promise<Result> {
    mkdirSync(this.dir, {recursive: true});
    const lost = new AbortController();
    const options = {
      lockfilePath: join(this.dir, ".lock"),
      stale: 10_000,
      update: 1000,
      onCompromised: () => lost.abort("Another run took over the store."),
    };
    const release = await lock(this.dir, options).catch((error) => {
      if (error.code !== "ELOCKED") throw error;
      onWait?.();
      return lock(this.dir, {...options, retries: {forever: true, minTimeout: 200, maxTimeout: 500}});
    });
    this.indexes.clear();
    this.entries = undefined;
    try {
      return await work(lost.signal);
    } finally {
      this.journals.clear();
      if (!lost.signal.aborted) {
        for (const path of globSync("*/*/*.jsonl", {cwd: this.dir, absolute: true})) await seal(path);
        await release();
      }
    }
  }

  private index(entry: string, run: string): Index {
    const shelf = `${entry}/${run}`;
    let index = this.indexes.get(shelf);
    if (!index) {
      index = readFolder(join(this.dir, entry, run));
      this.indexes.set(shelf, index);
    }
    return index;
  }
}

function list(folder: string): string[] {
  if (!existsSync(folder)) return [];
  const visible = readdirSync(folder).filter((name) => !name.startsWith("."));
  return visible.sort();
}

/** File names start with their time, so where a merge brings two responses to one call, the earlier file's wins. */
function readFolder(folder: string): Index {
  const index: Index = new Map();
  for (const name of list(folder).filter((name) => /\.jsonl(\.gz)?$/.test(name))) {
    const lines = readLines(join(folder, name));
    if (!lines) return readFolder(folder);
    for (const line of lines) {
      const key = line.toString("latin1", LINE_START.length, LINE_START.length + KEY_LENGTH);
      if (!index.has(key)) index.set(key, line);
    }
  }
  return index;
}

/** Gives undefined for a journal that a writer has just compressed. */
function readLines(path: string): Buffer[] | undefined {
  const isJournal = path.endsWith(".jsonl");
  let bytes: Buffer;
  try {
    bytes = isJournal ? readFileSync(path) : gunzipSync(readFileSync(path), {chunkSize: 2 ** 20});
  } catch (error) {
    if (isJournal && !list(dirname(path)).includes(basename(path))) return undefined;
    throw new InputError(`${path} cannot be read (${messageOf(error)}). Restore it from version control or a backup.`);
  }
  const lines: Buffer[] = [];
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(10, start) + 1 || bytes.length;
    const line = bytes.subarray(start, end);
    start = end;
    // A crash can tear a journal's line. A compressed file has a checksum.
    if (isJournal && !isJson(line)) continue;
    if (line.toString("latin1", 0, LINE_START.length) !== LINE_START) {
      throw new InputError(
        `${path} is not a version ${VERSION} response file. Upgrade Recount, or move the file away.`,
      );
    }
    lines.push(line.at(-1) === 10 ? line : Buffer.from(`${line}\n`));
  }
  return lines;
}

function isJson(line: Buffer): boolean {
  try {
    JSON.parse(line.toString());
    return true;
  } catch {
    return false;
  }
}

async function seal(journal: string): Promise<void> {
  const bytes = Buffer.concat(readLines(journal) ?? []);
  // Named by content, so that no compressed file is ever replaced by a different one.
  const name = `${basename(journal, ".jsonl").split("-")[0]}-${hash("sha256", bytes).slice(0, 8)}.jsonl.gz`;
  if (bytes.length > 0) await writeFileAtomic(join(dirname(journal), name), gzipSync(bytes));
  rmSync(journal, {force: true});
}
