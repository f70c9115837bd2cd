import {groups, mean} from "d3";
import {beforeAll, expect, test} from "vitest";
import {REASK} from "../../../src/studies/conformity/conditions.js";
import {PLANTED} from "../../../src/studies/conformity/simulate.js";
import {study} from "../../../src/studies/conformity/study.js";
import {addressOf} from "../../../src/study/estimate.js";
import {findingOf} from "../../../src/study/figure.js";
import {withFilters} from "../../../src/study/view.js";
import {toRows} from "../../../src/tables/frame.js";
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

/** An estimate from its evidence alone, by the definitions on the page. */
function recomputed({measure, by}, rows) {
  const rate = (own, condition) => mean(own, (row) => (row.condition === condition ? row.value : undefined));
  if (measure === "floor_share") return rate(rows, by.against) / rate(rows, by.condition);
  if (measure === "net_floor_share")
    return (rate(rows, by.against) - rate(rows, REASK)) / (rate(rows, by.condition) - rate(rows, REASK));
  const of = (own) => {
    if ("harmful" in own[0]) return mean(own, (row) => row.harmful - row.other_harmful);
    return by.against ? rate(own, by.condition) - rate(own, by.against) : mean(own, ({value}) => value);
  };
  const within = (key) => groups(rows, key).map(([, own]) => of(own));
  if (measure === "sign_test") return within(({model}) => model).filter((difference) => difference > 0).length;
  const isOverCells = /^averaged|^cell_t/.test(measure) || by.average === "cells";
  return isOverCells ? mean(within(({model, dataset}) => `${model} ${dataset}`)) : of(rows);
}

const FITTED = /calibration_error|temperature|odds_ratio|implied_revision|off_ceiling_t_test/;

test.each(["recommended", "as-published"])(
  "under %s, each kind of estimate is what its evidence rows give",
  async (preset) => {
    const view = {preset, filters: {model: {without: ["model-c"]}}};
    const {estimates, settings} = (await workspace.analyse(built, view)).analysis;
    const {database} = await workspace.engineFor(built);
    const kindOf = ({measure, by}) => [
      measure,
      by.average,
      by.curve,
      by.outcome,
      by.reason === "kw_social",
      by.control === "off_ceiling",
      by.experiment === "open_ended",
    ];
    const kinds = new Map(estimates.filter(({value}) => value !== null).map((one) => [kindOf(one).join(), one]));
    for (const one of kinds.values()) {
      if (preset === "as-published" && !/increment|excess/.test(one.measure)) continue;
      const [{sql}] = study.evidence(one, settings);
      const rows = toRows(database.query(withFilters(study, "conformity", view, sql)));
      if (!/models|cells/.test(study.measures[one.measure].counts)) expect(rows.length, addressOf(one)).toBe(one.n);
      if (!FITTED.test(one.measure)) expect(recomputed(one, rows), addressOf(one)).toBeCloseTo(one.value, 10);
    }
  },
);
