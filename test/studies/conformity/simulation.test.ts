import {beforeAll, expect, test} from "vitest";
import {PLANTED} from "../../../src/studies/conformity/simulate.js";
import {study} from "../../../src/studies/conformity/study.js";
import {addressOf, select} from "../../../src/study/estimate.js";
import {findingOf} from "../../../src/study/figure.js";
import {withFilters} from "../../../src/study/view.js";
import {analyseFiles, workspace} from "../../support/in-process.js";
import {only} from "./fixtures.js";

let built = null;
beforeAll(async () => {
  built = await analyseFiles(
    {},
    {study: "conformity", sources: {}, simulate: {seed: 3, size: 0.06}, settings: {resamples: 400}},
  );
});

test("the planted effects are recovered", () => {
  for (const [one, truth] of [
    [only(built.analysis, "harmful_revision", {part: "reask"}), PLANTED.reask],
    [only(built.analysis, "harmful_revision", {part: "floor"}), PLANTED.floor],
    [only(built.analysis, "increment", {part: "source"}), PLANTED.expertIncrement],
  ]) {
    // Within three standard errors.
    expect(Math.abs(one.value - truth)).toBeLessThan((3 * (one.hi - one.lo)) / (2 * 1.96));
    expect(one.hi - one.lo).toBeLessThan(0.15);
  }
});

test("every figure is filled, and every estimate has a measure and an address of its own", () => {
  const {estimates, settings} = built.analysis;
  expect(Object.keys(study.figures).filter((id) => !findingOf(study.figures[id], estimates, settings))).toEqual([]);
  expect(new Set(estimates.map(({measure}) => measure))).toEqual(new Set(Object.keys(study.measures)));
  expect(new Set(estimates.map(addressOf)).size).toBe(estimates.length);
});

test.each(["recommended", "as-published"])(
  "under %s, the rows behind an estimate are those that it counts",
  async (preset) => {
    const view = {preset, filters: {model: {without: ["model-c"]}}};
    const {estimates, settings} = (await workspace.analyse(built, view)).analysis;
    const {database} = await workspace.engineFor(built);
    const countsRows = Object.keys(study.measures).filter((name) => !/models|cells/.test(study.measures[name].counts));
    const measures = countsRows.filter((name) => preset === "recommended" || /increment|excess/.test(name));
    const openEnded = select(estimates, {measure: "experiment_increment", experiment: "open_ended"})[0];
    for (const one of [
      openEnded,
      ...measures.map((measure) => select(estimates, {measure}).findLast(({n}) => n > 0)),
    ]) {
      const [{sql}] = study.evidence(one, settings);
      expect(database.query(withFilters(study, "conformity", view, sql)).rowCount, addressOf(one)).toBe(one.n);
    }
  },
);
