import {execFile} from "node:child_process";
import {mkdirSync, mkdtempSync, rmSync, writeFileSync} from "node:fs";
import {tmpdir} from "node:os";
import {dirname, join} from "node:path";
import {fileURLToPath} from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "cli/recount.js");

/** Runs the command as a user would, and gives {status, stdout, stderr} whether or not it fails. */
export function recount(args, {cwd = ROOT, env = {}} = {}) {
  return new Promise((resolve) => {
    const options = {cwd, env: {...process.env, ...env}, maxBuffer: 2 ** 28};
    execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
      resolve({status: error ? error.code : 0, stdout, stderr}),
    );
  });
}

/** A new folder that holds the given files, by relative path. Call `remove` when done. */
export function folderWith(files = {}) {
  const path = mkdtempSync(join(tmpdir(), "recount test "));
  const write = (name, content) => {
    mkdirSync(dirname(join(path, name)), {recursive: true});
    writeFileSync(join(path, name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {path, write, remove: () => rmSync(path, {recursive: true, force: true})};
}
