import {mean as meanOf, sum, variance} from "d3";
import fc from "fast-check";
import {expect, test} from "vitest";
import {unstratified} from "../../src/analysis/cluster-totals.js";
import {estimateAll} from "../../src/analysis/intervals.js";
import {jackknife} from "../../src/analysis/jackknife.js";
import {mean, share, subtracted} from "../../src/analysis/quantity.js";
import {estimateMeans, independent} from "../../src/analysis/samples.js";
import {outcomeColumn} from "../../src/analysis/sql.js";
import {pairedTests, unpairedTest} from "../../src/analysis/tests.js";
import {compact} from "../../src/stats/factor.js";
import {jackknifeOfTotals, leaveOutTotals} from "../../src/stats/leave-out.js";
import {indices} from "../../src/stats/vectors.js";
import {loadStudy} from "../../src/studies/registry.js";
import {select} from "../../src/study/estimate.js";
import {toLabels} from "../../src/tables/frame.js";

const METHODS = ["jackknife", "bootstrap", "percentile"];
const holds = (...parts) => fc.assert(fc.property(...parts), {seed: 1, numRuns: 60});
const rowsOf = (value) =>
  fc
    .array(fc.record({cluster: fc.nat(7), rater: fc.nat(3), value}), {minLength: 4, maxLength: 30, size: "max"})
    .filter((rows) => ["cluster", "rater"].every((key) => new Set(rows.map((row) => row[key])).size > 1));
const [NUMBERS, ANSWERS] = [rowsOf(fc.integer({min: -9, max: 9})), rowsOf(fc.nat(1))];

const factorOf = (rows, key) => compact(Int32Array.from(rows, (row) => row[key]));
const strataOf = (rows) => unstratified(factorOf(rows, "cluster"));
const seriesOf = (values, first = 0) => ({
  rows: indices(values.length).map((row) => first + row),
  values: Float64Array.from(values),
});
const intervalOf = (quantity, strata, method = "jackknife") =>
  estimateAll([{measure: "", by: {}, ...quantity}], strata, {method, resamples: 200, seed: 1})[0];
const estimated = (rows, read, method, kind = mean) =>
  intervalOf(kind(seriesOf(rows.map(read))), strataOf(rows), method);

/** The jackknife variance of a mean, with the rows of each unit really deleted. */
function byDeleting(rows, unitOf) {
  const of = (kept) => meanOf(kept, ({value}) => value);
  const units = [...new Set(rows.map(unitOf))];
  const squares = sum(units, (unit) => (of(rows.filter((row) => unitOf(row) !== unit)) - of(rows)) ** 2);
  return ((units.length - 1) / units.length) * squares;
}

test("the variance is what deleting each cluster gives, and with raters crossed, each rater and each pair too", () => {
  holds(NUMBERS, (rows) => {
    const series = seriesOf(rows.map(({value}) => value));
    const [one, other, both] = [(row) => row.cluster, (row) => row.rater, (row) => `${row.cluster} ${row.rater}`].map(
      (unitOf) => byDeleting(rows, unitOf),
    );
    expect(jackknife(mean(series), strataOf(rows)).variance).toBeCloseTo(one, 9);
    const clustering = {clusters: factorOf(rows, "cluster"), crossedWith: factorOf(rows, "rater")};
    const [totals, counts] = leaveOutTotals(clustering, [series.values, series.values.map(() => 1)]);
    const means = totals.map((total, at) => total / counts[at]);
    expect(jackknifeOfTotals(means, clustering).variance).toBeCloseTo(Math.max(one, other, one + other - both), 9);
  });
});

test.each(METHODS)("under %s, an interval follows its outcome's unit and origin", (method) => {
  holds(NUMBERS, fc.constantFrom([1e-40, 0], [1e-9, 0], [1e12, 0], [1, 1e9]), (rows, [unit, origin]) => {
    const plain = estimated(rows, ({value}) => value, method);
    fc.pre(plain.hi - plain.lo > 0.01);
    const moved = estimated(rows, ({value}) => origin + unit * value, method);
    for (const end of ["value", "lo", "hi"]) expect((moved[end] - origin) / unit).toBeCloseTo(plain[end], 3);
  });
});

test.each(METHODS)("under %s, one cluster gives a value and no interval", (method) => {
  holds(ANSWERS, fc.constantFrom(mean, share), (rows, kind) => {
    const together = rows.map((row) => ({...row, cluster: 0}));
    const value = expect.closeTo(
      meanOf(rows, (row) => row.value),
      12,
    );
    expect(estimated(together, (row) => row.value, method, kind)).toMatchObject({value, lo: null, hi: null});
  });
});

test("a share's interval has a width, holds the share, stays in range and mirrors its complement's", () => {
  holds(ANSWERS, (rows) => {
    const [own, other] = [({value}) => value, ({value}) => 1 - value].map((read) =>
      estimated(rows, read, "jackknife", share),
    );
    expect([0, own.lo, own.value, own.hi, 1].every((end, at, ends) => at === 0 || ends[at - 1] <= end)).toBe(true);
    expect(own.hi - own.lo).toBeGreaterThan(0.05);
    expect(other.hi).toBeCloseTo(1 - own.lo, 9);
  });
});

test("within two equal strata the variance is the pooled one, however far apart they lie", () => {
  const pairs = fc.array(fc.tuple(fc.nat(9), fc.nat(9)), {minLength: 3, maxLength: 12});
  holds(pairs, fc.nat(50), (given, gap) => {
    const [first, second] = [given.map(([value]) => value), given.map(([, value]) => value + gap)];
    const {length} = given;
    const rows = indices(2 * length);
    const strata = {
      names: ["a", "b"],
      sizes: Int32Array.of(length, length),
      stratumOf: rows.map((row) => row / length),
      clusterOf: rows.map((row) => row % length),
    };
    const expected = (variance(first) + variance(second)) / (4 * length);
    expect(jackknife(mean(seriesOf([...first, ...second])), strata).variance).toBeCloseTo(expected, 9);
  });
});

test("a difference between separate items is Welch's", () => {
  // R's t.test(extra ~ group, data = sleep).
  const separateSides = [
    mean(seriesOf([0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2])),
    mean(seriesOf([1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4], 10)),
  ];
  const quantity = {...subtracted(...separateSides), separateSides};
  const strata = independent(20);
  expect(intervalOf(quantity, strata)).toMatchObject({
    lo: expect.closeTo(-3.3654832, 6),
    hi: expect.closeTo(0.2054832, 6),
  });
  expect(unpairedTest(quantity, strata).p).toBeCloseTo(0.07939, 5);
});

test("a paired test of few clusters counts every way of swapping their sides", () => {
  holds(NUMBERS, (rows) => {
    const totals = [...indices(8)].map((cluster) => sum(rows, (row) => (row.cluster === cluster ? row.value : 0)));
    const swapped = (pattern) => sum(totals, (total, at) => ((pattern >> at) & 1 ? -total : total));
    const p = meanOf(indices(256), (pattern) => Number(Math.abs(swapped(pattern)) >= Math.abs(swapped(0))));
    const quantity = mean(seriesOf(rows.map(({value}) => value)));
    expect(pairedTests([quantity], strataOf(rows), {flips: 1000, seed: 1})[0].p).toBeCloseTo(p, 12);
  });
});

test("thirds that cancel leave an end at exactly zero", () => {
  // Of the 256 resamples, 1 is below zero and 12 are zero, so the 2.5% point is zero.
  const values = Float64Array.of(-1 / 3, 1, 1, 1);
  expect(estimateMeans([{measure: "", by: {}, values}], {method: "percentile", resamples: 20_000, seed: 1})[0].lo).toBe(
    0,
  );
});

test("the same repeats in another order are no difference", async () => {
  const found = {columns: {}, levels: {arm: ["a", "b"]}};
  const study = await loadStudy({
    study: "experiment",
    design: {item: "item", factors: "arm", outcomes: {y: "y"}, found},
  });
  const rows = indices(30 * 6);
  const labels = (of) => toLabels(Array.from(rows, (row) => String(of(row))));
  const columns = {
    item: labels((row) => Math.floor(row / 6)),
    arm: labels((row) => (row % 6 < 3 ? "a" : "b")),
    [outcomeColumn("y")]: Float64Array.from(rows, (row) => [0.1, 0.2, 0.3, 0.3, 0.2, 0.1][row % 6]),
  };
  const {jobs} = study.plan({trials: {rowCount: rows.length, columns}}, study.settings.parse({}));
  expect(select(jobs[0].run(), {measure: "difference"})).toMatchObject([{value: 0, p: 1}]);
});
