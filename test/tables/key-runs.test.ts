import fc from "fast-check";
import {expect, test} from "vitest";
import {toLabels} from "../../src/tables/frame.js";
import {keyRuns} from "../../src/tables/key-runs.js";

test("rows come in the order of a stable sort by their keys, blanks first", () => {
  const row = fc.tuple(
    fc.option(fc.constantFrom("a", "b", "c")),
    fc.option(fc.oneof(fc.integer({min: -2, max: 2}), fc.double({min: -1e9, max: 1e9, noNaN: true}))),
    fc.option(fc.stringMatching(/^[a-z]{1,4}$/)),
    fc.option(fc.stringMatching(/^[a-z]{1,4}$/)),
  );
  const compare = (a, b) => {
    const at = a.findIndex((value, column) => value !== b[column]);
    return at < 0 ? 0 : a[at] === null || (b[at] !== null && a[at] < b[at]) ? -1 : 1;
  };
  const property = fc.property(fc.array(row, {maxLength: 300, size: "max"}), (once) => {
    const rows = [...once, ...once.slice(0, 5)];
    const columns = Object.fromEntries(
      [0, 1, 2, 3].map((at) => [
        `c${at}`,
        at === 1 ? Float64Array.from(rows, (one) => one[at] ?? Number.NaN) : toLabels(rows.map((one) => one[at])),
      ]),
    );
    const order = rows.map((_, at) => at).sort((a, b) => compare(rows[a], rows[b]));
    const starts = order.flatMap((row, at) => (at === 0 || compare(rows[order[at - 1]], rows[row]) ? at : []));
    const found = keyRuns({rowCount: rows.length, columns}, Object.keys(columns));
    expect([[...found.order], found.starts]).toEqual([order, [...starts, rows.length]]);
  });
  fc.assert(property, {seed: 3, numRuns: 40});
});
