import fc from "fast-check";
import {describe, expect, test} from "vitest";
import {approximateTail, exactTail, MOST_COUNTED} from "../../src/stats/far-tails.js";
import {benjaminiHochberg, holm} from "../../src/stats/multiple-tests.js";
import {signFlipTests, toFlip} from "../../src/stats/sign-flip.js";

const flipping = {flips: 200_000, seed: 1};
const pOf = (values, options = flipping) => signFlipTests([Float64Array.from(values)], options)[0];

describe("the sign-flip test", () => {
  // scipy.stats.permutation_test((x,), np.mean, permutation_type="samples", n_resamples=np.inf)
  test("is exact on small samples, ties included", () => {
    expect(pOf([1, 1, -1, 2, 0, 3, 1, -2, 1, 1].map((thirds) => thirds / 3))).toBe(0.22265625);
    expect(pOf([0.3, -0.12, 0.5, Number.NaN, 0.07, 0.9, -0.4, 0.22])).toBe(0.265625);
  });

  // scipy.stats.binomtest(92, 160)
  test("is the sign test when all differences have one size", () => {
    const signs = Array.from({length: 160}, (_, i) => (i < 92 ? 1 / 3 : -1 / 3));
    expect(Math.abs(pOf(signs) - 0.06868229)).toBeLessThan(0.002);
  });

  // A million draws of all 3,000 signs in NumPy give 0.1769.
  test("holds for a long sample in which a few differences outweigh the rest", () => {
    const long = Array.from({length: 3000}, (_, i) => (((i * 7919) % 13) - 6) * (1 + 400 / (1 + i)) + 2.2);
    expect(Math.abs(pOf(long) - 0.1769)).toBeLessThan(0.003);
  });

  test("never reports zero, gives 1 for no difference, and is undefined without data or flips", () => {
    expect(pOf(new Array(100).fill(0.1))).toBe(1 / 200_001);
    expect(pOf([0, 0, 0])).toBe(1);
    expect([pOf([]), pOf([Number.NaN]), pOf([1, 2], {flips: 0, seed: 1})]).toEqual([
      Number.NaN,
      Number.NaN,
      Number.NaN,
    ]);
  });

  test("agrees with counting every pattern in whole numbers", () => {
    const property = fc.property(fc.array(fc.integer({min: -6, max: 6}), {minLength: 1, maxLength: 11}), (whole) => {
      const sums = whole.reduce((sums, x) => sums.flatMap((total) => [total + x, total - x]), [0]);
      const expected = sums.filter((total) => Math.abs(total) >= Math.abs(sums[0])).length / sums.length;
      expect(pOf(whole.map((x) => x / 7))).toBe(expected);
    });
    fc.assert(property, {seed: 1, numRuns: 60});
  });

  test("gives a sample the same p alone and among others", () => {
    const samples = Array.from({length: 70}, (_, k) =>
      Float64Array.from({length: 2 * k + 1}, (_, i) => Math.sin(k + i * i)),
    );
    const options = {flips: 500, seed: 3};
    expect(signFlipTests(samples, options)).toEqual(samples.map((sample) => pOf(sample, options)));
  });
});

describe("corrections for many tests", () => {
  const p = [0.01, 0.04, Number.NaN, 0.03, 0.005, 0.5, 0.04];
  const near = (values) => values.map((value) => (Number.isNaN(value) ? value : expect.closeTo(value, 12)));

  test("Benjamini-Hochberg matches scipy.stats.false_discovery_control", () => {
    expect(benjaminiHochberg(p)).toEqual(near([0.03, 0.048, Number.NaN, 0.048, 0.03, 0.5, 0.048]));
  });

  // Sorted, the six are multiplied by 6, 5, … 1 and then made never to fall.
  test("Holm matches a worked example and stops at 1", () => {
    expect(holm(p)).toEqual(near([0.05, 0.12, Number.NaN, 0.12, 0.03, 0.5, 0.12]));
    expect(holm([0.6, 0.7])).toEqual([1, 1]);
  });
});

/** The exact two-sided tail of a sum of whole numbers under random signs, by convolution. */
function convolvedTail(sizes, total) {
  let chances = [1];
  for (const size of sizes)
    chances = Array.from(
      {length: chances.length + size},
      (_, at) => ((chances[at] ?? 0) + (chances[at - size] ?? 0)) / 2,
    );
  return chances.reduce(
    (tail, chance, plus) => tail + (Math.abs(2 * plus - chances.length + 1) >= total ? chance : 0),
    0,
  );
}

/** Turns sizes into minuses until their sum is about `z` standard deviations. */
function signed(sizes, z) {
  const [wanted, values] = [z * Math.hypot(...sizes), [...sizes]];
  let total = sizes.reduce((all, size) => all + size);
  for (let at = 0; total - 2 * sizes[at] >= wanted; at++) [values[at], total] = [-sizes[at], total - 2 * sizes[at]];
  return {sevenths: Float64Array.from(values, (value) => value / 7), exact: convolvedTail(sizes, total)};
}

const sizesOf = (minLength, maxLength, max = 6) =>
  fc.array(fc.integer({min: 1, max}), {minLength, maxLength, size: "max"});
const between = (min, max) => fc.double({min, max, noNaN: true});

test("the tail of a few dozen changes is counted exactly, ties included", () => {
  const isExact = fc.property(sizesOf(1, MOST_COUNTED, 60), between(0, 5), (sizes, z) => {
    const {sevenths, exact} = signed(sizes, z);
    expect(exactTail(toFlip(sevenths))).toBe(exact);
  });
  fc.assert(isExact, {seed: 1});
});

test("far out, the saddlepoint's tail is no more than a quarter above the exact one, and hardly below it", () => {
  const isClose = fc.property(sizesOf(MOST_COUNTED + 1, 600), between(3.4, 4.8), (sizes, z) => {
    const {sevenths, exact} = signed(sizes, z);
    fc.pre(exact > 2 ** -22);
    const ratio = approximateTail(toFlip(sevenths)) / exact;
    expect(ratio).toBeGreaterThan(0.95);
    expect(ratio).toBeLessThan(1.25);
  });
  fc.assert(isClose, {seed: 1, numRuns: 40});
});

test("stand-ins for a long sample's smaller changes move p by less than 10,000 flips would by chance", () => {
  const isClose = fc.property(sizesOf(321, 900), between(1.5, 3), (sizes, z) => {
    const {sevenths, exact} = signed(sizes, z);
    expect(Math.abs(pOf(sevenths) - exact)).toBeLessThan(2 * Math.sqrt(exact / 10_000));
  });
  fc.assert(isClose, {seed: 1, numRuns: 15});
});
