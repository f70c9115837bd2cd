/** Recount's estimators as `stats`: two that take rows, then the studies' own, which take typed arrays. */
import {andThen, type Clustering, type Replicates, resampleAll, type Totalled} from "../../stats/bootstrap.js";
import {correlation} from "../../stats/correlation.js";
import {byValue, compact, cross, type Factor} from "../../stats/factor.js";
import {percentileInterval} from "../../stats/interval.js";
import {gather, gatherCodes, indices, indicesWhere, sumBy, tabulate} from "../../stats/vectors.js";
import {MAX_RESAMPLES} from "../../studies/settings.js";
import {type Column, cellAt, isLabels} from "../../tables/frame.js";
import {InputError, listed, quoted} from "../../tables/input-error.js";
import {columnOf, columnsOf, isRows, type Rows, rowsOf, withColumns} from "./data/rows.js";

export * from "../../stats/index.js";

interface Design {
  /** The column whose values are resampled whole, or two columns for a crossed bootstrap. */
  cluster: string | string[];
  /** One result for each value of these columns. */
  by?: string | string[];
  resamples?: number;
  seed?: number;
}

type Statistic = (clustering: Clustering, ones: Float64Array, ...columns: Float64Array[]) => Totalled<Replicates>;

const mean: Statistic = (clustering, ones, values) => ({
  clustering,
  columns: [ones, values],
  finish: ([count, total]) => tabulate(total.length, (replicate) => total[replicate] / count[replicate]),
});

/** The mean of a column, with its 95% cluster bootstrap interval. */
export function meanInterval(rows: unknown, {value, ...design}: Design & {value: string}): Rows {
  return intervals(rows, {value}, design, mean);
}

/** Pearson's r between two columns, with its 95% cluster bootstrap interval. */
export function correlationInterval(rows: unknown, {x, y, ...design}: Design & {x: string; y: string}): Rows {
  return intervals(rows, {x, y}, design, correlation);
}

const BATCH = 32;
const RESULT = ["value", "lo", "hi", "n", "clusters", "left_out"];

function intervals(data: unknown, measured: Record<string, string>, design: Design, statistic: Statistic): Rows {
  const {cluster, by = [], resamples = 2000, seed = 1, ...unknown} = design;
  const [keys, units] = [[by].flat(), [cluster].flat()];
  const rows = rowsOf(data);
  if (Object.keys(unknown).length > 0) throw new InputError(`There is no option ${quoted(Object.keys(unknown)[0])}.`);
  if (!Number.isInteger(resamples) || resamples < 0 || resamples > MAX_RESAMPLES)
    throw new InputError(`resamples must be a whole number from 0 to ${MAX_RESAMPLES}.`);
  if (units.length < 1 || units.length > 2) throw new InputError("cluster must name one column, or two to cross.");
  const names = [...keys.map((key) => (RESULT.includes(key) ? `by_${key}` : key)), ...RESULT];
  if (Array.isArray(rows) && rows.length === 0) return withColumns([], names);
  if (!isRows(rows)) throw new InputError("The first argument must be rows: an array of objects.");

  const read = (option: string, name: string): Column => {
    if (rows.some((row) => Object.hasOwn(row, name))) return columnOf(rows, name);
    throw new InputError(`${option} must name a column, and ${quoted(name)} is none. Use ${listed(columnsOf(rows))}.`);
  };
  const values = Object.entries(measured).map(([option, name]) => {
    const column = read(option, name);
    if (isLabels(column))
      throw new InputError(`${option} must name a column of numbers, and ${quoted(name)} has text.`);
    return column;
  });
  const unitCodes = units.map((name) => codesOf(read("cluster", name)));
  const keyColumns = keys.map((name) => read("by", name));
  const isComplete = (row: number): boolean =>
    values.every((column) => Number.isFinite(column[row])) && unitCodes.every((codes) => codes[row] > 0);

  const shared = new Map<number, Clustering>();
  const groups = groupsOf(keyColumns, rows.length).map((members) => {
    const complete = indicesWhere(members.length, (index) => isComplete(members[index]));
    const used = gatherCodes(members, complete);
    const [clusters, crossedWith] = unitCodes.map((codes) => compact(gatherCodes(codes, used)));
    const ones = new Float64Array(used.length).fill(1);
    const totalled = statistic({clusters, crossedWith}, ones, ...values.map((column) => gather(column, used)));
    // One cluster resamples only to itself, which would look like certainty.
    const canResample = clusters.count > 1 && (crossedWith?.count ?? 2) > 1;
    return andThen(byCluster(totalled, shared), (replicates) => {
      const {value, lo, hi} = percentileInterval(canResample ? replicates : replicates.subarray(0, 1));
      const numbers = [value, lo, hi, used.length, clusters.count, members.length - used.length];
      const cells = [
        ...keyColumns.map((column) => cellAt(column, members[0])),
        ...numbers.map((number) => (Number.isFinite(number) ? number : null)),
      ];
      return Object.fromEntries(names.map((name, index) => [name, cells[index]]));
    });
  });
  // In batches, because all of a batch's resamples are in memory at once.
  const batches = Array.from({length: Math.ceil(groups.length / BATCH)}, (_, index) =>
    resampleAll(groups.slice(index * BATCH, (index + 1) * BATCH), {resamples, seed}),
  );
  return withColumns(batches.flat(), names);
}

/** Groups with as many clusters get the same draws. Summed by cluster, they can share a `clustering`, and one pass. */
function byCluster(totalled: Totalled<Replicates>, shared: Map<number, Clustering>): Totalled<Replicates> {
  if (totalled.clustering.crossedWith) return totalled;
  const {codes, count} = totalled.clustering.clusters;
  const clustering = shared.get(count) ?? {clusters: {codes: indices(count), count}};
  shared.set(count, clustering);
  return {...totalled, clustering, columns: totalled.columns.map((column) => sumBy(codes, count, column))};
}

/** Numbered in sorted order, so that the rows' order changes no draw. Blanks are 0. */
function codesOf(column: Column): Int32Array {
  const hasText = isLabels(column);
  const codes = (hasText ? column.codes : byValue(column).codes).slice();
  for (let row = 0; row < codes.length; row++) codes[row] = hasText || !Number.isNaN(column[row]) ? codes[row] + 1 : 0;
  return codes;
}

/** The rows of each combination of the columns' values. */
function groupsOf(columns: Column[], rowCount: number): Int32Array[] {
  const whole: Factor = {codes: new Int32Array(rowCount), count: 1};
  const {codes, count} = columns.reduce((groups, column) => cross(groups, compact(codesOf(column))), whole);
  const members = Array.from({length: count}, (): number[] => []);
  for (let row = 0; row < rowCount; row++) members[codes[row]].push(row);
  return members.map((rows) => Int32Array.from(rows));
}
