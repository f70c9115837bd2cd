import {type Estimate, estimate} from "../study/estimate.js";
import {scopesOf} from "./comparisons.js";
import type {Subset} from "./grid.js";
import type {Scores} from "./scores.js";

/** The share of rows with no outcome, wherever there is a mean. `scores` must leave missing outcomes out. */
export function missingShares({grid, name, counts, absent}: Scores, {by: keys, items}: Subset): Estimate[] {
  const cells = Array.from({length: grid.cells.count}, (_, cell) => {
    let [lacking, rows] = [0, 0];
    for (let i = 0; i < items.length; i++) {
      const at = cell * grid.items.count + items[i];
      lacking += absent[at];
      rows += absent[at] + counts[at];
    }
    return {lacking, rows};
  });
  return scopesOf(grid.design.factors)
    .flatMap((scope) => grid.combinations(scope))
    .map((by) => {
      const own = grid.cellsWithin(by).map((cell) => cells[grid.cellOf(cell)]);
      const [lacking, rows] = (["lacking", "rows"] as const).map((field) =>
        own.reduce((total, cell) => total + cell[field], 0),
      );
      return estimate("missing", {outcome: name, ...keys, ...by}, lacking / rows, rows);
    });
}

/**
 * For each cell with repeats, the variance among one item's repeats and the variance among the items' true means. Where
 * the first is small, more repeats buy little and more items are the better purchase. `scores` must average repeats.
 */
export function varianceParts({grid, name, rows, values, counts}: Scores): Estimate[] {
  const {items, cells} = grid;
  const squares = new Float64Array(values.length);
  for (let row = 0; row < rows.length; row++) {
    const at = cells.codes[row] * items.count + items.codes[row];
    if (Number.isFinite(rows[row])) squares[at] += (rows[row] - values[at]) ** 2;
  }
  return grid.cellsWithin({}).flatMap((cell) => {
    const start = grid.cellOf(cell) * items.count;
    let [n, repeats, within, total, noise, among] = [0, 0, 0, 0, 0, 0];
    for (let at = start; at < start + items.count; at++) {
      if (counts[at] === 0) continue;
      n++;
      repeats += counts[at] - 1;
      within += squares[at];
      total += values[at];
      noise += 1 / counts[at];
    }
    if (repeats === 0) return [];
    for (let at = start; at < start + items.count; at++) if (counts[at] > 0) among += (values[at] - total / n) ** 2;
    // The items' means vary by their true spread, and by the noise of a few repeats.
    const between = Math.max(0, among / (n - 1) - ((within / repeats) * noise) / n);
    const by = {outcome: name, ...cell};
    const digits = Math.min(15, Math.max(0, 2 - Math.floor(Math.log10(between + within / repeats || 1))));
    return [
      estimate("variance_between", by, between, n, {format: {digits}}),
      estimate("variance_within", by, within / repeats, n, {format: {digits}}),
    ];
  });
}
