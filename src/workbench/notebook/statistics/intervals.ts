import {jackknifeInterval} from "../../../analysis/jackknife.js";
import {
  andThen,
  type Clustering,
  finishAll,
  type Replicates,
  type Resampling,
  resampleAll,
  type Totalled,
} from "../../../stats/bootstrap.js";
import {correlation} from "../../../stats/correlation.js";
import {byValue, compact, crossAll, placesByClass} from "../../../stats/factor.js";
import {type Interval, percentileInterval} from "../../../stats/interval.js";
import {jackknifeOfTotals, leaveOutTotals} from "../../../stats/leave-out.js";
import {DIFFERENCE_OF_SHARES, type Range, SHARE, widened} from "../../../stats/small-samples.js";
import {centre, gather, gatherCodes, indices, indicesWhere, sumBy, tabulate} from "../../../stats/vectors.js";
import {type Column, cellAt, isLabels, type Row} from "../../../tables/frame.js";

export interface IntervalRequest {
  statistic: keyof typeof STATISTICS;
  values: Float64Array[];
  /** The clusters and, where two are crossed, a second kind. */
  units: Column[];
  keys: {name: string; column: Column}[];
  /** Without this, the interval is the jackknife's. */
  resampling?: Resampling;
}

interface Statistic {
  totalled(clustering: Clustering, ones: Float64Array, ...columns: Float64Array[]): Totalled<Replicates>;
  range(...columns: Float64Array[]): Range | undefined;
}

const STATISTICS = {
  mean: {
    totalled: (clustering, ones, values) => ({
      clustering,
      columns: [ones, values],
      finish: ([count, total]) => tabulate(total.length, (replicate) => total[replicate] / count[replicate]),
    }),
    // Only outcomes of right and wrong, and their differences, have known ends.
    range: (values) =>
      [SHARE, DIFFERENCE_OF_SHARES].find(([least]) =>
        values.every((value) => value === 0 || value === 1 || value === least || Number.isNaN(value)),
      ),
  },
  correlation: {
    totalled: (clustering, ones, x, y) => correlation(clustering, ones, standardised(x), standardised(y)),
    range: () => [-1, 1],
  },
} satisfies Record<string, Statistic>;

const BATCH = 32;
const RESULT = ["value", "lo", "hi", "n", "clusters", "left_out"];

/** One row for each group, with its 95% interval over whole clusters. */
export function clusterIntervals(request: IntervalRequest): {rows: Row[]; columns: string[]} {
  const {values, keys, resampling} = request;
  const statistic: Statistic = STATISTICS[request.statistic];
  const columns = [...keys.map(({name}) => (RESULT.includes(name) ? `by_${name}` : name)), ...RESULT];
  const range = statistic.range(...values);
  const units = request.units.map(codesOf);
  const isComplete = (row: number): boolean =>
    values.every((column) => Number.isFinite(column[row])) && units.every((codes) => codes[row] > 0);
  const grouping = crossAll(
    keys.map(({column}) => compact(codesOf(column))),
    values[0].length,
  );

  const shared = new Map<number, Clustering>();
  const groups = placesByClass(grouping).map((members) => {
    const complete = indicesWhere(members.length, (index) => isComplete(members[index]));
    const used = gatherCodes(members, complete);
    const [clusters, crossedWith] = units.map((codes) => compact(gatherCodes(codes, used)));
    const ones = new Float64Array(used.length).fill(1);
    const totalled = statistic.totalled({clusters, crossedWith}, ones, ...values.map((column) => gather(column, used)));
    return andThen(resampling ? byCluster(totalled, shared) : totalled, (replicates) => {
      const {value, lo, hi} = intervalOf(replicates, totalled.clustering, request, range);
      const numbers = [value, lo, hi, used.length, clusters.count, members.length - used.length];
      const cells = [
        ...keys.map(({column}) => cellAt(column, members[0])),
        ...numbers.map((number) => (Number.isFinite(number) ? number : null)),
      ];
      return Object.fromEntries(columns.map((name, index) => [name, cells[index]]));
    });
  });
  // In batches, because all of a batch's resamples are in memory at once.
  const batches = Array.from({length: Math.ceil(groups.length / BATCH)}, (_, index) => {
    const batch = groups.slice(index * BATCH, (index + 1) * BATCH);
    return resampling ? resampleAll(batch, resampling) : finishAll(batch, leaveOutTotals);
  });
  return {rows: batches.flat(), columns};
}

/** By the studies' own rules, and for a bootstrap widened as theirs is. */
function intervalOf(
  replicates: Replicates,
  clustering: Clustering,
  {statistic, resampling}: IntervalRequest,
  range?: Range,
): Interval {
  const {clusters, crossedWith} = clustering;
  const count = Math.min(clusters.count, crossedWith?.count ?? Infinity);
  const [value] = replicates;
  if (count < 2) return {value, lo: Number.NaN, hi: Number.NaN};
  if (resampling) return widened(percentileInterval(replicates), count, range);
  if (statistic === "mean")
    return jackknifeInterval(jackknifeOfTotals(replicates, clustering), {
      range,
      answers: range && clusters.codes.length,
    });
  // A correlation's error is nearly symmetric on Fisher's scale.
  const {lo, hi} = jackknifeInterval(jackknifeOfTotals(replicates.map(Math.atanh), clustering), {});
  return {value, lo: Math.tanh(lo), hi: Math.tanh(hi)};
}

/** A correlation from totals loses its digits where values are tiny, or large beside their spread, as times are. */
function standardised(values: Float64Array): Float64Array {
  const centred = centre(values);
  const largest = centred.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return centred.map((value) => value / (largest || 1));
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
