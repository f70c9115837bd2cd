// JavaScript, because it is needed before any TypeScript can run.
import {fileURLToPath} from "node:url";
import envPaths from "env-paths";

export const PACKAGE_ROOT = fileURLToPath(new URL("..", import.meta.url));

/** In a checkout, `npm ci` leaves the bundled code here. It is laid out as the cache is, and is only read afterwards. */
export const INSTALLED_CODE = fileURLToPath(new URL("../node_modules/.cache/recount", import.meta.url));

/** Downloads and intermediate results. Deleting it loses nothing but time. */
export function cacheFolder() {
  return process.env.RECOUNT_CACHE || envPaths("recount", {suffix: ""}).cache;
}
