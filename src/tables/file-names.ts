/** Which files are data, by name alone. A page uses this before it loads any reader. */

export const TABLE_ENDINGS = ["csv", "tsv", "json", "jsonl", "ndjson", "parquet", "xlsx", "eval"];

/** What is taken from a folder or an archive. A .txt or .zip file is read only where it is named. */
export const EXTENSIONS = TABLE_ENDINGS.flatMap((ending) => [ending, `${ending}.gz`]);

/** The time in a log's name, as a pattern. */
export const STAMP = String.raw`\d{4}-\d\d-\d\dT[\d.-]+`;

/** lm-evaluation-harness's samples of one task. */
export const SAMPLES_FILE = new RegExp(String.raw`^(?<folder>.*/)?samples_(?<task>[^/]+)_(?<time>${STAMP})\.jsonl$`);

/** lighteval's. A task's full name ends with its number of shots, as in `gsm8k|5`. Windows allows no `|` in a name, and puts another sign. */
export const DETAILS_FILE = new RegExp(
  String.raw`^(?:.*/)?details_(?<key>(?<task>[^/]+)(?:%7C|[^/a-z\d])(?<shots>\d+))_(?<time>${STAMP})\.parquet$`,
);

/** These logs are far larger than what is kept of them, so each is loaded only while it is read. */
export function isBulkyLog(path: string): boolean {
  return path.endsWith(".eval") || SAMPLES_FILE.test(path) || DETAILS_FILE.test(path);
}

export const isCsv = (name: string): boolean => /\.[ct]sv$/i.test(name);

export function endingOf(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1).toLowerCase();
}

/** Hidden files, macOS's copies in archives, Excel's lock files and installed packages. */
export function isClutter(path: string): boolean {
  return /(^|\/)(\.[^./]|~\$|(__MACOSX|node_modules)(\/|$))/.test(path);
}

export function isDataFile(path: string): boolean {
  return TABLE_ENDINGS.includes(endingOf(path.replace(/\.gz$/i, ""))) && !isClutter(path);
}

/**
 * What tells files apart: their names where those differ, or else their folders, or both. These are published, and a
 * path may hold its owner's name, so whatever all the paths share is left out.
 */
export function differingParts(paths: readonly string[]): string[] {
  const steps = paths.map((path) => path.replace(/(\.[a-z]+)?(\.gz)?$/i, "").split("/"));
  const names = withoutSharedWords(steps.map((own) => own[own.length - 1]));
  const shared = new Set(steps[0]?.filter((step) => steps.every((own) => own.slice(0, -1).includes(step))));
  const folders = withoutSharedWords(
    steps.map((own) =>
      own
        .slice(0, -1)
        .filter((step) => step && !shared.has(step))
        .join("/"),
    ),
  );
  const both = names.map((name, at) => [folders[at], name].filter(Boolean).join("/"));
  const endings = both.map((part, at) => `${part} ${endingOf(paths[at])}`.trim());
  const tellApart = (parts: string[]): boolean => new Set(parts).size === paths.length;
  const plain = [names, folders].find((parts) => parts.every(Boolean) && tellApart(parts));
  return plain ?? (!tellApart(both) && tellApart(endings) ? endings : both);
}

/** A name keeps at least one word, unless all are the same. */
function withoutSharedWords(names: readonly string[]): string[] {
  if (new Set(names).size < 2) return names.map(() => "");
  // Each separator is a word of its own here, so shared words go two at a time.
  let words = names.map((name) => name.split(/([\s_/-]+)/));
  const isShared = (at: number): boolean => words.every((own) => own.length > 2 && own.at(at) === words[0].at(at));
  while (isShared(0)) words = words.map((own) => own.slice(2));
  while (isShared(-1)) words = words.map((own) => own.slice(0, -2));
  return words.map((own) => own.join(""));
}
