import {quantile} from "d3";
import fc from "fast-check";
import {expect, test} from "vitest";
import {resampleTotals} from "../../src/stats/bootstrap.js";
import {percentileInterval} from "../../src/stats/interval.js";
import {meanIntervals} from "../../src/stats/mean-intervals.js";
import {Random} from "../../src/stats/random.js";
import {indices, tabulate} from "../../src/stats/vectors.js";

const resampling = {resamples: 1500, seed: 4};

test("each sample gets the interval that 64-bit sums give it alone", () => {
  const random = new Random(1);
  const lengths = [...new Array(37).fill(160), ...new Array(9).fill(33), 2, 159];
  const samples = lengths.map((length) => tabulate(length, () => 4 * random.uniform() - 2));
  meanIntervals(samples, resampling).forEach(({value, lo, hi}, index) => {
    const count = lengths[index];
    const [totals] = resampleTotals({clusters: {codes: indices(count), count}}, [samples[index]], resampling);
    expect(value).toBe(totals[0] / count);
    expect(lo).toBeCloseTo(quantile(totals.subarray(1), 0.025) / count, 6);
    expect(hi).toBeCloseTo(quantile(totals.subarray(1), 0.975) / count, 6);
  });
});

test("cancelling thirds give exactly zero, and fewer than two values no interval", () => {
  // Of the 256 resamples, 1 is below zero and 12 are zero, so the 2.5% point is zero.
  const thirds = Float64Array.of(-1 / 3, 1, 1, 1);
  const [some, one, none] = meanIntervals([thirds, Float64Array.of(0.5), new Float64Array()], {
    resamples: 20_000,
    seed: 1,
  });
  expect(some.lo).toBe(0);
  expect(one).toEqual({value: 0.5, lo: Number.NaN, hi: Number.NaN});
  expect(none.value).toBeNaN();
});

test("a percentile interval is the two quantiles, with ties, gaps or a trend", () => {
  const shapes = [
    (x) => x,
    (x) => Math.round(3 * x),
    () => 7,
    (x, i) => x + i,
    (x, i) => (i % 97 === 96 ? Number.NaN : x),
  ];
  const property = fc.property(
    fc.integer(),
    fc.integer({min: 900, max: 4000}),
    fc.constantFrom(...shapes),
    (seed, count, shape) => {
      const random = new Random(seed);
      const replicates = tabulate(count, (i) => shape(random.normal(), i));
      const {lo, hi} = percentileInterval(replicates);
      expect([lo, hi]).toEqual([0.025, 0.975].map((q) => expect.closeTo(quantile(replicates.subarray(1), q), 10)));
    },
  );
  fc.assert(property, {seed: 1, numRuns: 40});
});
