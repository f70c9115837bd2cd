import {readFile, stat} from "node:fs/promises";
import {relative, resolve, sep} from "node:path";
import {glob, isDynamicPattern} from "tinyglobby";
import {EXTENSIONS} from "../src/tables/file-names.js";
import {InputError, quoted} from "../src/tables/input-error.js";
import {requireReadableFiles} from "../src/tables/limits.js";
import {type ByteRange, bytesOf, type SourceFile, sourceFile} from "../src/tables/raw-table.js";
import {isDataLoader, outputName} from "./data-loader.js";
import {download, requireHash} from "./download.js";
import {KeptOutput} from "./kept-outputs.js";
import {readPartOnThread} from "./node-engine.js";
import type {EntrySpec, Location} from "./project-schema.js";
import {readInParts, readRanges} from "./read-in-parts.js";

export async function readSources(
  folder: string,
  sources: EntrySpec["sources"],
): Promise<Record<string, SourceFile[]>> {
  const named = Object.entries(sources).map(async ([name, locations]) => {
    const files = (await Promise.all([locations].flat().map((location) => readLocation(folder, location)))).flat();
    // Two globs may match one file, whose rows must not count twice.
    return [name, [...new Map(files.map((file) => [`${file.name}/${file.part}`, file])).values()]];
  });
  return Object.fromEntries(await Promise.all(named));
}

async function readLocation(folder: string, location: Location): Promise<SourceFile[]> {
  if (typeof location !== "string" && "url" in location) return [await download(location.url, location.sha256)];
  const {path: pattern, sha256: expected, part} = typeof location === "string" ? {path: location} : location;
  const {paths, incidental} = await findFiles(folder, pattern);
  const files: SourceFile[] = [];
  const isLoader = isDataLoader(pattern);
  const names = paths.map((path) => relative(folder, isLoader ? outputName(path) : path).replaceAll(sep, "/"));
  // In turn, since a loader that has no output yet is run.
  const kept: Buffer[] = [];
  if (isLoader) for (const path of paths) kept.push(await readKept(folder, path));
  const sizes = await Promise.all(paths.map(async (path, at) => kept[at]?.length ?? (await stat(path)).size));
  const sized = names.map((name, at) => ({name, size: sizes[at]}));
  requireReadableFiles(pattern, sized);
  for (const [at, about] of sized.entries()) {
    const load = async (range?: ByteRange): Promise<Uint8Array> =>
      kept[at]?.subarray(range?.[0], range?.[1]) ?? (range ? readRanges(paths[at], [range]) : readFile(paths[at]));
    const file = await sourceFile({...about, incidental, part}, load);
    files.push(isLoader ? file : readInParts(file, paths[at], readPartOnThread));
  }
  if (expected) for (const file of files) requireHash(file.name, await bytesOf(file), expected);
  return files;
}

/** A command reads its sources several times. */
const noted = new Set<string>();

async function readKept(folder: string, loader: string): Promise<Buffer> {
  const output = new KeptOutput(folder, loader);
  const note = await output.staleness();
  if (note && !noted.has(note)) console.error(`note: ${note}`);
  if (note) noted.add(note);
  return output.read();
}

/** The paths and globs that the entries' sources name. */
export function sourcePatterns(studies: readonly EntrySpec[]): string[] {
  return studies
    .flatMap(({sources}) => Object.values(sources).flat())
    .flatMap((location) => (typeof location === "string" ? location : "path" in location ? location.path : []));
}

export async function dataLoaderOutputs(folder: string, studies: readonly EntrySpec[]): Promise<KeptOutput[]> {
  const patterns = sourcePatterns(studies).filter(isDataLoader);
  const found = await Promise.all(patterns.map((pattern) => findFiles(folder, pattern)));
  return [...new Set(found.flatMap(({paths}) => paths))].map((loader) => new KeptOutput(folder, loader));
}

async function findFiles(folder: string, pattern: string): Promise<{paths: string[]; incidental: boolean}> {
  if (/^https?:\/\//.test(pattern)) {
    throw new InputError(`${pattern} needs its hash. Write the source as {url: …, sha256: …}.`);
  }
  const path = resolve(folder, pattern);
  const found = await stat(path).catch(() => undefined);
  if (found && !found.isDirectory()) return {paths: [path], incidental: false};
  const options = {
    absolute: true,
    caseSensitiveMatch: !found,
    ignore: ["**/node_modules/**", "**/__MACOSX/**", "**/~$*"],
  };
  const paths = found
    ? await glob(`**/*.{${EXTENSIONS.join(",")}}`, {...options, cwd: path})
    : await glob(pattern, {...options, cwd: folder});
  if (paths.length > 0) return {paths: paths.sort(), incidental: found !== undefined};
  const problem = found ? "holds no data file" : isDynamicPattern(pattern) ? "matches no file" : "does not exist";
  throw new InputError(`${quoted(pattern)} ${problem} (looked from ${folder}). Correct the path.`);
}
