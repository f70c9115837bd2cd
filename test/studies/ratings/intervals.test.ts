import {expect, test} from "vitest";
import {suite} from "../../../bench/coverage/ratings.js";
import {score} from "../../../bench/coverage/score.js";
import {compact} from "../../../src/stats/factor.js";
import {indices, subtract, tabulate} from "../../../src/stats/vectors.js";
import {GAIN, gainOf} from "../../../src/studies/ratings/analysis/gain-fit.js";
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

// The expected ends are from NumPy and SciPy, which deleted each unit's rows and solved for the ends numerically.
test("an error's interval is Student's on the log scale", () => {
  const clustering = {clusters};
  const [errors, counts] = intervals.totals(clustering, [extended, extended.map(() => 1)]);
  const replicates = errors.map((total, at) => Math.sqrt(total / counts[at]));
  expect(intervals.of({replicates, clustering, form: POSITIVE})).toMatchObject(near(1.76442328, 2.14305152));
});

test("a gain's interval holds every truth that is within reach at its own variance", () => {
  const gain = {replicates: gainsOver(extended), clustering: crossed, form: GAIN};
  expect(intervals.of(gain)).toMatchObject(near(20.459197, 43.7549436));
});

test("a selected gain of exactly zero is not taken as certain, least of all where the fixed gain varies", () => {
  const none = {replicates: gainsOver(baseline), clustering: crossed, form: GAIN};
  const [alone, beside] = [none, {...none, atLeast: gainsOver(extended)}].map((gain) => intervals.of(gain));
  expect([beside.lo, alone.lo, 0, alone.hi, beside.hi].every((end, at, ends) => at === 0 || ends[at - 1] < end)).toBe(
    true,
  );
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
