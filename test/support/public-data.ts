import {existsSync, mkdirSync, readFileSync, writeFileSync} from "node:fs";
import {dirname, join} from "node:path";
import {downloadPath} from "../../loaders/download.js";
import {sha256} from "../../loaders/hash.js";
import {ROOT} from "./cli.js";

/** Other people's files, which are not in this repository. */
export const PUBLIC_DATA = join(ROOT, "../shared/data");

/** Skips a test, saying why, where the files are absent. */
export function requirePublic({skip}, folder) {
  skip(!existsSync(join(PUBLIC_DATA, folder)), `the public files are not in ../shared/data/${folder}`);
  return join(PUBLIC_DATA, folder);
}

/** Puts a file where a project that names its hash finds it without a download. */
export function seedDownload(path) {
  const bytes = readFileSync(path);
  const target = downloadPath(sha256(bytes));
  mkdirSync(dirname(target), {recursive: true});
  if (!existsSync(target)) writeFileSync(target, bytes);
}
