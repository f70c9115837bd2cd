import {range} from "d3";
import {expect, test} from "vitest";
import {suite} from "../../bench/coverage/experiment.js";
import {suite as judgeSuite} from "../../bench/coverage/judge.js";
import {Population} from "../../bench/coverage/population.js";
import {score} from "../../bench/coverage/score.js";
import {Random} from "../../src/stats/random.js";
import {estimate} from "../../src/study/estimate.js";
import {toLabels, toRows} from "../../src/tables/frame.js";

test("intervals and tests of known size are measured as such, and copies of an estimate add no precision", () => {
  const analyse = (run) => {
    const random = new Random(run);
    const [value, p] = [random.normal(3), random.uniform()];
    // One standard deviation each way holds 68.27% of a normal distribution.
    return ["a", "b", "c"].map((model) => estimate("mean", {model}, {value, lo: value - 1, hi: value + 1}, 1, {p}));
  };
  const known = ["a", "b", "c"].map((model) => estimate("mean", {model}, 3, 1));
  for (const truth of [known, "long-run mean"]) {
    const {coverage, rejection} = score({name: "", runs: 2000, analyse, truth, isNull: () => true});
    for (const [{rate, error}, expected] of [
      [coverage.get("mean"), 0.6827],
      [rejection.get("mean"), 0.05],
    ]) {
      expect(error).toBeCloseTo(Math.sqrt((rate * (1 - rate)) / 1999), 12);
      expect(Math.abs(rate - expected)).toBeLessThan(3 * error);
    }
  }
});

test("joint intervals count as covering only where all of a run's do", () => {
  const analyse = (run) =>
    [0, 1].map((at) => estimate("mean", {at: `${at}`}, {value: 2, lo: Number(run === at), hi: 3}, 1));
  const design = {name: "", runs: 4, analyse, truth: analyse(0).map((one) => ({...one, value: 0.5}))};
  expect(score(design).coverage.get("mean").rate).toBe(0.75);
  expect(score(design, {jointly: ["mean"]}).coverage.get("mean").rate).toBe(0.5);
});

test("a sample has whole units under new names, in each stratum's share, and a null breaks only what it names", () => {
  const rows = range(30).flatMap((unit) => ["x", "y"].map((arm) => ({set: unit < 10 ? "a" : "b", unit, arm})));
  const columns = {
    set: toLabels(rows.map(({set}) => set)),
    id: toLabels(rows.map(({unit}) => String(unit % 20))),
    arm: toLabels(rows.map(({arm}) => arm)),
    origin: Float64Array.from(rows, ({unit}) => unit),
  };
  const frame = {rowCount: rows.length, columns};
  const population = new Population({one: frame, other: frame}, "id", "set");
  const draw = (nulling) => Object.values(population.sample(60, new Random(1), nulling)).map(toRows);
  const column = (table, name) => table.map((row) => row[name]);

  const [one, other] = draw({});
  expect(other).toEqual(one);
  expect(new Set(column(one, "id")).size).toBe(60);
  expect(one.filter(({set}) => set === "a")).toHaveLength(40);
  for (let row = 0; row < 120; row += 2) expect(one[row + 1]).toEqual({...one[row], arm: "y"});

  const [kept, detached] = draw({detached: ["other"]});
  expect(kept).toEqual(one);
  expect(column(detached, "origin")).not.toEqual(column(one, "origin"));

  const [dealt, alike] = draw({shuffled: "arm"});
  expect(alike).toEqual(dealt);
  expect(column(dealt, "origin")).toEqual(column(one, "origin"));
  expect(column(dealt, "arm")).not.toEqual(column(one, "arm"));
  for (let row = 0; row < 120; row += 2) expect(dealt[row].arm).not.toBe(dealt[row + 1].arm);
});

test("through the product's plan, ten unequal clusters cover their planted values and hold their level", async () => {
  const design = (await suite()).designs.find(({name}) => name === "10 clusters");
  const {coverage, rejection} = score({...design, runs: 100});
  for (const measure of ["mean", "difference"]) {
    const {rate, error} = coverage.get(measure);
    expect(rate + 2 * error).toBeGreaterThan(0.95);
    expect(rate).toBeLessThan(0.99);
  }
  const {rate, error} = rejection.get("difference");
  expect(rate - 2 * error).toBeLessThan(0.05);
});

test("a judge's bias is covered where its rare verdict is mostly wrong, and seldom has a label", async () => {
  const {designs, ...pooling} = await judgeSuite();
  const design = designs.find(({name}) => name === "40 clusters, rates to 0.97, 10 labels");
  expect(score({...design, runs: 150}, pooling).coverage.get("judge_bias, m1").rate).toBeGreaterThan(0.93);
});
