/** What esbuild needs in order to compile the code in a user's project, for Node or for the browser. */

import {createRequire, isBuiltin} from "node:module";
import {join, relative, resolve, sep} from "node:path";
import type {BuildFailure, BuildOptions, Plugin} from "esbuild";
import {InputError, withFullStop} from "../src/tables/input-error.js";
import {PACKAGE_ROOT} from "./paths.js";

/** A project need install nothing: it may import the libraries that Recount has, such as zod, d3 and htl. */
export const RECOUNT_LIBRARIES = createRequire(import.meta.url).resolve.paths("zod") ?? [];

/** The sources of the entries in package.json. Of the main one, a study can use only what runs in a browser. */
const ENTRIES: Record<string, string> = {"": "studies", page: "workbench"};

export function isProjectCode(path: string): boolean {
  return !path.startsWith(join(PACKAGE_ROOT, "src", sep)) && !path.includes(`${sep}node_modules${sep}`);
}

/** A study gets the Recount that is running, and its zod, whichever others the project has installed. */
const runningRecount: Plugin = {
  name: "running-recount",
  setup(build) {
    build.onResolve({filter: /^[^./]/}, ({path, kind, importer}) => {
      if (!importer || !isProjectCode(importer)) return undefined;
      if (isBuiltin(path)) return {errors: [{text: `A study runs in the browser too, so it cannot import ${path}`}]};
      const [library, ...rest] = path.split("/");
      const fromRecount = {kind, resolveDir: PACKAGE_ROOT};
      if (library === "zod") return build.resolve(path, fromRecount);
      if (library !== "recount-workbench") return undefined;
      const entry = rest.join("/");
      const source = rest[0] === "src" ? entry.replace(/\.js$/, "") : `src/${ENTRIES[entry] ?? entry}/index`;
      return build.resolve(`./${source}`, fromRecount).then((found) => (found.path ? found : undefined));
    });
  },
};

export const STUDY_OPTIONS = {
  bundle: true,
  format: "esm",
  target: "es2022",
  tsconfigRaw: {},
  write: false,
  logLevel: "silent",
  nodePaths: RECOUNT_LIBRARIES,
  plugins: [runningRecount],
} as const satisfies BuildOptions;

export function mistakeAt(path: string, line: number | undefined, problem: string): InputError {
  return new InputError(`${relative("", path)}${line ? `, line ${line}` : ""}: ${withFullStop(problem)}`);
}

/** Throws a failed build's first error with its file and line. `folder` is the build's working folder. */
export function failedIn(folder: string): (error: BuildFailure) => never {
  return (error) => {
    const [first] = error.errors ?? [];
    if (!first?.location) throw error;
    const {file, line, suggestion} = first.location;
    const hint = suggestion && first.notes[0]?.text.startsWith("Did you mean") ? `. ${first.notes[0].text}` : "";
    throw mistakeAt(resolve(folder, file), line, first.text.replace(/ in "[^"]*index\.[jt]s"/, " in Recount") + hint);
  };
}
