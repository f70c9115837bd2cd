import {expect, test} from "vitest";
import {suite} from "../../../bench/coverage/ratings.js";
import {score} from "../../../bench/coverage/score.js";
import {compact} from "../../../src/stats/factor.js";
import {indices, subtract, tabulate} from "../../../src/stats/vectors.js";
import {distanceBetween} from "../../../src/studies/ratings/analysis/fit-comparison.js";
import {fixedGain, gainOf} from "../../../src/studies/ratings/analysis/gain-fit.js";
import {Intervals, POSITIVE} from "../../../src/studies/ratings/analysis/intervals.js";
import {study} from "../../../src/studies/ratings/study.js";
import {resolveSettings} from "../../../src/study/settings.js";

const intervals = new Intervals(resolveSettings(study, "recommended"));
const rows = indices(72);
const clusters = compact(rows.map((row) => row / 3));
const crossed = {clusters, crossedWith: compact(rows.map((row) => (row * 7) % 18))};
const baseline = tabulate(72, (row) => 1 + ((row * row) % 11));
const extended = baseline.map((loss, row) => loss * (0.5 + (row % 5) / 8));
const gainsOver = (losses) => gainOf(intervals.totals(crossed, [baseline, subtract(baseline, losses)]));
const near = (lo, hi) => ({lo: expect.closeTo(lo, 6), hi: expect.closeTo(hi, 6)});

// The expected ends are from NumPy and SciPy, which deleted each unit's rows and applied the method in docs/ratings.md.
test("an error's interval is Student's on the log scale", () => {
  const clustering = {clusters};
  const [errors, counts] = intervals.totals(clustering, [extended, extended.map(() => 1)]);
  const replicates = errors.map((total, at) => Math.sqrt(total / counts[at]));
  expect(intervals.of({replicates, clustering, form: POSITIVE})).toMatchObject(near(1.76442328, 2.14305152));
});

test.each([
  ["no more than independent rows", 0.3, 20.3766805, 35.1087617],
  ["three times as much as independent rows", 0.005, 10.0196917, 50.8751016],
])("the interval of a gain that varies %s", (_, distance, lo, hi) => {
  expect(intervals.of(fixedGain({distance}, gainsOver(extended), crossed))).toMatchObject(near(lo, hi));
});

test("the distance between two fits is weighted, and in units of the second's error", () => {
  const [simpler, fitted, outcome, weights] = [
    [1, 1],
    [2, 4],
    [4, 5],
    [3, 1],
  ].map((values) => Float64Array.from(values));
  expect(distanceBetween(simpler, fitted, outcome, weights)).toBeCloseTo((3 * 1 + 9) / (3 * 4 + 1), 12);
});

test("a gain's interval is no narrower for rows that repeat the same items and people", () => {
  const tenfold = (values) => values.constructor.from({length: 720}, (_, row) => values[row % 72]);
  const repeated = {
    clusters: compact(tenfold(clusters.codes)),
    crossedWith: compact(tenfold(crossed.crossedWith.codes)),
  };
  const gains = gainOf(intervals.totals(repeated, [baseline, subtract(baseline, extended)].map(tenfold)));
  expect(intervals.of(fixedGain({distance: 0.005}, gains, repeated))).toMatchObject(near(10.0196917, 50.8751016));
});

test("a selected gain of exactly zero is not taken as certain, least of all where the fixed gain is larger", () => {
  const none = fixedGain({distance: 0}, gainsOver(baseline), crossed);
  const selected = {...fixedGain({distance: 0.3}, gainsOver(extended), crossed), replicates: none.replicates};
  const [alone, beside] = [none, selected].map((gain) => intervals.of(gain));
  const ends = [beside.lo, alone.lo, 0, alone.hi, gainsOver(extended)[0], beside.hi];
  expect(ends.every((end, at) => at === 0 || ends[at - 1] < end)).toBe(true);
});

test("as published, the intervals are the percentile bootstrap's", () => {
  expect(new Intervals(resolveSettings(study, "as-published")).isJackknife).toBe(false);
});

test("through the audit's own plan, its intervals cover on 20 groups", async () => {
  const {coverage} = score({...(await suite()).designs[0], runs: 100});
  for (const measure of ["gain", "reconstruction_r2", "reconstruction_rmse", "calibration_ratio"]) {
    const {rate, error} = coverage.get(measure);
    expect(rate + 2 * error, measure).toBeGreaterThan(0.95);
  }
});
