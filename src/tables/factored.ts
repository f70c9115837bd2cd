import {firstRows} from "../stats/factor.js";
import {countBy, indices} from "../stats/vectors.js";
import {classesOf, type Frame, takeColumns, takeRows, takeRowsLazily} from "./frame.js";
import {getOrAdd} from "./get-or-add.js";

/** Some of a table's columns, with each combination of their cells held once. A million trials name a few thousand items. */
export interface ColumnGroup {
  /** The columns that decide the others. */
  key: readonly string[];
  distinct: Frame;
  /** Each row's place in `distinct`. */
  codes: Int32Array;
}

/** A table that is held as groups of columns. A column is spelled out for every row only if something reads it. */
export type Factored = Frame & {groups?: ColumnGroup[]};

export function fromGroups(groups: ColumnGroup[]): Factored {
  const lazy = groups.map(({distinct, codes}) =>
    Object.getOwnPropertyDescriptors(takeRowsLazily(distinct, codes).columns),
  );
  return {rowCount: groups[0].codes.length, columns: Object.defineProperties({}, Object.assign({}, ...lazy)), groups};
}

/** The key's columns, and others that have one value wherever those do. The distinct rows are in the key's order. */
export function groupOf(frame: Factored, key: readonly string[], others: readonly string[] = []): ColumnGroup {
  const names = [...key, ...others];
  const held = frame.groups?.find(
    (group) => String(group.key) === String(key) && names.every((name) => Object.hasOwn(group.distinct.columns, name)),
  );
  if (held) return held;
  const classes = classesOf(Object.values(takeColumns(frame, key).columns), frame.rowCount);
  return {key, distinct: takeRows(takeColumns(frame, names), firstRows(classes)), codes: classes.codes};
}

export function groupWith({groups}: Factored, column: string): ColumnGroup | undefined {
  return groups?.find(({distinct}) => Object.hasOwn(distinct.columns, column));
}

/** A column of numbers as a list of values, and each row's place in it. */
export interface CodedNumbers {
  values: Float64Array;
  codes: Int32Array;
}

export const codedByRow = (values: Float64Array): CodedNumbers => ({values, codes: indices(values.length)});

export function codedNumbers(frame: Factored, name: string): CodedNumbers {
  const group = groupWith(frame, name);
  if (!group) return codedByRow(frame.columns[name] as Float64Array);
  return {values: group.distinct.columns[name] as Float64Array, codes: group.codes};
}

const knownRows = new WeakMap<Int32Array, Float64Array>();

/** How many rows have each value. The columns of a group share this. */
export const rowsOfValues = ({values, codes}: CodedNumbers): Float64Array =>
  getOrAdd(knownRows, codes, () => countBy(codes, values.length));
