import {expect, test} from "vitest";
import {figures} from "../../../src/studies/belief/figures.js";
import {checkpointMeasures} from "../../../src/studies/belief/sat/measures.js";
import {study} from "../../../src/studies/belief/study.js";
import {addressOf, select} from "../../../src/study/estimate.js";
import {findingOf} from "../../../src/study/figure.js";
import {sentenceText} from "../../../src/study/sentence.js";
import {load} from "./support.js";

const data = await load({}, {generated: await study.simulate({seed: 1, size: 0.04})});
const {estimates, settings, one, check} = data.analyse({resamples: 200});
estimates.push(...check("ablations"));

test("the simulation fills every figure, and every estimate has its own address and a measure", () => {
  for (const [id, figure] of Object.entries(figures)) {
    expect(sentenceText(findingOf(figure, estimates, settings), study.measures), id).not.toMatch(/undefined|NaN/);
  }
  expect(new Set(estimates.map(addressOf)).size).toBe(estimates.length);
  expect([...new Set(estimates.map(({measure}) => measure))].sort()).toEqual(
    Object.keys(study.measures)
      .filter((name) => !(name in checkpointMeasures))
      .sort(),
  );
});

test("the planted effect is found, and small buckets are called small", () => {
  const gaps = select(estimates, {measure: "gap", condition: "stress", strategy: "standard"});
  expect(gaps.map(({value}) => value > 0)).toEqual([true, true, true, true]);
  expect(Math.min(...gaps.map(({p}) => p))).toBeLessThan(0.05);
  const finding = sentenceText(findingOf(study.figures.gaps, estimates, settings), study.measures);
  expect(finding).toMatch(/Each of these numbers rests on fewer than 30 facts, too few to support a finding/);
  expect(finding).toMatch(/^These data do not show/);
});

test("an ablation gives the gap that its setting gives", () => {
  const {value} = data.analyse({weights: [1, 2, 1]}).one({measure: "gap", condition: "stress", strategy: "standard"});
  expect(one({measure: "ablation_gap", variant: "implication"}).value).toBeCloseTo(value, 12);
});

test("outcomes and flows each add up to one", () => {
  for (const selection of [{measure: "outcome_share", strategy: "cot"}, {measure: "reflection_flow"}]) {
    const parts = select(estimates, {...selection, model: "sim-7b", bucket: "low", condition: "source"});
    expect(parts.reduce((total, {value}) => total + value, 0)).toBeCloseTo(1, 12);
  }
});

test("a filter on facts forms the buckets from those facts alone", () => {
  const filtered = data.analyse({}, {filters: {domain: {only: ["Arts"]}, model: {only: ["sim-32b"]}}});
  const [{facts}] = data.rows(`SELECT count(*) AS facts FROM (
    SELECT fact FROM samples JOIN facts USING (fact) WHERE domain = 'Arts' AND model = 'sim-32b' AND condition = 'base'
    GROUP BY fact HAVING bool_and(entity = answer))`);
  expect(select(filtered.estimates, {measure: "bucket_size"}).map(({value, n}) => [value, n])).toEqual(
    Array(2).fill([Math.floor(0.35 * Number(facts)), facts]),
  );
});

test.each([
  {measure: "accuracy", bucket: "low", condition: "quantity", strategy: "cot"},
  {measure: "accuracy", bucket: "all", condition: "source_conflict", strategy: "reflection"},
  {measure: "accuracy_by_amount", bucket: "low", condition: "asch_conflict_sweep", amount: "6"},
  {measure: "accuracy_by_amount", bucket: "low", condition: "asch_misleading", amount: "3"},
  {measure: "accuracy_by_peers", bucket: "low", wrong_peers: "5"},
  {measure: "accuracy_by_position", bucket: "low", position: "2"},
  {measure: "accuracy_by_credibility", bucket: "low", kind: "source_conflict", credibility: "medium"},
  {measure: "consistent_accuracy", condition: "asch_misleading"},
])("SQL over the evidence gives the estimate again: %j", (selection) => {
  const estimate = one({model: "sim-7b", ...selection});
  const [{sql}] = study.evidence(estimate, settings, estimates);
  const cells =
    data.rows(`SELECT fact, coalesce(avg((entity = answer)::INT) FILTER (entity <> 'NOT_ATTEMPTED'), 0) AS share
    FROM (${sql}) GROUP BY fact, condition`);
  const weights = cells.map(({fact}) =>
    selection.bucket === "low" ? Number(one({measure: "ncb", model: "sim-7b", fact}).detail.low_weight) : 1,
  );
  const total = (values) => values.reduce((sum, value) => sum + value, 0);
  expect(total(cells.map(({share}, at) => Number(share) * weights[at])) / total(weights)).toBeCloseTo(
    estimate.value,
    12,
  );
});

test("every measure leads to rows", () => {
  for (const measure of Object.keys(study.measures).filter(
    (name) => name !== "rule_extracted" && one({measure: name}),
  )) {
    const [{sql}] = study.evidence(one({measure}), settings, estimates);
    expect(data.rows(`FROM (${sql}) LIMIT 1`), measure).toHaveLength(1);
  }
});
