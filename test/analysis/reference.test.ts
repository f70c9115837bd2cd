import {mean, rollups} from "d3";
import {expect, test} from "vitest";
import {loadStudy} from "../../src/studies/registry.js";
import {withFilters} from "../../src/study/view.js";
import {workspace} from "../support/in-process.js";
import {DESIGN, experiment, fixture, TRIALS} from "./support.js";

test("every mean, difference and interval equals the NumPy reference", async () => {
  const {find} = await experiment(TRIALS, DESIGN);
  const {estimates} = JSON.parse(fixture("expected.json.gz"));
  expect(estimates.length).toBeGreaterThan(300);
  for (const {measure, by, value, lo = null, hi = null, n} of estimates) {
    const near = (number) => (number === null ? null : expect.closeTo(number, 9));
    expect(find(measure, by), JSON.stringify(by)).toMatchObject({
      value: near(value),
      lo: near(lo),
      hi: near(hi),
      ...(n && {n}),
    });
  }
});

test("tests and Holm's correction agree with SciPy and statsmodels", async () => {
  const firstRepeat = TRIALS.split("\n").filter((line, at) => at === 0 || line.split(",")[5] === "0");
  const design = {...DESIGN, cluster: undefined, outcomes: {correct: "answer = gold", tokens: "tokens"}};
  const {find} = await experiment(firstRepeat.join("\n"), design);
  for (const {by, p, q} of JSON.parse(fixture("tests.json"))) {
    const found = find("difference", by);
    if (by.outcome === "correct") expect(found).toMatchObject({p: expect.closeTo(p, 12), q: expect.closeTo(q, 12)});
    // Four standard errors of 20,000 random swaps, and one swap's worth.
    else expect(Math.abs(found.p - p)).toBeLessThan(4 * Math.sqrt(p / 20_000) + 1 / 20_000);
  }
});

test.each([{}, {repeats: "pass@2", missing: "highest"}, {repeats: "majority", weigh_equally: "dataset"}])(
  "under %j, each estimate is what its evidence rows give",
  async (settings) => {
    const view = {settings, filters: {model: {without: ["model-01"]}, dataset: {only: ["law", "maths"]}}};
    const results = await experiment(TRIALS, DESIGN, view);
    const {entry, parquet, estimates} = results;
    const [study, engine] = await Promise.all([loadStudy(entry), workspace.engineFor({entry, parquet})]);
    const cellOf = (row) => [row.model, row.condition, settings.weigh_equally && row.dataset].join();
    const overCells = (rows, column) =>
      mean(
        rollups(rows, (own) => mean(own, (row) => row[column]), cellOf),
        ([, value]) => value,
      );
    const recomputed = {
      mean: (rows) => overCells(rows, "value"),
      missing: (rows) => mean(rows, ({value}) => Number(value === null)),
      interaction: (rows) => overCells(rows, "difference"),
      bounded_difference: (rows) => overCells(rows, "difference"),
      difference(rows, {by}) {
        if (by.contrast !== "dataset") return overCells(rows, "difference");
        const [own, other] = [by.dataset, by.against].map((level) => rows.filter(({dataset}) => dataset === level));
        return overCells(own, "value") - overCells(other, "value");
      },
    };
    const checked = estimates.filter(({measure, value}) => measure in recomputed && value !== null);
    expect(new Set(checked.map(({measure}) => measure)).size).toBe(5);
    for (const one of checked.filter((_, at) => at % 3 === 0)) {
      const {rows} = engine.rows(
        withFilters(study, entry.name, view, study.evidence(one, results.settings)[0].sql),
        1e6,
      );
      expect(recomputed[one.measure](rows, one), JSON.stringify(one)).toBeCloseTo(one.value, 10);
    }
  },
);
