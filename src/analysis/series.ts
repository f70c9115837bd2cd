import {type Factor, placesByClass} from "../stats/factor.js";
import type {Series, Strata} from "../stats/stratified.js";
import {gather, gatherCodes, indicesWhere} from "../stats/vectors.js";
import type {Labels} from "../tables/frame.js";

export const asFactor = ({codes, levels}: Labels): Factor => ({codes, count: levels.length});

/** The rows that have a value in the column. */
export function seriesOf(rows: Int32Array, column: Float64Array): Series {
  const kept = new Int32Array(rows.length);
  const values = new Float64Array(rows.length);
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    const value = column[rows[i]];
    kept[count] = rows[i];
    values[count] = value;
    count += Number(!Number.isNaN(value));
  }
  return {rows: kept.subarray(0, count), values: values.subarray(0, count)};
}

function seriesAt({rows, values}: Series, places: Int32Array): Series {
  return {rows: gatherCodes(rows, places), values: gather(values, places)};
}

export function seriesWhere(series: Series, keep: (row: number) => boolean): Series {
  return seriesAt(
    series,
    indicesWhere(series.rows.length, (place) => keep(series.rows[place])),
  );
}

/** One series for each class of a factor over all rows. Some may be empty. */
export function split(series: Series, {codes, count}: Factor): Series[] {
  return placesByClass({codes: gatherCodes(codes, series.rows), count}).map((places) => seriesAt(series, places));
}

/** The items that the given rows have, as clusters, with each dataset a stratum. */
export function strataOf(dataset: Labels, items: Factor, parts: readonly Int32Array[]): Strata {
  const datasetOf = new Int32Array(items.count).fill(-1);
  for (const rows of parts) {
    for (let i = 0; i < rows.length; i++) datasetOf[items.codes[rows[i]]] = dataset.codes[rows[i]];
  }
  const sizes = new Int32Array(dataset.levels.length);
  const numbers = datasetOf.map((code) => (code < 0 ? -1 : sizes[code]++));
  return {names: dataset.levels, sizes, stratumOf: dataset.codes, clusterOf: gatherCodes(numbers, items.codes)};
}
