// JavaScript, because it is needed before any TypeScript can run.
import {fileURLToPath} from "node:url";
import envPaths from "env-paths";

export const PACKAGE_ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Downloads and intermediate results. Deleting it loses nothing but time. */
export function cacheFolder() {
  return process.env.RECOUNT_CACHE || envPaths("recount", {suffix: ""}).cache;
}
