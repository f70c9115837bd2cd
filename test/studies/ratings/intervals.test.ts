import {expect, test} from "vitest";
import {suite} from "../../../bench/coverage/ratings.js";
import {score} from "../../../bench/coverage/score.js";
import {compact} from "../../../src/stats/factor.js";
import {indices, subtract, tabulate} from "../../../src/stats/vectors.js";
import {compareFits} from "../../../src/studies/ratings/analysis/fit-comparison.js";
import {fixedGain, gainOf} from "../../../src/studies/ratings/analysis/gain-fit.js";
import {Intervals, POSITIVE} from "../../../src/studies/ratings/analysis/intervals.js";
import {sharedByRaters} from "../../../src/studies/ratings/analysis/raters.js";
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

const PLAIN = {comparison: {distance: 0.3, thinning: 1.1}};
const SHARED = {comparison: {distance: 0.005, thinning: 4}};

test("the interval of a gain that varies no more than independent rows would make it", () => {
  expect(intervals.of(fixedGain(PLAIN, gainsOver(extended), crossed))).toMatchObject(near(21.0412721, 34.9137197));
});

test("the interval of a gain that varies three times as much, from fits on a quarter of the rows", () => {
  expect(intervals.of(fixedGain(SHARED, gainsOver(extended), crossed))).toMatchObject(near(-1.692474, 54.5076321));
});

test("two fits are compared by their weighted distance, and by the rows that they were trained on", () => {
  const [simpler, fuller, outcome, weights] = ["113", "243", "453", "311"].map((digits) => Float64Array.from(digits));
  const splits = [
    {train: [2], test: [0, 1]},
    {train: [0, 1], test: [2]},
  ];
  expect(compareFits([simpler, fuller], outcome, weights, splits)).toEqual({
    distance: expect.closeTo((3 * 1 + 9) / (3 * 4 + 1), 12),
    thinning: (3 / 1 + 3 / 1 + 3 / 2) / 3,
  });
});

test("raters who rate every item add the variance of their own means, less what single ratings explain", () => {
  // The third item is outside the sample. The raters' means are 2, 3 and 7, and the ratings' squares about 4 sum to 34.
  const records = {item: Int32Array.of(0, 0, 0, 1, 1, 1, 2), person: Int32Array.of(0, 1, 2, 0, 1, 2, 3)};
  const audit = {records, readers: Float64Array.of(3, 3, 1)};
  expect(sharedByRaters(audit, {rows: Int32Array.of(0, 1)}, Float64Array.of(1, 2, 6, 3, 4, 8, Number.NaN))).toEqual({
    variance: expect.closeTo(7 / 3 - 34 / 36, 12),
    degrees: expect.closeTo(2, 12),
  });
});

test("a gain's interval is no narrower for rows that repeat the same items and people", () => {
  const tenfold = (values) => values.constructor.from({length: 720}, (_, row) => values[row % 72]);
  const repeated = {
    clusters: compact(tenfold(clusters.codes)),
    crossedWith: compact(tenfold(crossed.crossedWith.codes)),
  };
  const gains = gainOf(intervals.totals(repeated, [baseline, subtract(baseline, extended)].map(tenfold)));
  expect(intervals.of(fixedGain(SHARED, gains, repeated))).toMatchObject(near(-1.692474, 54.5076321));
});

test("a selected gain of exactly zero is not taken as certain, least of all where the fixed gain is larger", () => {
  const none = fixedGain({comparison: {distance: 0, thinning: 1.1}}, gainsOver(baseline), crossed);
  const selected = {...fixedGain(PLAIN, gainsOver(extended), crossed), replicates: none.replicates};
  const [alone, beside] = [none, selected].map((gain) => intervals.of(gain));
  const ends = [beside.lo, alone.lo, 0, alone.hi, gainsOver(extended)[0], beside.hi];
  expect(ends.every((end, at) => at === 0 || ends[at - 1] < end)).toBe(true);
});

test("as published, the intervals are the percentile bootstrap's", () => {
  expect(new Intervals(resolveSettings(study, "as-published")).isJackknife).toBe(false);
});

test.each([
  ["on 20 groups", 0, 100, ["gain", "reconstruction_r2", "reconstruction_rmse", "calibration_ratio"]],
  ["where ten people rate everything", 3, 50, ["calibration_ratio", "calibration_difference", "noise_diagnostic"]],
])("through the audit's own plan, its intervals cover %s", async (_, design, runs, measures) => {
  const {coverage} = score({...(await suite()).designs[design], runs});
  for (const measure of measures) {
    const {rate, error} = coverage.get(measure);
    expect(rate + 2 * error, measure).toBeGreaterThan(0.95);
  }
});
