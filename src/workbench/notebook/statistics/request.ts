import {MAX_RESAMPLES} from "../../../study/settings.js";
import {type Column, isLabels} from "../../../tables/frame.js";
import {InputError, listed, quoted} from "../../../tables/input-error.js";
import {columnOf, columnsOf, isRows, rowsOf} from "../data/rows.js";
import type {IntervalRequest} from "./intervals.js";

export interface Design {
  /** The column whose values are the independent units, or two columns that are crossed. */
  cluster: string | string[];
  /** One result for each value of these columns. */
  by?: string | string[];
  /** Either of these asks for a bootstrap in place of the jackknife. */
  resamples?: number;
  seed?: number;
}

export function meanRequest(rows: unknown, {value, ...design}: Design & {value: string}): IntervalRequest {
  return {statistic: "mean", ...readColumns(rows, {value}, design)};
}

export function correlationRequest(
  rows: unknown,
  {x, y, ...design}: Design & Record<"x" | "y", string>,
): IntervalRequest {
  return {statistic: "correlation", ...readColumns(rows, {x, y}, design)};
}

/** Checks a cell's arguments. `measured` gives the column that each of the statistic's options names. */
function readColumns(
  data: unknown,
  measured: Record<string, string>,
  design: Design,
): Omit<IntervalRequest, "statistic"> {
  const {cluster, by = [], resamples = 2000, seed = 1, ...unknown} = design;
  const units = [cluster].flat();
  const rows = rowsOf(data);
  if (Object.keys(unknown).length > 0) throw new InputError(`There is no option ${quoted(Object.keys(unknown)[0])}.`);
  if (!Number.isInteger(resamples) || resamples < 0 || resamples > MAX_RESAMPLES)
    throw new InputError(`resamples must be a whole number from 0 to ${MAX_RESAMPLES}.`);
  if (units.length < 1 || units.length > 2) throw new InputError("cluster must name one column, or two to cross.");
  if (!Array.isArray(rows) || (rows.length > 0 && !isRows(rows)))
    throw new InputError("The first argument must be rows: an array of objects.");

  const read = (option: string, name: string): Column => {
    if (rows.length === 0 || rows.some((row) => Object.hasOwn(row, name))) return columnOf(rows, name);
    throw new InputError(`${option} must name a column, and ${quoted(name)} is none. Use ${listed(columnsOf(rows))}.`);
  };
  const values = Object.entries(measured).map(([option, name]) => {
    const column = read(option, name);
    if (!isLabels(column)) return column;
    throw new InputError(`${option} must name a column of numbers, and ${quoted(name)} has text.`);
  });
  return {
    values,
    units: units.map((name) => read("cluster", name)),
    keys: [by].flat().map((name) => ({name, column: read("by", name)})),
    resampling: (design.resamples ?? design.seed) === undefined ? undefined : {resamples, seed},
  };
}
