import {cpSync, readFileSync} from "node:fs";
import {join} from "node:path";
import {onTestFinished} from "vitest";
import {folderWith, ROOT} from "./cli.js";

/** The project that `recount init` writes, for the length of one test. `edit` rewrites one of its files. */
export function templateProject(study = "ratings") {
  const folder = folderWith();
  onTestFinished(folder.remove);
  cpSync(join(ROOT, "cli/templates", study), folder.path, {recursive: true});
  const read = (name) => readFileSync(join(folder.path, name), "utf8");
  return {...folder, read, edit: (name, change) => folder.write(name, change(read(name)))};
}
