import {cp, mkdir, mkdtemp, readdir, readFile, rename, rm} from "node:fs/promises";
import {join} from "node:path";
import {glob} from "tinyglobby";
import {sha256} from "../hash.js";
import {cacheFolder, PACKAGE_ROOT} from "../paths.js";
import type {Stage} from "./stage.js";

/**
 * Framework takes longer to bundle the libraries that pages import than to do all else, so bundles are kept. A stored
 * set is named by its number of files and never changed, so builds at the same time cannot tear it.
 */

const inStage = ({folder}: Stage): string => join(folder, "src/.observablehq/cache/_node");

async function largestSet(): Promise<{folder: string; size: number}> {
  const {dependencies} = JSON.parse(await readFile(join(PACKAGE_ROOT, "package.json"), "utf8"));
  const folder = join(cacheFolder(), "bundles", sha256(JSON.stringify(dependencies)));
  await mkdir(folder, {recursive: true});
  return {folder, size: Math.max(0, ...(await readdir(folder)).map(Number).filter(Number.isInteger))};
}

export async function restoreBundles(stage: Stage): Promise<void> {
  const {folder, size} = await largestSet();
  if (size > 0) await cp(join(folder, String(size)), inStage(stage), {recursive: true});
}

/** Call only after a finished build, when every bundle is whole. */
export async function storeBundles(stage: Stage): Promise<void> {
  const {folder, size} = await largestSet();
  const {length} = await glob("**", {cwd: inStage(stage)});
  if (length <= size) return;
  const draft = await mkdtemp(join(folder, "draft-"));
  await cp(inStage(stage), draft, {recursive: true});
  // Fails where another build got there first.
  await rename(draft, join(folder, String(length))).catch(() => rm(draft, {recursive: true}));
}
