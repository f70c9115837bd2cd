import {readFile} from "node:fs/promises";
import {createRequire} from "node:module";
import {join, posix} from "node:path";
import {gunzipSync} from "node:zlib";
import {glob} from "tinyglobby";
import type {SourceFile} from "../src/tables/raw-table.js";
import {countRows} from "../src/tables/read-file.js";
import type {Results} from "../src/workbench/manifest.js";
import type {EntryProvenance, InputInfo, Provenance} from "../src/workbench/provenance.js";
import {sha256} from "./hash.js";
import {STORE_FOLDER} from "./models/project-jobs.js";
import type {Project} from "./project.js";
import type {EntrySpec} from "./project-schema.js";
import type {BuiltEntry} from "./workspace.js";

/** An entry's results as the site serves them. */
export function resultsBytes({entry, analysis, levels}: Results): Uint8Array {
  return Buffer.from(JSON.stringify({entry, analysis, levels} satisfies Results));
}

export async function describeInputs(spec: EntrySpec, sources: Record<string, SourceFile[]>): Promise<InputInfo[]> {
  const files = [
    ...new Map(Object.values(sources).flatMap((files) => files.map((file) => [file.name, file]))).values(),
  ];
  const names = publicNames(files.map(({name}) => name));
  const inputs: InputInfo[] = [];
  for (const [index, file] of files.entries()) {
    inputs.push({
      name: names[index],
      bytes: file.bytes.length,
      sha256: sha256(file.bytes),
      rows: await countRows(file),
    });
  }
  return [...inputs, ...(await storedResponses(spec))];
}

/** The way to a file outside the project may pass through its owner's name, so only what tells files apart is kept. */
function publicNames(names: string[]): string[] {
  const isOutside = (name: string): boolean => /^(\.\.\/|[a-z]:)/i.test(name);
  const outside = names.filter(isOutside);
  const ending = (name: string, parts: number): string => name.split("/").slice(-parts).join("/");
  let parts = 1;
  while (new Set(outside.map((name) => ending(name, parts))).size < outside.length) parts++;
  return names.map((name) => (isOutside(name) ? `…/${ending(name, parts)}` : name));
}

async function storedResponses({name, collect, recording}: EntrySpec): Promise<InputInfo[]> {
  if (!collect || !recording) return [];
  const paths = await glob(`${name}/${collect.run}/*.jsonl{,.gz}`, {cwd: recording.store});
  return Promise.all(
    paths.sort().map(async (path) => {
      const bytes = await readFile(join(recording.store, path));
      const lines = path.endsWith(".gz") ? gunzipSync(bytes) : bytes;
      let rows = 0;
      for (let end = lines.indexOf("\n"); end >= 0; end = lines.indexOf("\n", end + 1)) rows++;
      return {name: posix.join(STORE_FOLDER, path), bytes: bytes.length, sha256: sha256(bytes), rows};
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
      generation: generationOf(spec),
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
