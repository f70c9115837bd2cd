import {FILES} from "../../data/files.js";
import {InputError, quoted} from "../../tables/input-error.js";
import {
  type Entry,
  type Failure,
  MANIFEST_FILE,
  type Manifest,
  type Results,
  resultsFile,
  tableFile,
} from "../manifest.js";

/** Fetches one of the files that the build wrote. */
export async function fetchFile(name: string): Promise<Response> {
  const response = await fetch(FILES[name]).catch(() => undefined);
  if (response?.ok) return response;
  const cause = response ? `HTTP ${response.status}` : "no connection";
  throw new InputError(`${name} could not be loaded (${cause}). Try again, or build or copy the site again.`);
}

async function fetchJson<Content extends object>(name: string): Promise<Content> {
  const content: Content | Failure = await (await fetchFile(name)).json();
  if ("error" in content) throw new InputError(content.error);
  return content;
}

export function fetchManifest(): Promise<Manifest> {
  return fetchJson(MANIFEST_FILE);
}

export async function fetchResults(name: string): Promise<Results> {
  if (Object.hasOwn(FILES, resultsFile(name))) return fetchJson(resultsFile(name));
  const names = (await fetchManifest()).entries.map(({entry}) => entry.name);
  throw new InputError(`This project has no study ${quoted(name)}. It has: ${names.join(", ")}.`);
}

/** An entry's tables as Parquet, by name. */
export async function fetchTables(entry: Entry): Promise<Record<string, Uint8Array<ArrayBuffer>>> {
  const tables = entry.tables.map(async ({name}) => {
    const response = await fetchFile(tableFile(entry.name, name));
    return [name, new Uint8Array(await response.arrayBuffer())];
  });
  return Object.fromEntries(await Promise.all(tables));
}
