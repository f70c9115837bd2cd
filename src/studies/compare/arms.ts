import {findHeader} from "../../tables/check-table.js";
import {InputError, quoted} from "../../tables/input-error.js";
import {isLog} from "../../tables/logs/log-table.js";
import type {Cell, RawTable} from "../../tables/raw-table.js";

const FACTORS = ["model", "variant", "condition"];

function cellsOf(table: RawTable, name: string): Cell[] | undefined {
  return table.columns.get(findHeader(table, name) ?? name);
}

/** Gives files with no `arm` column one: the model, prompt or condition where those differ, or else the file. */
export function withArms(tables: RawTable[]): RawTable[] {
  const own = tables.filter((table) => !cellsOf(table, "arm") && cellsOf(table, "item") && cellsOf(table, "score"));
  requireOneScorer(own);
  const varying = FACTORS.filter(
    (name) => new Set(own.flatMap((table) => [...new Set(cellsOf(table, name) ?? [null])])).size > 1,
  );
  const names = own.map((table) => {
    const factors = varying.flatMap((name) => [cellsOf(table, name) ?? []]);
    return Array.from({length: table.rowCount}, (_, row) =>
      factors.length === 1 ? String(factors[0][row] ?? "") : factors.flatMap((cells) => cells[row] ?? []).join(" · "),
    );
  });
  const needsFile = overlap(own, names);
  const files = shortNames(own.map(({source}) => source));
  return tables.map((table) => {
    const index = own.indexOf(table);
    if (index < 0) return table;
    const fallback = (row: number): Cell => (needsFile ? null : (cellsOf(table, "model")?.[row] ?? null));
    const arms = names[index].map((name, row) =>
      name === "" ? (fallback(row) ?? files[index]) : needsFile ? `${name} · ${files[index]}` : name,
    );
    return {...table, columns: new Map(table.columns).set("arm", arms)};
  });
}

/** Whether two files would give one arm the same sample, as two runs of one model do. */
function overlap(tables: readonly RawTable[], arms: readonly string[][]): boolean {
  if (tables.length < 2) return false;
  const owners = new Map<string, RawTable>();
  return tables.some((table, index) => {
    const keys = ["task", "item", "sample"].map((name) => cellsOf(table, name) ?? []);
    return arms[index].some((arm, row) => {
      const key = [arm, ...keys.map((cells) => cells[row])].join("\0");
      const owner = owners.get(key) ?? table;
      owners.set(key, table);
      return owner !== table;
    });
  });
}

/** File names without their endings and, where they still differ, without their folders. */
function shortNames(paths: readonly string[]): readonly string[] {
  const stems = paths.map((path) => path.replace(/^.*\/|\.[a-z]+$/gi, ""));
  if (new Set(stems).size === stems.length) return stems;
  // The folders that all share may hold their owner's name, and arms are published.
  const steps = paths.map((path) => path.split("/"));
  const differs = steps[0].findIndex((step, depth) => steps.some((other) => other[depth] !== step));
  return steps.map((path) => path.slice(differs).join("/"));
}

/** A log's `score` is its first scorer's, and two logs of a task need not have the same first. */
function requireOneScorer(tables: readonly RawTable[]): void {
  const seen = new Map<Cell, {scorer: Cell; source: string}>();
  for (const {columns, source} of tables.filter(isLog)) {
    const [task = null] = columns.get("task") ?? [];
    const [scorer = null] = columns.get("scorer") ?? [];
    if (scorer === null) continue;
    const first = seen.get(task) ?? {scorer, source};
    seen.set(task, first);
    if (first.scorer === scorer) continue;
    throw new InputError(
      `${first.source} is scored by ${quoted(first.scorer)} but ${source} by ${quoted(scorer)}. ` +
        'Map `score` to one of the columns that start with "scores." and that both have.',
    );
  }
}
