import fc from "fast-check";
import {expect, test} from "vitest";
import {mcNemar, signTest, tTest, wilson} from "../../src/stats/classical.js";
import {fairCoinAtMost, studentCritical, studentTwoSided} from "../../src/stats/distributions.js";

// Expected values are from scipy.stats: t.sf, t.ppf, binom.cdf, ttest_1samp and binomtest.

test.each([
  [0.1, 1, 0.936548965138893],
  [2, 1, 0.2951672353008665],
  [1.5, 3, 0.23058386524482294],
  [2.2, 41, 0.033499743951651326],
  [12, 5, 7.089492517161522e-5],
  [30, 200, 5.724161208827853e-76],
  [1.96, 100_000, 0.04999856319430168],
])("t = %d on %d degrees of freedom", (t, degrees, p) => {
  expect(studentTwoSided(t, degrees) / p).toBeCloseTo(1, 8);
});

test.each([
  [1, 12.706204736174694],
  [2, 4.302652729749462],
  [41, 2.019540970441376],
  [5000, 1.9604385517065073],
])("the critical t on %d degrees of freedom", (degrees, t) => {
  expect(studentCritical(0.05, degrees)).toBeCloseTo(t, 9);
});

test.each([
  [0, 1, 0.5],
  [3, 12, 0.072998046875],
  [1, 48, 1.7408297026122455e-13],
  [480, 1000, 0.10872414660207075],
  [49_000, 100_000, 1.2943580191734472e-10],
])("at most %d heads in %d tosses", (heads, tosses, p) => {
  expect(fairCoinAtMost(heads, tosses) / p).toBeCloseTo(1, 8);
});

test("the binomial tail equals a count in whole numbers", () => {
  fc.assert(
    fc.property(fc.nat(200), fc.nat(200), (heads, tails) => {
      const n = heads + tails;
      let [ways, total] = [1n, 1n];
      for (let k = 1; k <= heads; k++) {
        ways = (ways * BigInt(n - k + 1)) / BigInt(k);
        total += ways;
      }
      expect(fairCoinAtMost(heads, n) / (Number(total) / 2 ** n)).toBeCloseTo(1, 10);
    }),
    {seed: 1},
  );
});

test("Wilson's interval gives the limits that Hu and Qu print for 1,086 of 1,186", () => {
  const {lo, hi} = wilson(1086, 1186);
  expect([lo.toFixed(4), hi.toFixed(4)]).toEqual(["0.8985", "0.9302"]);
  expect(wilson(0, 0).value).toBeNaN();
});

test("the t test, which needs two values that differ", () => {
  const {t, p, lo, hi} = tTest(Float64Array.of(0.3, -0.1, 0.25, 0.4, 0.05));
  const expected = [1.9938555922381607, 0.11693430104240451, -0.0706501077014347, 0.4306501077014347];
  expect([t, p, lo, hi]).toEqual(expected.map((value) => expect.closeTo(value, 11)));
  for (const values of [[], [0.2], [0, 0], [0.1, 0.1, 0.1]]) expect(tTest(Float64Array.from(values)).p).toBeNaN();
});

test("the sign test keeps a zero in n", () => {
  expect(signTest(Float64Array.of(1, 2, 3, 4, 5, 0, -1))).toEqual({
    positive: 5,
    p: expect.closeTo(0.453125, 12),
    pGreater: expect.closeTo(0.2265625, 12),
  });
});

test("McNemar's test, with and without discordant pairs", () => {
  expect(mcNemar(9, 3, 76).p).toBeCloseTo(0.14599609375, 12);
  expect(mcNemar(0, 0, 10)).toEqual({value: 0, lo: 0, hi: 0, p: 1});
});
