import {createHash} from "node:crypto";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
} from "node:fs";
import {dirname, join, posix} from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import {type Content, hashOfFile, isKept, type OnDisk, piecesOf, writeContent} from "../loaders/content.js";
import {InputError, listed} from "../src/tables/input-error.js";

/** By path within a folder, with forward slashes. */
export type OutputFiles = ReadonlyMap<string, string | Content>;

const insidePath = z.string().refine((path) => !/(^|[\\/])\.\.([\\/]|$)/.test(path));
/** Each file that Recount wrote, with its hash. While it is being replaced, it has both the old and the new one. */
const recordSchema = z.object({version: z.literal(1), files: z.record(insidePath, z.array(z.string()))});
export type Written = z.output<typeof recordSchema>["files"];

export function readWritten(folder: string, record: string): Written | undefined {
  try {
    return recordSchema.parse(JSON.parse(readFileSync(join(folder, record), "utf8"))).files;
  } catch {
    return undefined;
  }
}

/** Git may change a text file's line endings, which does not make the file the user's own. */
export function contentHash(content: Uint8Array | OnDisk | string): string {
  const hash = createHash("sha256");
  let lastReturn = "";
  for (const piece of piecesOf(content)) {
    const text = lastReturn + piece.toString("latin1");
    lastReturn = text.endsWith("\r") ? "\r" : "";
    hash.update(text.slice(0, text.length - lastReturn.length).replaceAll("\r\n", "\n"));
  }
  return hash.update(lastReturn).digest("hex");
}

/**
 * Puts `files` in a folder that the user may keep other things in. It replaces and removes only what the file `record`
 * there lists as Recount's and is unchanged since. If anything else is in the way, it writes nothing.
 */
export function writeOutput(
  folder: string,
  record: string,
  files: OutputFiles,
  written = readWritten(folder, record) ?? {},
): void {
  const hashes = Object.fromEntries(
    [...files].map(([path, content]) => [path, [isKept(content) ? content.sha256 : contentHash(content)]]),
  );
  const paths = [...new Set([...Object.keys(written), ...files.keys()])];
  const known = Object.fromEntries(paths.map((path) => [path, [...(written[path] ?? []), ...(hashes[path] ?? [])]]));
  const isOthers = (path: string): boolean => {
    const found = lstatSync(join(folder, path), {throwIfNoEntry: false});
    const isKnownBy = (hash: (file: OnDisk) => string): boolean =>
      known[path].includes(hash({path: join(folder, path)}));
    return !!found && !(found.isFile() && (isKnownBy(hashOfFile) || isKnownBy(contentHash)));
  };
  const others = new Set(paths.filter(isOthers));
  const inTheWay = [...files.keys()].filter((path) => others.has(path));
  if (inTheWay.length > 0) {
    throw new InputError(
      `Nothing was written, because ${folder} holds files that Recount did not write or that were edited since: ` +
        `${listed(inTheWay, 5)}. Move or delete them, or give --out another folder.`,
    );
  }
  const save = (list: Written): void =>
    writeFileAtomic.sync(join(folder, record), JSON.stringify({version: 1, files: list}));
  mkdirSync(folder, {recursive: true});
  // All is written aside first, so that a full disk finds the old files whole.
  const draft = mkdtempSync(join(folder, ".recount-draft-"));
  try {
    const drafted = [...files].map(([path, content], index) => {
      writeContent(join(draft, String(index)), content);
      return [join(draft, String(index)), join(folder, path)];
    });
    save(known);
    for (const [from, to] of drafted) {
      mkdirSync(dirname(to), {recursive: true});
      renameSync(from, to);
    }
    for (const path of paths) if (!files.has(path) && !others.has(path)) removeWithEmptyFolders(folder, path);
    save(hashes);
  } finally {
    rmSync(draft, {recursive: true, force: true});
  }
}

function removeWithEmptyFolders(folder: string, path: string): void {
  rmSync(join(folder, path), {force: true});
  for (let parent = posix.dirname(path); parent !== "."; parent = posix.dirname(parent)) {
    const place = join(folder, parent);
    if (!existsSync(place) || !lstatSync(place).isDirectory() || readdirSync(place).length > 0) return;
    rmdirSync(place);
  }
}
