import {countBy, gather, multiply, sum, tabulate, written} from "../stats/vectors.js";
import {type CodedNumbers, codedNumbers, rowsOfValues} from "../tables/factored.js";
import {getOrAdd} from "../tables/get-or-add.js";
import type {Placement} from "./placement.js";
import {OUTSIDE, outcomeColumn} from "./sql.js";

/** Each is by cell and then by item. */
export interface Repeats {
  /** The total and the number of the trials with a value. */
  totals: Float64Array;
  counts: Int32Array;
  /** The sum of those trials' squared distances from their mean. */
  squares: Float64Array;
  /** The number of trials that lack their value. */
  absent: Int32Array;
}

/** From an outcome on each trial. */
export function addUpRepeats({rows, cellCount, items: {rowCount}}: Placement, {values, codes}: CodedNumbers): Repeats {
  const {itemOf, placeOf, cells} = rows();
  const totals = written(new Float64Array(cellCount * rowCount));
  const counts = written(new Int32Array(totals.length));
  const squares = written(new Float64Array(totals.length));
  const absent = written(new Int32Array(totals.length));
  // Repeats are mostly neighbours, so each run of them is added up before the arrays are touched.
  for (let row = 0; row < codes.length; ) {
    const item = itemOf[row];
    const place = placeOf[row];
    const at = cells[place] * rowCount + item;
    let total = totals[at];
    let count = counts[at];
    let square = 0;
    do {
      const value = values[codes[row]];
      if (Number.isFinite(value)) {
        // Youngs and Cramer's update, which loses no digits to a large mean.
        if (count > 0) square += ((count * value - total) * (count * value - total)) / (count * (count + 1));
        total += value;
        count++;
      } else if (value !== OUTSIDE) absent[at]++;
    } while (++row < codes.length && placeOf[row] === place && itemOf[row] === item);
    totals[at] = total;
    counts[at] = count;
    if (square > 0) squares[at] += square;
  }
  return {totals, counts, squares, absent};
}

const valuesOf = ({trials}: Placement, name: string): CodedNumbers => codedNumbers(trials, outcomeColumn(name));

/** How many trials lack the outcome. Every worker's plan asks, so it does not add up the repeats. */
export function countAbsent(placement: Placement, outcome: string): number {
  const {within} = placement;
  const {values, codes} = valuesOf(within?.whole ?? placement, outcome);
  const isAbsent = tabulate(values.length, (code) =>
    Number(values[code] !== OUTSIDE && !Number.isFinite(values[code])),
  );
  const inAll = sum(multiply(isAbsent, rowsOfValues({values, codes})));
  if (!within || inAll === 0) return inAll;
  const {itemOf, placeOf, cells} = within.whole.rows();
  const hasCell = gather(countBy(Int32Array.from(within.cells), within.whole.cellCount), cells);
  const hasItem = countBy(within.items, within.whole.items.rowCount);
  let count = 0;
  for (let row = 0; row < codes.length; row++)
    if (isAbsent[codes[row]]) count += hasCell[placeOf[row]] * hasItem[itemOf[row]];
  return count;
}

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
      const {totals, counts, squares, absent} = repeatsOf(within.whole, outcome);
      const size = within.cells.length * within.items.length;
      return {
        totals: keep(totals, within, new Float64Array(size)),
        counts: keep(counts, within, new Int32Array(size)),
        squares: keep(squares, within, new Float64Array(size)),
        absent: keep(absent, within, new Int32Array(size)),
      };
    },
  );
}
