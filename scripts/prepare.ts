import {execFile} from "node:child_process";
import {copyFile} from "node:fs/promises";
import {createRequire} from "node:module";
import {join} from "node:path";
import {promisify} from "node:util";
import {importCompiled} from "../loaders/compiled.js";
import {INSTALLED_CODE, PACKAGE_ROOT} from "../loaders/paths.js";
import {readProject} from "../loaders/project.js";
import {Stage} from "../site/stage.js";

/** What npm runs after an install and before packing. The two halves take a core each. */

async function compileLibrary(): Promise<void> {
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  await promisify(execFile)(process.execPath, [tsc, "-p", "tsconfig.lib.json"], {cwd: PACKAGE_ROOT});
  await copyFile(join(PACKAGE_ROOT, "package-lock.json"), join(PACKAGE_ROOT, "lib/package-lock.json"));
}

/** The commands and the default project's pages, which the first `npm start` would otherwise wait for. */
async function bundleCode(): Promise<void> {
  process.env.RECOUNT_CACHE = INSTALLED_CODE;
  await importCompiled("errors");
  await (await Stage.create()).sync(await readProject(join(PACKAGE_ROOT, "data")), true);
}

await Promise.all([compileLibrary(), bundleCode()]);
