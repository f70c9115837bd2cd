import fc from "fast-check";
import {expect, test} from "vitest";
import {parseDesign} from "../../src/analysis/design.js";
import {fitLevels} from "../../src/analysis/fit.js";
import {planOf} from "../../src/analysis/plan.js";
import {designSettings} from "../../src/analysis/settings.js";
import {OUTSIDE, outcomeColumn} from "../../src/analysis/sql.js";
import {filterFrame} from "../../src/study/view.js";
import {toLabels} from "../../src/tables/frame.js";

const DESIGN = parseDesign({
  item: "item",
  cluster: "passage",
  factors: ["model", "condition"],
  breakdowns: "dataset",
  outcomes: {right: "right"},
});
const trial = fc.record({
  item: fc.nat(11),
  model: fc.constantFrom("a", "b", "c"),
  condition: fc.constantFrom("x", "y"),
  right: fc.constantFrom(0, 1, 1, Number.NaN, OUTSIDE),
});
const without = (...levels) => fc.record({without: fc.subarray(levels, {maxLength: levels.length - 1})});
const filters = fc.record({
  model: without("a", "b", "c"),
  condition: without("x", "y"),
  dataset: without("0", "1", "2"),
});
const settings = fc.constantFrom({}, {intervals: "bootstrap", resamples: 200}, {weigh_equally: "dataset"});

function frameOf(rows) {
  const labels = (read) => toLabels(rows.map((row) => String(read(row))));
  const columns = {
    item: labels(({item}) => item),
    passage: labels(({item}) => item >> 1),
    dataset: labels(({item}) => item % 3),
    model: labels(({model}) => model),
    condition: labels(({condition}) => condition),
    [outcomeColumn("right")]: Float64Array.from(rows, ({right}) => right),
  };
  return {rowCount: rows.length, columns};
}

test("narrowing a design by its filters gives what placing the remaining trials anew does", () => {
  const agrees = fc.property(
    fc.array(trial, {minLength: 6, maxLength: 90, size: "max"}),
    filters,
    settings,
    (rows, chosen, changes) => {
      const whole = frameOf([{item: 0, model: "a", condition: "x", right: 1}, ...rows]);
      const trials = filterFrame(whole, chosen);
      fc.pre(trials.rowCount > 0);
      const design = fitLevels(DESIGN, (column) => whole.columns[column].levels);
      const [narrowed, anew] = [chosen, {}].map((given) => {
        const {jobs, excluded} = planOf(design, trials, designSettings.parse({flips: 1000, ...changes}), whole, given);
        return {excluded, estimates: jobs.flatMap(({run}) => run())};
      });
      expect(narrowed).toEqual(anew);
    },
  );
  fc.assert(agrees, {seed: 1, numRuns: 60});
});
