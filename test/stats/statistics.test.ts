import fc from "fast-check";
import {expect, test} from "vitest";
import {forEachResample, resampleTotals, rowDraws} from "../../src/stats/bootstrap.js";
import {compact} from "../../src/stats/factor.js";
import {assignFolds, deal, nestedSplits} from "../../src/stats/folds.js";
import {hash32} from "../../src/stats/hash.js";
import {percentileInterval, quantile} from "../../src/stats/interval.js";
import {lifts} from "../../src/stats/lift.js";

const check = (property) => fc.assert(property, {seed: 1, numRuns: 50});
const records = fc.array(fc.record({group: fc.nat(14), person: fc.nat(30), x: fc.integer({min: -9, max: 9})}), {
  minLength: 1,
  maxLength: 400,
  size: "max",
});
const factorOf = (rows, key) => compact(Int32Array.from(rows, (row) => row[key]));

test("hashes and folds match the method's test vectors", () => {
  expect(["", "1:outer:g001", "1:inner0:g001", "7:outer:场景é"].map(hash32)).toEqual([
    2872998923, 2478950778, 1818684469, 2527550294,
  ]);
  expect([...deal([..."abcdefg"], 1, "outer", 3)]).toEqual([0, 2, 1, 0, 1, 2, 0]);
});

test("no group and no person is on both sides of a split, and each row is tested once", () => {
  check(
    fc.property(records, fc.integer(), (rows, seed) => {
      const [groups, people] = [factorOf(rows, "group"), factorOf(rows, "person")];
      const folds = assignFolds(
        Array.from({length: groups.count}, (_, group) => `g${group}`),
        seed,
      );
      const splits = nestedSplits(folds, groups.codes, people);
      expect(splits.flatMap(({test}) => [...test]).sort((a, b) => a - b)).toEqual(rows.map((_, row) => row));
      for (const {train, test} of splits.flatMap((split) => [split, ...split.inner])) {
        for (const {codes} of [groups, people]) {
          const heldOut = new Set([...test].map((row) => codes[row]));
          expect([...train].some((row) => heldOut.has(codes[row]))).toBe(false);
        }
      }
    }),
  );
});

test("the kernel's totals are the plain weighted sums, for any number of columns", () => {
  check(
    fc.property(records, fc.integer({min: 1, max: 40}), fc.integer(), (rows, width, seed) => {
      const clusters = factorOf(rows, "group");
      const columns = Array.from({length: width}, (_, shift) => Float64Array.from(rows, ({x}) => x + shift));
      const expected = columns.map(() => []);
      forEachResample(clusters.count, {resamples: 35, seed}, (counts) => {
        expect(counts.reduce((a, b) => a + b)).toBe(clusters.count);
        columns.forEach((column, index) => {
          expected[index].push(column.reduce((total, x, row) => total + x * counts[clusters.codes[row]], 0));
        });
      });
      expect(resampleTotals({clusters}, columns, {resamples: 35, seed}).map((totals) => [...totals])).toEqual(expected);
    }),
  );
});

test("crossed totals weigh each row by both of its counts, whatever the kernel held before", () => {
  check(
    fc.property(records, fc.integer({min: 1, max: 70}), fc.integer({min: 1, max: 40}), (rows, width, resamples) => {
      const [clusters, crossedWith] = ["group", "person"].map((key) =>
        compact(Int32Array.from(rows, (row) => row[key])),
      );
      const columns = Array.from({length: width}, (_, shift) => Float64Array.from(rows, ({x}) => x + shift));
      const totals = resampleTotals({clusters, crossedWith}, columns, {resamples, seed: 3});
      for (let replicate = 1; replicate <= resamples; replicate++) {
        const draws = rowDraws({clusters, crossedWith}, 3, replicate);
        const expected = columns.map((column) => column.reduce((total, value, row) => total + value * draws[row], 0));
        expect(totals.map((own) => own[replicate])).toEqual(expected);
      }
    }),
  );
});

test("a lift is the mean of a resample's top rows, written out with tied rows averaged, less the mean of all", () => {
  const mean = (some) => some.reduce((total, {person}) => total + person, 0) / some.length;
  check(
    fc.property(records, fc.constantFrom(1, 7), fc.integer({min: 0, max: 20}), (rows, divisor, resamples) => {
      const clusters = compact(Int32Array.from(rows, ({group}) => group));
      const score = Float64Array.from(rows, ({x}) => x / divisor);
      const outcome = Float64Array.from(rows, ({person}) => person);
      const [found] = lifts([score], outcome, clusters, 0.2, {resamples, seed: 3});
      forEachResample(clusters.count, {resamples, seed: 3}, (counts, replicate) => {
        const drawn = rows.flatMap((row, at) => Array(counts[clusters.codes[at]]).fill(row)).sort((a, b) => b.x - a.x);
        const places = 0.2 * drawn.length;
        const top = drawn
          .slice(0, Math.ceil(places))
          .reduce((total, {x}, at) => total + Math.min(1, places - at) * mean(drawn.filter((row) => row.x === x)), 0);
        expect(found[replicate]).toBeCloseTo(top / places - mean(drawn), 9);
      });
    }),
  );
});

test("the crossed bootstrap has the variance that theory gives", () => {
  // With one row in each of k groups and people, each weight is a product of two independent counts (Owen, 2007).
  const k = 50;
  const own = compact(Int32Array.from({length: k}, (_, row) => row));
  const signs = Float64Array.from(own.codes, (row) => (row % 2 ? 1 : -1));
  const [totals] = resampleTotals({clusters: own, crossedWith: own}, [signs], {resamples: 40_000, seed: 1});
  const variance = totals.reduce((sum, total) => sum + total ** 2, 0) / 40_000;
  expect(variance / (k * ((2 - 1 / k) ** 2 - (1 - 1 / k) ** 2))).toBeCloseTo(1, 1.3);
});

test("quantiles interpolate as NumPy's do", () => {
  // numpy.quantile([7, 1, 4, 10], [0, 0.025, 0.5, 0.975])
  [1, 1.225, 5.5, 9.775].forEach((expected, at) => {
    expect(quantile(Float64Array.of(7, 1, 4, 10), [0, 0.025, 0.5, 0.975][at])).toBeCloseTo(expected, 12);
  });
});

test("an interval is dropped when over 5% of its replicates are undefined", () => {
  const withGaps = (gaps) => Float64Array.from({length: 101}, (_, at) => (at > 0 && at <= gaps ? Number.NaN : 3));
  expect(percentileInterval(withGaps(5))).toEqual({value: 3, lo: 3, hi: 3});
  expect(percentileInterval(withGaps(6)).lo).toBeNaN();
});
