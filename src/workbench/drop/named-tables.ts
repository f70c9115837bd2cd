import {requireRoomFor} from "../../study/limits.js";
import {getOrAdd} from "../../tables/get-or-add.js";
import {isInputError} from "../../tables/input-error.js";
import {isLog} from "../../tables/logs/log-table.js";
import {settleRuns} from "../../tables/logs/runs.js";
import {headerKey, type RawTable, type SourceFile, stack} from "../../tables/raw-table.js";
import {readInTurn} from "../../tables/read-file.js";
import {withFileNames} from "../../tables/rearrange.js";
import {type Typed, toTyped} from "../../tables/reshape.js";
import {unpack} from "../../tables/unpack.js";

export interface NamedTables {
  tables: (Typed & {name: string})[];
  /** One for each file that could not be read. The others are still usable. */
  problems: string[];
}

/** A table for each file or sheet. Logs make one table, and so do the files of a folder that have the same columns. */
export async function namedTables(files: readonly SourceFile[]): Promise<NamedTables> {
  await requireRoomFor(files);
  const groups = new Map<string, RawTable[]>();
  const problems: string[] = [];
  const report = (error: unknown): void => {
    if (!isInputError(error)) throw error;
    problems.push(error.message);
  };
  for await (const [file, table] of readInTurn(await unpack(files), report)) {
    const raw = withTextKept(table);
    const key = JSON.stringify(isLog(raw) || [file.name.split("/")[0], [...raw.columns.keys()].map(headerKey).sort()]);
    if (raw.columns.size === 0 || (isLog(raw) && raw.rowCount === 0)) problems.push(`${file.name} has no rows.`);
    else getOrAdd(groups, key, () => []).push(raw);
  }
  const taken = new Set<string>();
  const tables = [...groups.values()].map((group) => {
    const stem = isLog(group[0]) ? "logs" : nameFor(group, groups.size === 1);
    let name = stem;
    for (let copy = 2; taken.has(name); copy++) name = `${stem}_${copy}`;
    taken.add(name);
    const parts = settleRuns(group);
    problems.push(...new Set(parts.flatMap(({log}) => log?.metrics[0]?.fault ?? [])));
    return {name, ...toTyped(stack(name, parts.length > 1 ? withFileNames(parts) : parts))};
  });
  return {tables, problems};
}

/** JSON tells text from numbers, so its ids "1.10" and "1.1" stay apart. */
function withTextKept(raw: RawTable): RawTable {
  if (!/\.(json|jsonl|ndjson)$/i.test(raw.source) || isLog(raw)) return raw;
  const texts = [...raw.columns].filter(([, cells]) =>
    [...cells].every((cell) => cell === null || typeof cell === "string"),
  );
  return {...raw, types: new Map(texts.map(([name]) => [name, "VARCHAR"]))};
}

/** After the file, or the innermost folder that holds all the files. A workbook's only sheet is named after the book. */
function nameFor(group: readonly RawTable[], isAlone: boolean): string {
  const [first, ...others] = group.map(({source}) => source.split("/").filter((step) => !/^[^=]+=/.test(step)));
  const differs = first.findIndex((step, depth) => others.some((path) => path[depth] !== step));
  const shared = differs < 0 ? first : first.slice(0, differs);
  const isPart =
    /^(sheet\d*|(part|data)[-_].*\.parquet)$/i.test(shared.at(-1) ?? "") ||
    (isAlone && /\.xlsx$/i.test(shared.at(-2) ?? ""));
  const name = (isPart && shared.at(-2)) || shared.at(-1) || "";
  const words = name
    .replace(/\.[a-z]+$/i, "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  return words?.join("_") ?? "file";
}
