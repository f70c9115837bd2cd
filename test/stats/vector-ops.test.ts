import {max, mean, sum} from "d3";
import fc from "fast-check";
import {expect, test} from "vitest";
import {Arena} from "../../src/stats/kernel/arena.js";
import {addTo, divide, meanOfDefined, momentsOf, scratchArrays, spreadOf} from "../../src/stats/kernel/vector-ops.js";

const rows = fc.array(fc.tuple(fc.integer({min: -9, max: 9}), fc.nat(3), fc.option(fc.nat(9), {nil: Number.NaN})), {
  minLength: 1,
});

/** The three columns, within the kernel's memory among stale values, or outside it. */
function columnsOf(records, isWithin) {
  scratchArrays(1, 200)[0].fill(Number.NaN);
  const columns = isWithin ? scratchArrays(3, records.length) : [0, 1, 2].map(() => new Float64Array(records.length));
  for (const [at, column] of columns.entries()) column.set(records.map((record) => record[at]));
  return columns;
}

test("the kernel's arithmetic is JavaScript's, at any length and wherever the arrays lie", () => {
  const agrees = fc.property(rows, fc.boolean(), (records, isWithin) => {
    const result = (use) => Array.from(use(...columnsOf(records, isWithin)));
    expect(result((a, b) => addTo(a, b, -2))).toEqual(records.map(([a, b]) => a - 2 * b));
    expect(result((a, b) => divide(a, b))).toEqual(records.map(([a, b]) => a / b));
    expect(result((a, b, c) => meanOfDefined([c, a, b]))).toEqual(records.map((record) => mean(record)));
    const [values, sizes] = columnsOf(records, isWithin);
    const used = records.filter(([, size]) => size > 0);
    expect(spreadOf(values, sizes, 1)).toEqual({
      clusters: used.length,
      rows: sum(sizes),
      squaredSizes: sum(sizes, (size) => size ** 2),
      squares: sum(used, ([value]) => (value - 1) ** 2),
    });
    const [total, squares, fourths] = [1, 2, 4].map((power) => sum(values, (value) => value ** power));
    const sizesOf = values.map(Math.abs);
    expect(momentsOf(values)).toEqual({largest: max(sizesOf), total, sizes: sum(sizesOf), squares, fourths});
  });
  fc.assert(agrees, {seed: 1});
});

test("an arena's owners always find their own data, in memory that stops growing", () => {
  const arena = new Arena();
  const owners = Array.from({length: 12}, (_, id) => ({id, length: 300_000 + 50_000 * id}));
  const finds = fc.property(fc.constantFrom(...owners), (owner) => {
    const {id, length} = owner;
    const {values} = arena.regionsOf(owner, {values: 8 * length}, (at) => arena.doubles(at.values, length).fill(id));
    expect([0, length - 1].map((at) => arena.doubles(values, length)[at])).toEqual([id, id]);
  });
  fc.assert(finds, {seed: 1});
  expect(arena.kernel.memory.buffer.byteLength).toBeLessThan(5 * 8 * owners[11].length);
});
