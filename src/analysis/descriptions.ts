import {sum} from "../stats/vectors.js";
import {type Estimate, estimate} from "../study/estimate.js";
import {scopesOf} from "./comparisons.js";
import type {Grid, Subset} from "./grid.js";
import {type Repeats, repeatsOf} from "./repeats.js";

function countRows({counts, absent}: Repeats, start: number, items: Int32Array): {lacking: number; rows: number} {
  let lacking = 0;
  let given = 0;
  for (let i = 0; i < items.length; i++) {
    lacking += absent[start + items[i]];
    given += counts[start + items[i]];
  }
  return {lacking, rows: lacking + given};
}

/** The share of rows with no outcome, wherever there is a mean. */
export function missingShares(grid: Grid, name: string, {by: keys, items}: Subset): Estimate[] {
  const repeats = repeatsOf(grid.placement, name);
  const cells = Array.from({length: grid.placement.cellCount}, (_, cell) =>
    countRows(repeats, cell * grid.itemCount, items),
  );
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

function spreadOfMeans(totals: Float64Array, counts: Int32Array): Record<"n" | "repeats" | "noise" | "among", number> {
  let n = 0;
  let repeats = 0;
  let first = 0;
  let total = 0;
  let squares = 0;
  let noise = 0;
  for (let at = 0; at < counts.length; at++) {
    if (counts[at] === 0) continue;
    const mean = totals[at] / counts[at];
    // Distances from one of the means keep the digits that squaring the means themselves would lose.
    if (n++ === 0) first = mean;
    repeats += counts[at] - 1;
    total += mean - first;
    squares += (mean - first) ** 2;
    noise += 1 / counts[at];
  }
  return {n, repeats, noise, among: squares - (total * total) / n};
}

/**
 * For each cell with repeats, the variance among one item's repeats and the variance among the items' true means. Where
 * the first is small, more repeats buy little and more items are the better purchase.
 */
export function varianceParts(grid: Grid, name: string): Estimate[] {
  const all = repeatsOf(grid.placement, name);
  return grid.cellsWithin({}).flatMap((cell) => {
    const [from, to] = [0, 1].map((next) => (grid.cellOf(cell) + next) * grid.itemCount);
    const {n, repeats, noise, among} = spreadOfMeans(all.totals.subarray(from, to), all.counts.subarray(from, to));
    if (repeats === 0) return [];
    const within = sum(all.squares.subarray(from, to));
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
