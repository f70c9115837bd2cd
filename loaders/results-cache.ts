import {existsSync, readFileSync, rmSync, statSync} from "node:fs";
import {mkdir, readFile} from "node:fs/promises";
import {dirname, join, resolve} from "node:path";
import {deserialize, serialize} from "node:v8";
import {globSync} from "tinyglobby";
import writeFileAtomic from "write-file-atomic";
import {once} from "../src/study/once.js";
import {type KeptFile, keepFile} from "./content.js";
import {sha256} from "./hash.js";
import {cacheFolder, INSTALLED_CODE, PACKAGE_ROOT} from "./paths.js";

/** Changes with any code that could change a result, so that no release number has to be trusted. */
const codeHash = once((): string => {
  const patterns = [
    "package.json",
    "loaders/**/*.{ts,js}",
    "site/code.ts",
    "src/{stats,tables,study,analysis,engine,studies}/**/*.ts",
  ];
  const paths = globSync(patterns, {cwd: PACKAGE_ROOT, absolute: true}).sort();
  return sha256(Buffer.concat(paths.map((path) => readFileSync(path))));
});

/** Stores a large part of a value as a file of its own, which lasts as long as the value does. */
export type Keep = (pieces: Iterable<Uint8Array>) => KeptFile;

/**
 * Reuses the value last stored in `slot` if its inputs and Recount's code are unchanged. Contents decide, never
 * modification times. A slot holds one value, so the cache does not grow with edits.
 */
export async function cached<Value>(
  slot: string,
  inputs: unknown,
  compute: (keep: Keep) => Promise<Value>,
): Promise<Value> {
  const [path, installed] = [cacheFolder(), INSTALLED_CODE].map((folder) => join(folder, "results", sha256(slot)));
  const key = sha256(JSON.stringify([codeHash(), inputs]));
  for (const place of [path, installed]) {
    const stored = await readFile(place)
      .then(deserialize)
      .catch(() => undefined);
    if (stored?.key === key && stored.files.every(existsSync)) return stored.value;
  }
  const [folder, started] = [resolve(`${path}-files`), Date.now()];
  const files: string[] = [];
  const value = await compute((pieces) => {
    const kept = keepFile(folder, pieces);
    files.push(kept.path);
    return kept;
  });
  await mkdir(dirname(path), {recursive: true});
  await writeFileAtomic(path, serialize({key, value, files}), {fsync: false});
  // A newer file is this value's, or one that another process is writing.
  for (const file of globSync("*", {cwd: folder, absolute: true})) {
    const written = statSync(file, {throwIfNoEntry: false})?.mtimeMs ?? started;
    if (written < started && !files.includes(resolve(file))) rmSync(file, {force: true});
  }
  return value;
}
