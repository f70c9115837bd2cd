import {mkdir, readFile} from "node:fs/promises";
import {dirname, join, posix} from "node:path";
import writeFileAtomic from "write-file-atomic";
import {InputError, messageOf} from "../src/tables/input-error.js";
import {requireReadableSize} from "../src/tables/limits.js";
import type {SourceFile} from "../src/tables/raw-table.js";
import {sha256} from "./hash.js";
import {cacheFolder} from "./paths.js";

const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;

export function requireHash(name: string, bytes: Uint8Array, expected: string): void {
  const actual = sha256(bytes);
  if (actual === expected.toLowerCase()) return;
  throw new InputError(
    `${name} has the SHA-256 ${actual}, but recount.yaml expects ${expected}. ` +
      "Get the original file or, if the change is meant, update `sha256`.",
  );
}

export function downloadPath(hash: string): string {
  return join(cacheFolder(), "downloads", hash.toLowerCase());
}

/** The cache is keyed by hash, so a file is fetched once whatever its address, and never trusted unchecked. */
export async function download(url: string, hash: string): Promise<SourceFile> {
  const name = posix.basename(new URL(url).pathname);
  const path = downloadPath(hash);
  const cached = await readFile(path).catch(() => undefined);
  if (cached && sha256(cached) === hash.toLowerCase()) return {name, bytes: cached};
  const bytes = await fetchBytes(url).catch((error) => {
    if (error instanceof InputError) throw error;
    const reason = messageOf(error.cause ?? error);
    throw new InputError(`${url} could not be fetched (${reason}). Check the address, or save the file as ${path}.`);
  });
  requireHash(url, bytes, hash);
  await mkdir(dirname(path), {recursive: true});
  await writeFileAtomic(path, bytes);
  return {name, bytes};
}

async function fetchBytes(url: string): Promise<Buffer> {
  const response = await fetch(url, {signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS)});
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return readUpToLimit(url, (response.body ?? []) as AsyncIterable<Uint8Array>);
}

export async function readUpToLimit(name: string, stream: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    requireReadableSize(name, size);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
