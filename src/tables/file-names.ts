/** Which files are data, by name alone. A page uses this before it loads any reader. */

export const TABLE_ENDINGS = ["csv", "tsv", "json", "jsonl", "ndjson", "parquet", "xlsx", "eval"];

/** What is taken from a folder or an archive. A .txt or .zip file is read only where it is named. */
export const EXTENSIONS = TABLE_ENDINGS.flatMap((ending) => [ending, `${ending}.gz`]);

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
