import {randomBytes, randomUUID} from "node:crypto";
import {appendFileSync, closeSync, mkdirSync, openSync, rmSync, statSync, writeFileSync} from "node:fs";
import {join} from "node:path";
import {globSync} from "tinyglobby";
import {countUp, getOrAdd} from "../../src/tables/get-or-add.js";
import type {Body, Call} from "./call.js";
import {type Completion, faultIn, isFilterVerdict, reportedModel} from "./completion.js";
import {likenessOf, suitsLimit} from "./equivalent.js";
import type {Model} from "./settings.js";
import {type LineIndex, list, readFolder, STORE_VERSION, seal} from "./store-files.js";

const REPLY_FIELD = ',"reply":';
const MAX_JOURNAL_BYTES = 32 * 2 ** 20;
const SPARE_BYTES = 4 * 2 ** 20;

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
  private readonly likenesses = new Map<number[], {read: number; places: Map<string, number[]>}>();
  private readonly spares: number[] = [];
  private entries?: string[];

  constructor(readonly dir: string) {}

  /** The stored response that answers a call, whether under the call's own key or an equivalent one. */
  get(shelf: Shelf, call: Call): StoredResponse | undefined {
    const found = this.find(shelf, call);
    return found && JSON.parse(found.line);
  }

  reply(shelf: Shelf, call: Call): Completion | undefined {
    return this.find(shelf, call)?.reply;
  }

  /** How many responses a run holds under each name of a model. */
  countsByModel(shelf: Shelf): Map<string, number> {
    const counts = new Map<string, number>();
    for (const index of this.indexesOf(shelf)) {
      for (const [name, places] of index.byModel()) countUp(counts, name, places.length);
    }
    return counts;
  }

  /** What the server called this revision of a model in its first stored response. */
  reportedName(shelf: Shelf, {name, formerly, revision}: Model): string | undefined {
    for (const index of this.indexesOf(shelf)) {
      for (const place of [formerly, name].flatMap((one) => (one && index.byModel().get(one)) || [])) {
        const stored: StoredResponse = JSON.parse(index.line(place));
        if (stored.revision === String(revision) && stored.reply.model) return stored.reply.model;
      }
    }
    return undefined;
  }

  /**
   * Sets room aside on the disk for the calls that will be on their way if it fills up. So a disk that is full already
   * stops a run before anything is paid for. Call only inside `writing`.
   */
  setRoomAside({entry, run}: Shelf): void {
    mkdirSync(join(this.dir, entry, run), {recursive: true});
    const path = join(this.dir, entry, run, ".spare");
    const file = openSync(path, "w");
    this.spares.push(file);
    // The room is held for as long as the file is open, so even a killed run leaves nothing behind.
    rmSync(path);
    writeFileSync(file, randomBytes(SPARE_BYTES));
  }

  /** Changes whenever a response of this run is added. */
  fingerprint(run: string): string[] {
    const paths = globSync(`*/${run}/*.jsonl{,.gz}`, {cwd: this.dir, absolute: true}).sort();
    // A compressed file's name holds its hash, and a journal only grows.
    return paths.map((path) => `${path} ${statSync(path, {throwIfNoEntry: false})?.size}`);
  }

  /** Call only inside `writing`. If the disk is full, this keeps the reply in the room set aside, and still throws. */
  add(shelf: Shelf, call: Call, reply: Completion, milliseconds?: number): void {
    try {
      this.append(shelf, call, reply, milliseconds);
    } catch (error) {
      this.freeSpares();
      this.append(shelf, call, reply, milliseconds);
      throw error;
    }
  }

  private append({entry, run}: Shelf, call: Call, reply: Completion, milliseconds?: number): void {
    const {key, model, request, body} = call;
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
    // On loading, it starts to listen for Ctrl+C, which then has to wait for any long import.
    const {lock} = await import("proper-lockfile");
    const release = await lock(this.dir, options).catch((error) => {
      if (error.code !== "ELOCKED") throw error;
      onWait?.();
      return lock(this.dir, {...options, retries: {forever: true, minTimeout: 200, maxTimeout: 500}});
    });
    this.indexes.clear();
    this.likenesses.clear();
    this.entries = undefined;
    try {
      return await work(lost.signal);
    } finally {
      this.journals.clear();
      this.freeSpares();
      if (!lost.signal.aborted) await this.sealJournals().finally(release);
    }
  }

  private async sealJournals(): Promise<void> {
    for (const path of globSync("*/*/*.jsonl", {cwd: this.dir, absolute: true})) await seal(path);
  }

  private freeSpares(): void {
    for (const file of this.spares.splice(0)) closeSync(file);
  }

  /** Other entries' responses count too, so renaming or copying an entry costs nothing. */
  private *indexesOf({entry, run}: Shelf): Iterable<LineIndex> {
    yield this.index(entry, run);
    this.entries ??= list(this.dir);
    for (const other of this.entries) if (other !== entry) yield this.index(other, run);
  }

  private find(shelf: Shelf, call: Call): {line: string; reply: Completion} | undefined {
    for (const index of this.indexesOf(shelf)) {
      const line = index.get(call.key);
      const reply = line && replyIn(line);
      if (line && reply && isResult(reply)) return {line, reply};
    }
    const {key, model, request, body} = call;
    for (const name of model.formerly ? [model.name, model.formerly] : [model.name]) {
      let likeness: string | undefined;
      for (const index of this.indexesOf(shelf)) {
        if (!index.byModel().has(name)) continue;
        likeness ??= likenessOf(key, model.revision, request.sample ?? 0, {...body, model: model.id ?? name});
        for (const line of this.linesLike(index, name, likeness)) {
          const {request: asked, reply}: StoredResponse = JSON.parse(line);
          if (isResult(reply) && suitsLimit(call, asked, reply)) return {line, reply};
        }
      }
    }
    return undefined;
  }

  /** A model's requests are parsed only once one of its calls is not found by its key. */
  private linesLike(index: LineIndex, model: string, likeness: string): string[] {
    const places = index.byModel().get(model) as number[];
    const known = getOrAdd(this.likenesses, places, () => ({read: 0, places: new Map<string, number[]>()}));
    for (; known.read < places.length; known.read++) {
      const {key, revision, sample, request}: StoredResponse = JSON.parse(index.line(places[known.read]));
      getOrAdd(known.places, likenessOf(key, revision, sample, request), () => []).push(places[known.read]);
    }
    return (known.places.get(likeness) ?? []).map((place) => index.line(place));
  }

  private index(entry: string, run: string): LineIndex {
    return getOrAdd(this.indexes, `${entry}/${run}`, () => readFolder(join(this.dir, entry, run)));
  }
}

/** Parses only the line's last field, since the request before it is most of the line. */
function replyIn(line: string): Completion {
  try {
    return JSON.parse(line.slice(line.lastIndexOf(REPLY_FIELD) + REPLY_FIELD.length, -1));
  } catch {
    // The reply has a field of that name itself.
    return JSON.parse(line).reply;
  }
}

/** A server's passing failure that found its way into the store is no answer, and its call is still to be made. */
function isResult(reply: Completion): boolean {
  const fault = faultIn(reply);
  return !fault || isFilterVerdict(fault);
}
