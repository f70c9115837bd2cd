import {createHash} from "node:crypto";
import {readFile} from "node:fs/promises";
import {createRequire} from "node:module";
import {join} from "node:path";
import {gunzipSync} from "node:zlib";
import {glob} from "tinyglobby";
import type {Entry} from "../src/engine/entry.js";
import type {Results} from "../src/publish/manifest.js";
import type {EntryProvenance, InputInfo, Provenance} from "../src/publish/provenance.js";
import {sum} from "../src/stats/vectors.js";
import type {Exclusion} from "../src/study/estimate.js";
import {getOrAdd} from "../src/tables/get-or-add.js";
import {bytesOf, PIECE_BYTES, type SourceFile} from "../src/tables/raw-table.js";
import {countRows} from "../src/tables/read-file.js";
import {redactAll} from "../src/tables/redact.js";
import {sha256} from "./hash.js";
import type {Project} from "./project.js";
import type {EntrySpec} from "./project-schema.js";
import type {BuiltEntry} from "./workspace.js";

/** An entry's results as the site serves them. */
export function resultsBytes({entry, analysis, levels}: Results): Uint8Array {
  return Buffer.from(JSON.stringify({entry, analysis, levels} satisfies Results));
}

type FileFacts = {bytes: number; sha256: string; rows?: number};

const digests = new WeakMap<SourceFile, Promise<FileFacts>>();

export function digestOf(file: SourceFile): Promise<FileFacts> {
  return getOrAdd(digests, file, async () => {
    const [hash, bytes] = [createHash("sha256"), file.size ?? file.bytes.length];
    for (let from = 0; from < bytes; from += PIECE_BYTES) hash.update(await bytesOf(file, [from, from + PIECE_BYTES]));
    return {bytes, sha256: hash.digest("hex")};
  });
}

/** Files and folders are often named after people, so a source is known by its name in the project alone. */
export async function describeInputs(spec: EntrySpec, sources: Record<string, SourceFile[]>): Promise<InputInfo[]> {
  const inputs: InputInfo[] = [];
  for (const [name, files] of Object.entries(sources)) {
    const facts: FileFacts[] = [];
    for (const file of files) facts.push({...(await digestOf(file)), rows: await countRows(file)});
    inputs.push(together(name, facts));
  }
  const responses = await storedResponses(spec);
  return responses.length > 0 ? [...inputs, together("stored model responses", responses)] : inputs;
}

function together(name: string, files: readonly FileFacts[]): InputInfo {
  const rows = files.flatMap(({rows}) => rows ?? []);
  return {
    name,
    bytes: sum(files.map(({bytes}) => bytes)),
    rows: rows.length > 0 ? sum(rows) : undefined,
    sha256: files.map(({sha256}) => sha256).sort(),
  };
}

/** Counts the rows that were left out of a file under the name of its source. */
export function bySource({excluded, tables}: Entry, sources: Record<string, SourceFile[]>): Exclusion[] {
  const merged = new Map<string, Exclusion>();
  const sourceOf = (place: string): string =>
    Object.keys(sources).find((source) => sources[source].some(({name}) => place.startsWith(name))) ?? "the sources";
  for (const {table: place, reason, count} of excluded) {
    const table = /[./]/.test(place) && !tables.some(({name}) => name === place) ? sourceOf(place) : place;
    getOrAdd(merged, `${table}\0${reason}`, () => ({table, reason, count: 0})).count += count;
  }
  return [...merged.values()];
}

async function storedResponses({name, collect, recording}: EntrySpec): Promise<FileFacts[]> {
  if (!collect || !recording) return [];
  const paths = await glob(`${name}/${collect.run}/*.jsonl{,.gz}`, {cwd: recording.store});
  return Promise.all(
    paths.map(async (path) => {
      const bytes = await readFile(join(recording.store, path));
      const lines = path.endsWith(".gz") ? gunzipSync(bytes) : bytes;
      let rows = 0;
      for (let end = lines.indexOf("\n"); end >= 0; end = lines.indexOf("\n", end + 1)) rows++;
      return {bytes: bytes.length, sha256: sha256(bytes), rows};
    }),
  );
}

export function provenanceOf(project: Project, built: readonly BuiltEntry[]): Provenance {
  const entries = built.map((results): EntryProvenance => {
    const {entry, analysis, inputs, exchanges = {}} = results;
    const spec = project.studies.find(({name}) => name === entry.name) as EntrySpec;
    return {
      entry: {...entry, excluded: analysis.excluded},
      inputs,
      settings: analysis.settings,
      generation: redactAll(generationOf(spec)),
      exchanges: Object.fromEntries(Object.entries(exchanges).map(([name, bytes]) => [name, sha256(bytes)])),
      estimates: {count: analysis.estimates.length, sha256: sha256(resultsBytes(results))},
    };
  });
  return {recount: createRequire(import.meta.url)("../package.json").version, entries};
}

/** Of a model, only what shapes its replies: never its address or the name of its key. */
function generationOf({simulate, collect, recording}: EntrySpec): Record<string, unknown> {
  const models = (collect?.models ?? []).map((name) => {
    const {server, thinking_tokens, omit, body} = recording?.models[name] ?? {};
    return [`model ${name}`, withoutEmpty({server, thinking_tokens: thinking_tokens || undefined, omit, body})];
  });
  return withoutEmpty({simulation: simulate, ...collect, models: undefined, ...Object.fromEntries(models)});
}

function withoutEmpty(record: Record<string, unknown>): Record<string, unknown> {
  const isEmpty = (value: unknown): boolean => ["{}", "[]", undefined].includes(JSON.stringify(value));
  return Object.fromEntries(Object.entries(record).filter(([, value]) => !isEmpty(value)));
}
