import {expect, test} from "vitest";
import {Random} from "../../../src/stats/random.js";
import {clusterIntervals} from "../../../src/workbench/notebook/statistics/intervals.js";
import {correlationRequest, meanRequest} from "../../../src/workbench/notebook/statistics/request.js";

const meanInterval = (data, options) => clusterIntervals(meanRequest(data, options)).rows;
const correlationInterval = (data, options) => clusterIntervals(correlationRequest(data, options)).rows;

const random = new Random("notebook");
const rows = Array.from({length: 300}, (_, item) => {
  const effect = random.normal();
  return Array.from({length: 1 + (item % 7)}, () => ({item: `i${item}`, y: effect + 0.3 * random.normal()}));
}).flat();

test("the interval of a mean agrees with the cluster-robust standard error", () => {
  const mean = rows.reduce((total, {y}) => total + y, 0) / rows.length;
  const totals = new Map();
  for (const {item, y} of rows) totals.set(item, (totals.get(item) ?? 0) + y - mean);
  const error = Math.hypot(...totals.values()) / rows.length;
  const [{value, lo, hi, n, clusters}] = meanInterval(rows, {value: "y", cluster: "item"});
  expect(value).toBeCloseTo(mean, 12);
  expect([n, clusters]).toEqual([rows.length, 300]);
  // Ignoring the clusters would give a ratio near 0.46.
  expect((hi - lo) / (2 * 1.96 * error)).toBeCloseTo(1, 1);
});

test.each([1, 1e-9])("on few clusters the interval is as wide as Student's, in units of %d", (unit) => {
  // The sleep data's paired differences: R's t.test gives 0.7001 to 2.4599. A plain percentile is 0.81 as wide.
  const data = [1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4].map((y, id) => ({id, y: y * unit}));
  const [student] = meanInterval(data, {value: "y", cluster: "id"});
  expect([student.lo / unit, student.hi / unit]).toEqual([expect.closeTo(0.7001, 4), expect.closeTo(2.4599, 4)]);
  const [{lo, hi}] = meanInterval(data, {value: "y", cluster: "id", resamples: 20_000});
  expect((hi - lo) / unit / (2.4599 - 0.7001)).toBeCloseTo(1, 1);
});

test("ten right answers of ten give Wilson's limit, and a constant of another kind no interval", () => {
  const of = (y) =>
    meanInterval(
      Array.from({length: 10}, (_, id) => ({id, y})),
      {value: "y", cluster: "id"},
    )[0];
  // n / (n + t²), with t(0.975, 9) = 2.26216.
  expect(of(true)).toMatchObject({value: 1, lo: expect.closeTo(0.66149, 4), hi: 1});
  expect(of(0.1)).toMatchObject({lo: null, hi: null});
});

test("the order of the rows changes nothing", () => {
  const [a, b] = [rows, random.shuffle([...rows])].map((data) => meanInterval(data, {value: "y", cluster: "item"})[0]);
  for (const field of ["value", "lo", "hi"]) expect(b[field]).toBeCloseTo(a[field], 12);
});

test("blanks are counted, and a single cluster gives no interval", () => {
  const data = [
    {arm: "b", item: 1, y: true},
    {arm: "b", item: 1, y: false},
    {arm: "b", item: null, y: true},
    {arm: "a", item: 2, y: null},
  ];
  expect(meanInterval(data, {value: "y", cluster: "item", by: "arm"})).toEqual([
    {arm: "a", value: null, lo: null, hi: null, n: 0, clusters: 0, left_out: 1},
    {arm: "b", value: 0.5, lo: null, hi: null, n: 2, clusters: 1, left_out: 1},
  ]);
  expect(meanInterval([], {value: "y", cluster: "item"})).toEqual([]);
});

test("the correlation is Pearson's", () => {
  // Anscombe's first set, whose r is 0.81642.
  const x = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5];
  const y = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68];
  for (const [shift, scale] of [
    [0, 1],
    [1.7e12, 1],
    [0, 1e-9],
  ]) {
    const data = x.map((_, id) => ({id, x: shift + scale * x[id], y: y[id]}));
    expect(correlationInterval(data, {x: "x", y: "y", cluster: "id"})[0].value).toBeCloseTo(0.81642, 5);
  }
});

test.each([
  [{value: "z", cluster: "item"}, '"z" is none. Use item, y.'],
  [{value: "y"}, "cluster must name a column"],
  [{value: "item", cluster: "item"}, "has text"],
  [{value: "y", cluster: "item", groupBy: "item"}, 'no option "groupBy"'],
  [{value: "y", cluster: "item", resamples: 1e9}, "resamples must be"],
])("%j is refused", (options, message) => {
  expect(() => meanInterval(rows, options)).toThrow(message);
});

test("a group's interval does not depend on the other groups", () => {
  const data = rows.map((row, index) => ({...row, arm: index % 40, rater: index % 11}));
  for (const cluster of ["item", ["item", "rater"]]) {
    const options = {value: "y", cluster, by: "arm", resamples: 100};
    const alone = [3, 37].flatMap((arm) =>
      meanInterval(
        data.filter((row) => row.arm === arm),
        options,
      ),
    );
    expect(meanInterval(data, options).filter(({arm}) => arm === 3 || arm === 37)).toEqual(alone);
    expect(alone[0].lo).toBeLessThan(alone[0].hi);
  }
});
