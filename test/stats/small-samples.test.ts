import fc from "fast-check";
import {expect, test} from "vitest";
import {aurocInterval, SHARE, widened} from "../../src/stats/small-samples.js";

test("a normal bootstrap's interval becomes Student's", () => {
  // Ten values with a standard deviation of 1; the tables give t(0.975, 9) = 2.2622.
  const [bootstrap, student] = [(1.96 * Math.sqrt(0.9)) / Math.sqrt(10), 2.2622 / Math.sqrt(10)];
  expect(widened({value: 5, lo: 5 - bootstrap, hi: 5 + bootstrap}, 10)).toEqual({
    value: 5,
    lo: expect.closeTo(5 - student, 4),
    hi: expect.closeTo(5 + student, 4),
  });
});

test("units that all agree give Wilson's limit for none of n, or no interval where there is no range", () => {
  // z² / (n + z²).
  expect(widened({value: 0, lo: 0, hi: 0}, 20, SHARE)).toEqual({value: 0, lo: 0, hi: expect.closeTo(0.1611, 4)});
  expect(widened({value: 0, lo: 0, hi: 0}, 20)).toEqual({value: 0, lo: Number.NaN, hi: Number.NaN});
});

test("one event in 40 reaches about as far as Wilson's 12.9%, where its resamples stop at 7.5%", () => {
  const {lo, hi} = widened({value: 0.025, lo: 0, hi: 0.075}, 40, SHARE);
  expect(lo).toBe(0);
  expect(Math.abs(hi - 0.129)).toBeLessThan(0.015);
});

test("a missing interval stays missing", () => {
  const none = {value: 0.3, lo: Number.NaN, hi: Number.NaN};
  expect(widened(none, 20, SHARE)).toEqual(none);
});

test("a share's interval holds the percentile one, stays in range and mirrors its complement's", () => {
  const share = fc.integer({min: 0, max: 1000}).map((thousandths) => thousandths / 1000);
  const property = fc.property(fc.tuple(share, share, share), fc.integer({min: 1, max: 200}), (shares, units) => {
    const [lo, value, hi] = shares.toSorted((a, b) => a - b);
    fc.pre(value !== 0.5);
    const own = widened({value, lo, hi}, units, SHARE);
    expect([0, own.lo, lo, hi, own.hi, 1].every((end, at, ends) => at === 0 || ends[at - 1] <= end)).toBe(true);
    expect(widened({value: 1 - value, lo: 1 - hi, hi: 1 - lo}, units, SHARE).hi).toBeCloseTo(1 - own.lo, 9);
  });
  fc.assert(property, {seed: 1});
});

test("an AUROC is no surer than Mann and Whitney's variance allows, nor than its bootstrap", () => {
  // 6 against 17 have a variance of 24 / (12 × 102) by chance, which is that of 12.75 tosses of a coin.
  expect(aurocInterval({value: 1, lo: 1, hi: 1}, 6, 17)).toEqual({
    value: 1,
    lo: expect.closeTo(12.75 / (12.75 + 1.96 ** 2), 10),
    hi: 1,
  });
  // This spread is that of 8 in 10, whose Wilson limits are 0.490 and 0.943.
  const reach = 1.96 * Math.sqrt(0.016);
  const {lo, hi} = aurocInterval({value: 0.8, lo: 1 - 2 * reach, hi: 1}, 6, 17);
  expect([lo, hi]).toEqual([expect.closeTo(0.49, 3), expect.closeTo(0.943, 3)]);
  expect(aurocInterval({value: 0.8, lo: Number.NaN, hi: Number.NaN}, 1, 17).lo).toBeNaN();
});
