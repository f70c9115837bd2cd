import {cross, range} from "d3";
import {expect, test} from "vitest";
import {outcomesByScale, scaleGroups} from "../../src/analysis/scales.js";
import {Random} from "../../src/stats/random.js";
import {toLabels} from "../../src/tables/frame.js";
import {csvOf, experiment} from "./support.js";

const marks = (top) => (random) => 1 + random.integer(top);
const around = (centre, top) => (random) => Math.max(1, Math.min(top, Math.round(random.normal(centre, top / 5))));
const counts = (mean) => (random) => range(200).filter(() => random.chance(mean / 200)).length;

function columnsOf(tasks, rows, seed = 1) {
  const random = new Random(seed);
  const values = Float64Array.from(tasks.flatMap((draw) => range(rows).map(() => draw(random))));
  return [values, toLabels(range(values.length).map((row) => `t${Math.floor(row / rows)}`))];
}

/** How many of 100 data sets are found to be on several scales of marks. */
const found = (tasks, rows) =>
  range(100).filter((seed) => scaleGroups(...columnsOf(tasks, rows, seed)).some(({hasLowerTop}) => hasLowerTop)).length;

test("marks out of 5, 10 and 100 are told apart", () => {
  expect(found([marks(5), marks(10)], 60)).toBeGreaterThan(90);
  expect(found([around(4, 5), around(7, 10)], 60)).toBeGreaterThan(90);
  expect(found([marks(10), marks(100)], 200)).toBeGreaterThan(90);
  const [values, tasks] = columnsOf([marks(10), marks(5), marks(10), marks(5)], 100);
  const outcomes = outcomesByScale({header: "score", values}, undefined, {header: "task", ...tasks});
  expect(Object.values(outcomes).map(({label}) => label)).toEqual(["score in t1, t3", "score in t0, t2"]);
});

test("counts, and hard tasks on one scale, are not", () => {
  for (const rows of [20, 60]) {
    expect(found([counts(2), counts(5)], rows)).toBeLessThan(3);
    expect(found([around(2.5, 10), around(7, 10)], rows)).toBeLessThan(3);
    expect(
      found(
        range(30).map((task) => around(2 + task / 5, 10)),
        rows,
      ),
    ).toBe(0);
  }
});

test("an experiment refuses to pool them, unless the outcome has a range or a unit", async () => {
  const rows = cross(["a", "b"], [5, 10], range(40)).map(
    ([model, top, id]) => `${model},of ${top},${id},${1 + (id % top)}`,
  );
  const analyse = (score) =>
    experiment(csvOf("model,dataset,id,score", rows), {item: ["dataset", "id"], factors: "model", outcomes: {score}});
  await expect(analyse("score")).rejects.toThrow(/from 1 to 5 for the dataset of 5, but from 1 to 10 for of 10/);
  for (const declared of [{range: [1, 10]}, {unit: "steps"}])
    expect((await analyse({value: "score", ...declared})).find("mean", {outcome: "score"}).value).toBe(4.25);
});
