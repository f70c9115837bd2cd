import {existsSync} from "node:fs";
import {cp, mkdir, mkdtemp, readFile, rename, rm} from "node:fs/promises";
import {dirname, join} from "node:path";
import {sha256} from "../hash.js";
import {cacheFolder, PACKAGE_ROOT} from "../paths.js";
import type {Stage} from "./stage.js";

/** Framework takes longer to bundle the libraries that pages import than to do all else, so bundles are kept. */

const inStage = ({folder}: Stage): string => join(folder, "src/.observablehq/cache/_node");

/** A stored set is never changed, so builds at the same time cannot tear it. */
async function storedAt({files}: Stage): Promise<string> {
  const code = [...files].flatMap(([path, bytes]) => (/\.(ts|js|md)$/.test(path) ? bytes.toString() : [])).join("\n");
  const imported = new Set(code.match(/(?<=(?:from |import\(|resolve\()")[@a-z][\w@./-]*(?=")/g));
  const {dependencies} = JSON.parse(await readFile(join(PACKAGE_ROOT, "package.json"), "utf8"));
  return join(cacheFolder(), "bundles", sha256(JSON.stringify([dependencies, [...imported].sort()])));
}

export async function restoreBundles(stage: Stage): Promise<void> {
  const stored = await storedAt(stage);
  if (existsSync(stored)) await cp(stored, inStage(stage), {recursive: true});
}

/** Call only after a finished build, when every bundle is whole. */
export async function storeBundles(stage: Stage): Promise<void> {
  const stored = await storedAt(stage);
  if (existsSync(stored)) return;
  await mkdir(dirname(stored), {recursive: true});
  const draft = await mkdtemp(`${stored}-`);
  await cp(inStage(stage), draft, {recursive: true});
  // Fails where another build got there first.
  await rename(draft, stored).catch(() => rm(draft, {recursive: true}));
}
