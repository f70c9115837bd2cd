import {getOrAdd} from "../get-or-add.js";
import {InputError, quoted} from "../input-error.js";
import {type Cell, type RawTable, withRows} from "../raw-table.js";
import {isLog, type LogTable, type Metric} from "./log-table.js";
import {runNames} from "./run-names.js";

/**
 * What only all the logs together can settle: which were replaced, which metric each task is compared on, and what
 * each run is called. Every table keeps its place.
 */
export function settleRuns(tables: readonly RawTable[]): RawTable[] {
  const logs = tables.filter(isLog);
  const replaced = replacedLogs(logs);
  const current = logs.filter((table) => !replaced.has(table));
  const empty = current.find(({rowCount}) => rowCount === 0);
  if (empty) {
    throw new InputError(
      `${empty.source} is a log from ${empty.layout} with no samples. Leave it out, or run it again with sample logging on.`,
    );
  }
  const [metrics, names] = [chooseMetrics(current), runNames(current)];
  return tables.map((table) => {
    if (!isLog(table)) return table;
    if (replaced.has(table)) return withRows({...table, leftOut: []}, [], "in a log that a retry or a merge replaced");
    const metric = metrics.get(table);
    const all = (cell: Cell): Cell[] => new Array<Cell>(table.rowCount).fill(cell);
    const columns = new Map(table.columns)
      .set("run", names.get(table) as Cell[])
      .set("score", metric && !metric.fault ? metric.values : all(null))
      .set("scorer", all(metric?.name ?? null));
    return {...table, columns, log: {...table.log, metrics: metric ? [metric] : []}};
  });
}

const fileName = ({source}: RawTable): string => source.replace(/^.*\//, "");

function replacedLogs(logs: readonly LogTable[]): Set<LogTable> {
  // A log that was scored again keeps its time, and has more columns.
  const newestLast = logs.toSorted(
    (a, b) =>
      (a.log.time ?? "").localeCompare(b.log.time ?? "", "en") ||
      a.rowCount - b.rowCount ||
      a.columns.size - b.columns.size ||
      (a.source < b.source ? 1 : -1),
  );
  const current = new Set(new Map(newestLast.map((table) => [table.log.attemptAt ?? table, table])).values());
  for (const merged of [...current].filter(({log}) => log.shards)) {
    const isMerged = (table: LogTable): boolean => merged.log.shards?.includes(fileName(table)) ?? false;
    const folder = merged.source.replace(/\.\w+$/, ".shards");
    const shards = [...current].filter((table) => table.log.run === folder || isMerged(table));
    // A shard that ran again after the merge makes the merged log out of date.
    for (const table of shards.every(isMerged) ? shards : [merged]) current.delete(table);
  }
  return new Set(logs.filter((table) => !current.has(table)));
}

/** For each task, the first metric that all its logs have. */
function chooseMetrics(logs: readonly LogTable[]): Map<LogTable, Metric> {
  const byTask = new Map<string | undefined, LogTable[]>();
  for (const table of logs) getOrAdd(byTask, table.log.task, () => []).push(table);
  const named = (table: LogTable, name?: string): Metric | undefined =>
    table.log.metrics.find((metric) => metric.name === name);
  const chosen = [...byTask.values()].flatMap((own): [LogTable, Metric][] => {
    const first = own.find(({log}) => log.metrics.length > 0);
    if (!first) return [];
    const shared = first.log.metrics.find(({name}) => own.every((table) => named(table, name)));
    if (shared) return own.map((table) => [table, named(table, shared.name) as Metric]);
    const [main] = first.log.metrics;
    const {source, log} = own.find((table) => !named(table, main.name)) as LogTable;
    const fault =
      log.unscored ??
      `${first.source} is scored by ${quoted(main.name)} but ${source} by ${quoted(log.metrics[0]?.name)}.`;
    return own.map((table) => [table, {...main, fault}]);
  });
  return new Map(chosen);
}

/** For a study that uses the logs' own `score`. */
export function requireScores(tables: readonly RawTable[]): void {
  const logs = tables.filter(isLog).filter(({rowCount}) => rowCount > 0);
  const isScored = logs.some(({log}) => log.metrics.length > 0);
  const fault =
    logs.find(({log}) => log.metrics[0]?.fault)?.log.metrics[0].fault ?? (!isScored && logs[0]?.log.unscored);
  if (!fault) return;
  const hasOthers = logs.some(({columns}) => [...columns.keys()].some((name) => name.startsWith("scores.")));
  const remedy = hasOthers
    ? 'To use a score as the samples have it, put one of the columns that start with "scores." in place of `score`.'
    : "Run it again with a metric that scores each item, such as accuracy.";
  throw new InputError(`${fault} ${remedy}`);
}
