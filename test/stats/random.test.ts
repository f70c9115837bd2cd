import fc from "fast-check";
import {expect, test} from "vitest";
import {Random} from "../../src/stats/random.js";
import {mean, tabulate} from "../../src/stats/vectors.js";

const draws = (random) => Array.from({length: 4}, () => random.uniform());

test("equal keys give one stream, and keys that only join alike do not", () => {
  expect(draws(new Random(1, "ab"))).toEqual(draws(new Random(1, "ab")));
  expect(draws(new Random("a", "bc"))).not.toEqual(draws(new Random("ab", "c")));
});

test("normal draws have the mean and the spread asked for", () => {
  const random = new Random(1);
  const values = tabulate(100_000, () => random.normal(3, 2));
  expect(mean(values)).toBeCloseTo(3, 1);
  expect(Math.sqrt(mean(values.map((x) => (x - 3) ** 2)))).toBeCloseTo(2, 1);
});

test("across keys, the six orders of three values are equally likely", () => {
  const counts = {};
  for (let key = 0; key < 6000; key++) {
    const order = new Random(key).shuffle([1, 2, 3]).join("");
    counts[order] = (counts[order] ?? 0) + 1;
  }
  expect(Object.keys(counts)).toHaveLength(6);
  // 20.5 is the 99.9th percentile of chi-squared with five degrees of freedom.
  expect(Object.values<number>(counts).reduce((total, count) => total + (count - 1000) ** 2 / 1000, 0)).toBeLessThan(
    20.5,
  );
});

test("a shuffle keeps every value", () => {
  const keeps = (values, seed) => expect(new Random(seed).shuffle([...values]).sort()).toEqual([...values].sort());
  fc.assert(
    fc.property(fc.array(fc.integer()), fc.integer(), (values, seed) => void keeps(values, seed)),
    {seed: 1},
  );
});
