import {differingParts, STAMP} from "../file-names.js";
import {getOrAdd} from "../get-or-add.js";
import type {Cell} from "../raw-table.js";
import type {LogTable} from "./log-table.js";

type Task = string | undefined;

/** One model under one prompt, in one call of a tool. It may fill several files, or share one with others. */
interface Run {
  index: number;
  model: string;
  variant: string;
  tables: Set<LogTable>;
  /** By column, then by task. */
  facts: Map<string, Map<Task, string>>;
  /** What tells it from the model's other runs. */
  marks: string[];
}

const isFact = (column: string): boolean => /^(args|settings)\./.test(column);
/** These are named wherever they differ, even between models, since they change what is asked. */
const isAlwaysNamed = (column: string): boolean => column.startsWith("args.") || column === "settings.shots";
const LONGEST_VALUE = 40;

/** Each row's run, named by what differs between runs. A folder or a file is named only where nothing else does. */
export function runNames(logs: readonly LogTable[]): Map<LogTable, Cell[]> {
  const {runs, byRow} = findRuns(logs);
  const rivals = rivalsAmong(byRow);
  const columns = [...new Set(runs.flatMap(({facts}) => [...facts.keys()]))];
  for (const column of columns.sort((a, b) => Number(isAlwaysNamed(b)) - Number(isAlwaysNamed(a)))) {
    const variesIn = (task: Task, among: Run[]): boolean => differs(among, ({facts}) => facts.get(column)?.get(task));
    const isNeeded = rivals.some(({task, runs}) => sameNamed(runs).some((same) => variesIn(task, same)));
    const isWanted =
      isAlwaysNamed(column) &&
      rivals.some(({task, runs}) => variesIn(task, runs)) &&
      !sameNamed(runs).some((same) => differs(same, (run) => factOf(run, column)));
    if (isNeeded || isWanted) mark(runs, column);
  }
  for (const {runs} of rivals) {
    for (const same of sameNamed(runs).filter(({length}) => length > 1)) {
      for (const [at, place] of placesOf(same).entries()) same[at].marks.push(place);
    }
  }
  const hasVariants = differs(runs, ({variant}) => variant);
  const rest = ({variant, marks}: Run): string[] => [hasVariants ? variant : "", ...marks].filter(Boolean);
  const needsModel = differs(runs, ({model}) => model) || runs.some((run) => rest(run).length === 0);
  const names = runs.map((run) => [needsModel ? run.model : "", ...rest(run)].filter(Boolean).join(" · ") || "unnamed");
  return new Map([...byRow].map(([table, own]) => [table, own.map(({index}) => names[index])]));
}

const differs = (runs: readonly Run[], of: (run: Run) => unknown): boolean => new Set(runs.map(of)).size > 1;

/** A setting that differs between a run's tasks gives all its values, as `0/5`. */
function factOf({facts}: Run, column: string): string | undefined {
  const byTask = facts.get(column);
  return byTask && [...new Set(byTask.values())].sort().join("/");
}

/** Long values, such as prompts, are numbered. */
function mark(runs: readonly Run[], column: string): void {
  const own = runs.map((run) => factOf(run, column));
  const values = [...new Set(own.flatMap((value) => value ?? []))].sort();
  const isLong = values.some((value) => value.length > LONGEST_VALUE || value.includes("\n"));
  const name = column.replace(/^\w+\./, "");
  own.forEach((value, at) => {
    if (value !== undefined) runs[at].marks.push(isLong ? `${name} ${values.indexOf(value) + 1}` : `${name}=${value}`);
  });
}

function sameNamed(runs: readonly Run[]): Run[][] {
  const groups = new Map<string, Run[]>();
  for (const run of runs) getOrAdd(groups, JSON.stringify([run.model, run.variant, run.marks]), () => []).push(run);
  return [...groups.values()];
}

function findRuns(logs: readonly LogTable[]): {runs: Run[]; byRow: Map<LogTable, Run[]>} {
  const found = new Map<string, Run>();
  const runsOf = (table: LogTable): Run[] => {
    const [models, variants] = ["model", "variant"].map((name) => [...(table.columns.get(name) ?? [])]);
    return models.map((cell, row) => {
      const [model, variant] = [String(cell ?? ""), String(variants[row] ?? "")];
      const make = (): Run => ({index: found.size, model, variant, tables: new Set(), facts: new Map(), marks: []});
      const run = getOrAdd(found, `${table.log.run}\0${model}\0${variant}`, make);
      run.tables.add(table);
      return run;
    });
  };
  const byRow = new Map(logs.map((table) => [table, runsOf(table)]));
  for (const {tables, facts} of found.values()) {
    for (const {columns, log} of tables) {
      for (const [name, [cell]] of columns) {
        if (isFact(name)) getOrAdd(facts, name, () => new Map()).set(log.task, String(cell));
      }
    }
  }
  return {runs: [...found.values()], byRow};
}

/** The sets of runs that answered one item. Runs that share no item, as shards do, are parts of one whole. */
function rivalsAmong(byRow: ReadonlyMap<LogTable, Run[]>): {task: Task; runs: Run[]}[] {
  const byItem = new Map<string, {task: Task; runs: Run[]}>();
  for (const [{columns, log}, own] of byRow) {
    const {task} = log;
    for (const [row, item] of [...(columns.get("item") ?? [])].entries()) {
      const {runs} = getOrAdd(byItem, `${task}\0${item}`, () => ({task, runs: []}));
      if (!runs.includes(own[row])) runs.push(own[row]);
    }
  }
  const keyed = [...byItem.values()].map((one) => [`${one.task}\0${one.runs.map(({index}) => index)}`, one] as const);
  return [...new Map(keyed).values()].sort((a, b) => b.runs.length - a.runs.length);
}

/** Tools name their files after the time, which tells a reader nothing, so such runs are numbered from the oldest. */
const TIME = new RegExp(STAMP);

function placesOf(runs: readonly Run[]): string[] {
  const firsts = runs.map(({tables: [first]}) => first);
  const withoutTimes = ({source}: LogTable): string =>
    source
      .split("/")
      .map((step) => (TIME.test(step) ? "" : step))
      .join("/");
  const places = differingParts(firsts.map(withoutTimes));
  const ages = firsts.map(({log, source}) => `${log.time ?? ""} ${source}`);
  return places.map((place, at) => {
    const same = ages.filter((_, other) => places[other] === place).sort();
    return same.length === 1 && place ? place : `${place && `${place} · `}run ${same.indexOf(ages[at]) + 1}`;
  });
}
