import {randomUUID} from "node:crypto";
import {appendFileSync, mkdirSync, statSync} from "node:fs";
import {join} from "node:path";
import {lock} from "proper-lockfile";
import {globSync} from "tinyglobby";
import type {Body, Call} from "./call.js";
import {type Completion, reportedModel} from "./completion.js";
import {type LineIndex, list, readFolder, STORE_VERSION, seal} from "./store-files.js";

const REPLY_FIELD = ',"reply":';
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

/**
 * Responses in `<dir>/<entry>/<run>/`. Each is appended to a journal (`.jsonl`) the moment it arrives, and a finished
 * journal becomes a `.jsonl.gz` that never changes, so two branches that both collect merge without conflict.
 */
export class Store {
  private readonly indexes = new Map<string, LineIndex>();
  private readonly journals = new Map<string, {path: string; bytes: number}>();
  private entries?: string[];

  constructor(readonly dir: string) {}

  get(shelf: Shelf, key: string): StoredResponse | undefined {
    const line = this.line(shelf, key);
    return line && JSON.parse(line);
  }

  /** Parses only the line's last field, since the request before it is most of the line. */
  reply(shelf: Shelf, key: string): Completion | undefined {
    const line = this.line(shelf, key);
    if (!line) return undefined;
    try {
      return JSON.parse(line.slice(line.lastIndexOf(REPLY_FIELD) + REPLY_FIELD.length, -1));
    } catch {
      // The reply has a field of that name itself.
      return JSON.parse(line).reply;
    }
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
    // The store is committed and published, so it holds no path of this machine.
    const exchange = {
      request: {...body, model: reportedModel(String(body.model))},
      reply: {...reply, model: reportedModel(reply.model)},
    };
    const response: StoredResponse = {version: STORE_VERSION, key, ...about, time, milliseconds, ...exchange};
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
    this.index(entry, run).add(line, journal.path);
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

  /** Other entries' responses count too, so renaming or copying an entry costs nothing. */
  private line({entry, run}: Shelf, key: string): string | undefined {
    let line = this.index(entry, run).get(key);
    if (line) return line;
    this.entries ??= list(this.dir);
    for (const other of this.entries) line ??= this.index(other, run).get(key);
    return line;
  }

  private index(entry: string, run: string): LineIndex {
    const shelf = `${entry}/${run}`;
    let index = this.indexes.get(shelf);
    if (!index) {
      index = readFolder(join(this.dir, entry, run));
      this.indexes.set(shelf, index);
    }
    return index;
  }
}
