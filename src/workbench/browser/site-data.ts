import type {Entry} from "../../engine/entry.js";
import type {Claim} from "../../publish/claims/claim.js";
import {
  CLAIMS_FILE,
  type Failure,
  MANIFEST_FILE,
  type Manifest,
  type Pending,
  type Results,
  resultsFile,
  tableFile,
  textlessFile,
} from "../../publish/manifest.js";
import {MANUSCRIPT_FILE, type Manuscript} from "../../publish/paper/manuscript.js";
import {PROVENANCE_FILE, type Provenance} from "../../publish/provenance.js";
import {type Exchange, exchangeFile, unpackExchanges} from "../../study/exchange.js";
import {InputError, quoted} from "../../tables/input-error.js";
import {sha256} from "./sha256.js";
import {FILES} from "./site.js";

/** Fetches one of the files that the build wrote. */
async function fetchFile(name: string): Promise<Response> {
  const response = await fetch(FILES[name]).catch(() => undefined);
  if (response?.ok) return response;
  const cause = response ? `HTTP ${response.status}` : "no connection";
  throw new InputError(`${name} could not be loaded (${cause}). Try again, or build or copy the site again.`);
}

const POLL_MS = 200;

/** Waits while a preview is still making the file, unless what there is of it `isEnough`. */
async function fetchJson<Content extends object>(
  name: string,
  isEnough = (_: Partial<Content>): boolean => false,
): Promise<Content> {
  for (;;) {
    const content: Content | Failure = await (await fetchFile(name)).json();
    if ("error" in content) throw new InputError(content.error);
    if (!("pending" in content) || isEnough(content)) return content;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

export function fetchManifest(): Promise<Manifest> {
  return fetchJson(MANIFEST_FILE);
}

/** As soon as it has one entry. */
export function fetchManifestSoFar(): Promise<Manifest & Partial<Pending>> {
  return fetchJson<Manifest>(MANIFEST_FILE, ({entries = []}) => entries.length > 0);
}

export function fetchClaims(): Promise<Claim[]> {
  return fetchJson(CLAIMS_FILE);
}

export async function fetchManuscript(): Promise<Manuscript | undefined> {
  return Object.hasOwn(FILES, MANUSCRIPT_FILE) ? fetchJson<Manuscript>(MANUSCRIPT_FILE) : undefined;
}

export function fetchProvenance(): Promise<Provenance> {
  return fetchJson(PROVENANCE_FILE);
}

export async function fetchResults(name: string): Promise<Results> {
  if (Object.hasOwn(FILES, resultsFile(name))) return fetchJson(resultsFile(name));
  const names = (await fetchManifest()).entries.map(({entry}) => entry.name);
  throw new InputError(`This project has no study ${quoted(name)}. It has: ${names.join(", ")}.`);
}

/** A file's bytes, provided that they have the hash that the build recorded. */
export async function fetchVerified(name: string, expected: string): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(await (await fetchFile(name)).arrayBuffer());
  const actual = await sha256(bytes);
  if (actual === expected) return bytes;
  throw new InputError(
    `${name} is damaged or was changed after the build: its SHA-256 starts ${actual.slice(0, 12)}, ` +
      `not ${expected.slice(0, 12)}. Get a fresh copy of the site.`,
  );
}

/** An entry's tables as Parquet, by name. */
export async function fetchTables(entry: Entry, needsText = true): Promise<Record<string, Uint8Array<ArrayBuffer>>> {
  const tables = entry.tables.map(async ({name, sha256, textlessSha256}) => [
    name,
    textlessSha256 && !needsText
      ? await fetchVerified(textlessFile(entry.name, name), textlessSha256)
      : await fetchVerified(tableFile(entry.name, name), sha256),
  ]);
  return Object.fromEntries(await Promise.all(tables));
}

const exchangeFiles = new Map<string, Promise<Record<string, Exchange>>>();

async function exchangeHashes(entry: string): Promise<Record<string, string>> {
  return (await fetchProvenance()).entries.find((one) => one.entry.name === entry)?.exchanges ?? {};
}

async function fetchExchangeFile(entry: string, name: string): Promise<Record<string, Exchange>> {
  const hash = (await exchangeHashes(entry))[name];
  if (!hash) throw new InputError("This site holds no exchanges for these rows.");
  return unpackExchanges(await fetchVerified(name, hash));
}

/** All of an entry's exchanges, for a worker to unpack. */
export async function fetchPackedExchanges({name, responses}: Entry): Promise<Uint8Array<ArrayBuffer>[]> {
  const hashes = responses ? await exchangeHashes(name) : {};
  return Promise.all(Object.entries(hashes).map(([file, hash]) => fetchVerified(file, hash)));
}

export async function fetchExchange(entry: string, id: string): Promise<Exchange> {
  const name = exchangeFile(entry, id);
  const file = exchangeFiles.get(name) ?? fetchExchangeFile(entry, name);
  exchangeFiles.set(name, file);
  // A failed download is tried again the next time.
  file.catch(() => exchangeFiles.delete(name));
  const exchange = (await file)[id];
  if (!exchange) throw new InputError(`The exchange ${id} is not among this study's recorded responses.`);
  return exchange;
}
