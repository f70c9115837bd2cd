import {indices, written} from "../stats/vectors.js";
import {getOrAdd} from "../tables/get-or-add.js";
import type {Placement} from "./placement.js";
import {OUTSIDE, outcomeColumn} from "./sql.js";

/** Each by cell and then by item: the total and the number of the trials with a value, and the number that lack theirs. */
export interface Repeats {
  totals: Float64Array;
  counts: Int32Array;
  absent: Int32Array;
}

/** `values` has an outcome on each trial. */
export function addUpRepeats({rows, cellCount, items: {rowCount}}: Placement, values: Float64Array): Repeats {
  const [itemOf, cellOf] = [rows().items.codes, rows().cells.codes];
  const totals = written(new Float64Array(cellCount * rowCount));
  const counts = written(new Int32Array(totals.length));
  const absent = new Int32Array(totals.length);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value === OUTSIDE) continue;
    const at = cellOf[row] * rowCount + itemOf[row];
    if (Number.isFinite(value)) {
      totals[at] += value;
      counts[at]++;
    } else absent[at]++;
  }
  return {totals, counts, absent};
}

const valuesOf = ({trials}: Placement, name: string): Float64Array =>
  trials.columns[outcomeColumn(name)] as Float64Array;

/** Copies the cells and the items that a filter left. */
function keep<Values extends Float64Array | Int32Array>(
  all: Values,
  {whole, items, cells}: Within,
  kept: Values,
): Values {
  const {rowCount} = whole.items;
  for (const [place, cell] of cells.entries()) {
    const from = all.subarray(cell * rowCount, (cell + 1) * rowCount);
    const start = place * items.length;
    if (items.length === rowCount) kept.set(from, start);
    else for (let at = 0; at < items.length; at++) kept[start + at] = from[items[at]];
  }
  return kept;
}

type Within = NonNullable<Placement["within"]>;

const known = new WeakMap<Placement, Map<string, Repeats>>();

export function repeatsOf(placement: Placement, outcome: string): Repeats {
  return getOrAdd(
    getOrAdd(known, placement, () => new Map()),
    outcome,
    () => {
      const {within} = placement;
      if (!within) return addUpRepeats(placement, valuesOf(placement, outcome));
      const {totals, counts, absent} = repeatsOf(within.whole, outcome);
      const size = within.cells.length * within.items.length;
      return {
        totals: keep(totals, within, new Float64Array(size)),
        counts: keep(counts, within, new Int32Array(size)),
        absent: keep(absent, within, new Int32Array(size)),
      };
    },
  );
}

/** For each cell, the sum of its trials' squared distances from the mean of their item there. */
export function squaresWithin(placement: Placement, outcome: string): Float64Array {
  const {whole = placement, items, cells} = placement.within ?? {};
  const {totals, counts} = repeatsOf(whole, outcome);
  const {rowCount} = whole.items;
  const isKept = new Uint8Array(rowCount);
  for (const item of items ?? indices(rowCount)) isKept[item] = 1;
  const values = valuesOf(whole, outcome);
  const itemOf = whole.rows().items.codes;
  const cellOf = whole.rows().cells.codes;
  const squares = new Float64Array(whole.cellCount);
  for (let row = 0; row < values.length; row++) {
    const at = cellOf[row] * rowCount + itemOf[row];
    if (counts[at] < 2 || isKept[itemOf[row]] === 0) continue;
    const distance = values[row] - totals[at] / counts[at];
    if (Number.isFinite(distance)) squares[cellOf[row]] += distance * distance;
  }
  return cells ? Float64Array.from(cells, (cell) => squares[cell]) : squares;
}
