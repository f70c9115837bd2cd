import {unzip} from "./archives.js";
import {InputError} from "./input-error.js";
import {inspectTable} from "./logs/inspect.js";
import {parseJson} from "./parse-json.js";
import type {RawTable} from "./raw-table.js";
import {decodeText} from "./text.js";

/** A run that was interrupted has only the second. */
const HEADERS = ["header.json", "_journal/start.json"];
const REDUCTIONS = "reductions.json";
const isSample = (path: string): boolean => /^samples\/.*\.json$/s.test(path);

/** Inspect AI's .eval format: a ZIP archive with a header and a JSON file for each sample. */
export async function readEval(source: string, bytes: Uint8Array): Promise<RawTable> {
  const members = await unzip(source, bytes, (path) => [...HEADERS, REDUCTIONS].includes(path) || isSample(path));
  const parse = (path: string): unknown => parseJson(`${source}/${path}`, decodeText(members.get(path) as Uint8Array));
  const header = HEADERS.find((path) => members.has(path));
  if (!header) throw new InputError(`${source} has no header.json. Check that it is a log from Inspect AI.`);
  // One at a time, because a sample's transcript is far larger than what is kept of it.
  function* samples(): Generator<unknown> {
    for (const path of members.keys()) if (isSample(path)) yield parse(path);
  }
  const reductions = members.has(REDUCTIONS) ? parse(REDUCTIONS) : undefined;
  return inspectTable(source, {reductions, ...(parse(header) as object)}, samples());
}
