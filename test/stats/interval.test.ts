import {quantile} from "d3";
import fc from "fast-check";
import {expect, test} from "vitest";
import {percentileInterval} from "../../src/stats/interval.js";
import {Random} from "../../src/stats/random.js";
import {tabulate} from "../../src/stats/vectors.js";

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
