/** Runs a source that is a program, named as Observable Framework names its data loaders: `trials.csv.ts`. */

import {spawn} from "node:child_process";
import {once} from "node:events";
import {rmSync} from "node:fs";
import {basename, dirname, extname, join, relative} from "node:path";
import {pathToFileURL} from "node:url";
import type {Plugin} from "esbuild";
import {isDataFile} from "../src/tables/file-names.js";
import {InputError, messageOf} from "../src/tables/input-error.js";
import {readUpToLimit} from "./download.js";
import {exitOnInterrupt} from "./interrupts.js";
import {failedIn, RECOUNT_LIBRARIES} from "./project-code.js";

const INTERPRETERS: Record<string, string[]> = {
  ".ts": [process.execPath, "--enable-source-maps"],
  ".js": [process.execPath],
  ".py": ["python3"],
  ".R": ["Rscript"],
  ".sh": ["sh"],
};

/** The name of the file that a loader's output stands for. */
export const outputName = (loader: string): string => loader.slice(0, -extname(loader).length);

export function isDataLoader(path: string): boolean {
  return Object.hasOwn(INTERPRETERS, extname(path)) && isDataFile(basename(outputName(path)));
}

/** Libraries stay where they are installed, in the project or else with Recount. */
const librariesInPlace: Plugin = {
  name: "libraries-in-place",
  setup(build) {
    build.onResolve({filter: /^[^./]/}, async ({path, kind, resolveDir, pluginData}) => {
      if (pluginData || kind === "entry-point") return undefined;
      const found = await build.resolve(path, {kind, resolveDir, pluginData: true});
      return found.external || !found.path ? undefined : {path: pathToFileURL(found.path).href, external: true};
    });
  },
};

/** An ES module whatever the project's package.json says, and beside its source, so that it finds the same files. */
async function compile(folder: string, loader: string, outfile: string): Promise<void> {
  const {build} = await import("esbuild");
  await build({
    absWorkingDir: folder,
    entryPoints: [loader],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    sourcemap: "inline",
    logLevel: "silent",
    nodePaths: RECOUNT_LIBRARIES,
    plugins: [librariesInPlace],
  }).catch(failedIn(folder));
}

/** What the loader prints, run in the project's folder. What it logs goes to the terminal. */
export async function runDataLoader(folder: string, loader: string): Promise<Buffer> {
  const name = relative(folder, loader);
  const fail = (problem: string): InputError => new InputError(`The data loader ${name} ${problem}.`);
  const compiled = loader.endsWith(".ts")
    ? join(dirname(loader), `.${basename(loader)}.${process.pid}.mjs`)
    : undefined;
  if (compiled) await compile(folder, loader, compiled);
  const [program, ...flags] = INTERPRETERS[extname(loader)];
  console.error(`Running ${name}…`);
  const child = spawn(program, [...flags, compiled ?? loader], {cwd: folder, stdio: ["ignore", "pipe", "inherit"]});
  const end = (): void => {
    child.kill();
    if (compiled) rmSync(compiled, {force: true});
  };
  process.once("exit", end);
  const release = exitOnInterrupt();
  const closed = once(child, "close").catch((error) =>
    Promise.reject(fail(`could not be started (${messageOf(error)})`)),
  );
  try {
    const [[status, signal], output] = await Promise.all([
      closed,
      readUpToLimit(`The output of ${name}`, child.stdout),
    ]);
    if (status !== 0) throw fail(`failed (${signal ?? `exit status ${status}`}). Mend it, and run this again`);
    if (output.length === 0) throw fail("printed nothing. It must write its data to standard output");
    return output;
  } finally {
    process.off("exit", end);
    end();
    release();
  }
}
