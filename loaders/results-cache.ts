import {readFileSync} from "node:fs";
import {mkdir, readFile} from "node:fs/promises";
import {dirname, join} from "node:path";
import {deserialize, serialize} from "node:v8";
import {globSync} from "tinyglobby";
import writeFileAtomic from "write-file-atomic";
import {once} from "../src/study/once.js";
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

/**
 * Reuses the value last stored in `slot` if its inputs and Recount's code are unchanged. Contents decide, never
 * modification times. A slot holds one value, so the cache does not grow with edits.
 */
export async function cached<Value>(slot: string, inputs: unknown, compute: () => Promise<Value>): Promise<Value> {
  const [path, installed] = [cacheFolder(), INSTALLED_CODE].map((folder) => join(folder, "results", sha256(slot)));
  const key = sha256(JSON.stringify([codeHash(), inputs]));
  for (const place of [path, installed]) {
    const stored = await readFile(place)
      .then(deserialize)
      .catch(() => undefined);
    if (stored?.key === key) return stored.value;
  }
  const value = await compute();
  await mkdir(dirname(path), {recursive: true});
  await writeFileAtomic(path, serialize({key, value}), {fsync: false});
  return value;
}
