import fc from "fast-check";
import {expect, test} from "vitest";
import {forEachResample} from "../../src/stats/bootstrap.js";
import {bucketWeights, permutationP, permuteBuckets, resampleBuckets} from "../../src/stats/buckets.js";
import {quantile} from "../../src/stats/interval.js";

const of = (...values) => Float64Array.from(values);
const total = (values) => values.reduce((sum, value) => sum + value, 0);

test("ties at the cut share the places left, or take them in order", () => {
  const scores = of(9, 5, 5, 5, 1, 1, 1, 1);
  const shared = bucketWeights({scores, percent: 25, ties: "shared"});
  expect([...shared.high]).toEqual([1, 1 / 3, 1 / 3, 1 / 3, 0, 0, 0, 0]);
  expect([...shared.low]).toEqual([0, 0, 0, 0, 0.5, 0.5, 0.5, 0.5]);
  expect([...bucketWeights({scores, percent: 25, ties: "in_order"}).low]).toEqual([0, 0, 0, 0, 0, 0, 1, 1]);
});

/** The definitions, on rows that are written out. */
function byDefinition(rows, percent, ties) {
  const places = Math.floor((rows.length * percent) / 100);
  const listed = () => Float64Array.from(rows.flatMap(({score, times}) => Array(times).fill(score)));
  const [lower, upper] = [percent / 100, 1 - percent / 100].map((q) => quantile(listed(), q));
  const count = (test) => rows.filter(test).length;
  const weight = ({score}, at, sign) => {
    const isLow = score <= lower + 1e-9;
    if (ties === "whole") return Number(sign < 0 ? isLow : !isLow && score >= upper - 1e-9);
    if (ties === "in_order") return Number(sign > 0 ? at < places : at >= rows.length - places);
    const left = places - count((other) => sign * (other.score - score) > 0);
    return Math.max(0, Math.min(1, left / count((other) => other.score === score)));
  };
  const [high, low] = [1, -1].map((sign) => total(rows.map((row, at) => row.value * weight(row, at, sign))));
  return {high, low, all: total(rows.map(({value}) => value))};
}

test("every resample forms its own buckets", () => {
  const row = fc.record({score: fc.nat(4), value: fc.nat(9), times: fc.integer({min: 1, max: 3})});
  const ties = fc.constantFrom("shared", "in_order", "whole");
  const resampling = {resamples: 6, seed: 2};
  fc.assert(
    fc.property(fc.array(row, {maxLength: 25}), fc.integer({min: 1, max: 50}), ties, (rows, percent, ties) => {
      rows.sort((a, b) => b.score - a.score);
      const [scores, values, multiplicity] = ["score", "value", "times"].map((key) => of(...rows.map((r) => r[key])));
      const totals = resampleBuckets({scores, percent, ties, multiplicity}, [values], resampling);
      forEachResample(rows.length, resampling, (draws, replicate) => {
        const drawn = rows.flatMap((row, at) => Array(draws[at]).fill(row));
        for (const [bucket, expected] of Object.entries(byDefinition(drawn, percent, ties))) {
          expect(totals[bucket][0][replicate]).toBeCloseTo(expected, 9);
        }
      });
    }),
    {seed: 1, numRuns: 200},
  );
});

test("the permutation test nears the exact p-value", () => {
  // Both ones in the top two of six, or both in the bottom two: 2 of the 15 ways to place them.
  const bucketing = {scores: of(6, 5, 4, 3, 2, 1), percent: 34, ties: "shared"} as const;
  const {high, low} = permuteBuckets(bucketing, [of(1, 1, 0, 0, 0, 0)], {resamples: 40_000, seed: 1});
  expect(permutationP(high[0].map((sum, at) => sum - low[0][at]))).toBeCloseTo(2 / 15, 2);
  expect(permutationP(of(1))).toBeNaN();
});
