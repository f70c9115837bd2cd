/** Importing this lets the registry load a project's own studies, in any thread, once they have been compiled. */

import {join} from "node:path";
import {ownStudies} from "../src/studies/own.js";
import {sha256} from "./hash.js";
import {cacheFolder, PACKAGE_ROOT} from "./paths.js";
import {importFile} from "./run-bundle.cjs";

/** `code` is the hash of the study's source files. */
export function compiledPath(code: string): string {
  return join(cacheFolder(), "studies", sha256(PACKAGE_ROOT).slice(0, 16), `${code}.mjs`);
}

/** The `code` of each study that this thread has loaded, for callers that have its id alone. */
const lastLoaded = new Map<string, string>();

ownStudies.load = ({study, code = lastLoaded.get(study)}) => {
  if (code === undefined) return undefined;
  lastLoaded.set(study, code);
  return importFile(compiledPath(code));
};
