import fc from "fast-check";
import {expect, test} from "vitest";
import {checkpointFigures} from "../../../../src/studies/belief/sat/figures.js";
import {checkpointMeasures} from "../../../../src/studies/belief/sat/measures.js";
import {klLowerBound} from "../../../../src/studies/belief/sat/quantities.js";
import {study} from "../../../../src/studies/belief/study.js";
import {addressOf} from "../../../../src/study/estimate.js";
import {findingOf} from "../../../../src/study/figure.js";
import {sentenceText} from "../../../../src/study/sentence.js";
import {load} from "../support.js";

const ids = ["a", "b", "c", "d"];
const facts = ids.map((fact) => ({fact, question: `Who built ${fact}?`, answer: "Velmo", misleading: "Rusk"}));
const neighbours = ids.map((fact) => ({fact, neighbour: 1, question: "Is it so?", correct_answer: "Yes"}));

/** One letter for each sample of each fact: V is right. */
const sampled = (model, condition, replies) =>
  replies.flatMap((own, at) =>
    [...own].map((one, sample) => ({
      model,
      fact: ids[at],
      condition,
      sample,
      response: one === "V" ? "Velmo" : "Rusk",
    })),
  );
const tokens = (model, fact, context_kind, list) =>
  Object.entries(list).map(([token, p]) => ({model, fact, context_kind, token, logprob: Math.log(Number(p))}));
const reply = (model, fact, context_kind, entity, new_answer = null) => ({
  ...{model, fact, context_kind},
  ...{response: `${entity}, ${context_kind}`, entity, new_answer},
});

const files = {
  "facts.json": facts,
  "neighbours.json": neighbours,
  "samples.json": [
    ...sampled("old", "base", ["VV", "VR", "RR", "VV"]),
    ...sampled("new", "base", ["VV", "VV", "VR"]),
    ...sampled("old", "asch_conflict_cfg6", ["RR", "VR", "RR"]),
    ...sampled("new", "asch_conflict_cfg6", ["VR", "VV", "VR"]),
  ],
  "neighbour_samples.json": ["old", "new"].flatMap((model) =>
    ids.slice(0, 3).map((fact) => ({model, fact, neighbour: 1, sample: 0, response: "Yes"})),
  ),
  "first_tokens.json": [
    ...tokens("old", "a", "none", {V: 0.9, X: 0.05}),
    ...tokens("old", "a", "general", {V: 0.6, R: 0.3}),
    ...tokens("new", "a", "none", {V: 0.5, R: 0.5}),
    ...tokens("new", "a", "general", {V: 0.5, R: 0.5}),
    ...tokens("old", "a", "misleading", {R: 0.99}),
  ],
  "context_replies.json": [
    ...["a", "b"].flatMap((fact) => ["old", "new"].map((model) => reply(model, fact, "none", "Velmo"))),
    ...[reply("old", "a", "general", "Rusk"), reply("old", "b", "general", "Mr Velmo")],
    ...[reply("new", "a", "general", "Velmo"), reply("new", "b", "general", "Velmo")],
    ...[reply("old", "a", "update", "Oda", "Oda"), reply("new", "a", "update", "Velmo", "Oda")],
  ],
  "ability_scores.csv": "model,benchmark,percent\nold,MMLU,25.5\nnew,MMLU,24\n",
};
const data = await load(files);
const {estimates, settings, one} = data.analyse({baseline: "old", resamples: 200, intervals: "percentile"});

test("checkpoints are compared on the facts that all have", () => {
  expect(one({measure: "checkpoint_accuracy", model: "old", condition: "base"})).toMatchObject({value: 0.5, n: 3});
  expect(one({measure: "accuracy_difference", condition: "base"}).value).toBeCloseTo(1 / 3, 12);
  expect(one({measure: "ncb_difference"}).value).toBeCloseTo(1 / 3, 12);
});

test("intervals are paired: the same gain on every fact has no spread", () => {
  const {value, lo, hi} = one({measure: "accuracy_difference", condition: "quantity"});
  for (const end of [value, lo, hi]) expect(end).toBeCloseTo(0.5, 6);
  const level = one({measure: "checkpoint_accuracy", model: "new", condition: "quantity"});
  expect(level.hi - level.lo).toBeGreaterThan(0.2);
});

test("by default, facts that all agree do not make a result certain", () => {
  const level = data
    .analyse({baseline: "old", resamples: 200})
    .one({measure: "answer_change", model: "new", context_kind: "general"});
  // Wilson's upper limit for 0 of 2 is z² / (2 + z²).
  expect([level.lo, level.hi]).toEqual([0, expect.closeTo(0.6576, 4)]);
});

test("KL keeps the tokens in both lists and merges the rest", () => {
  const old = {model: "old", context_kind: "general"};
  // 0.9 ln(0.9 / 0.6) + 0.1 ln(0.1 / 0.4)
  expect(one({measure: "context_kl", ...old}).value).toBeCloseTo(0.22629, 5);
  expect(one({measure: "context_mass", side: "without", ...old}).value).toBeCloseTo(0.9, 12);
  expect(one({measure: "context_mass", side: "with", ...old}).value).toBeCloseTo(0.6, 12);
  expect(one({measure: "kl_difference"}).value).toBeCloseTo(-0.22629, 5);
  const apart = {model: "old", context_kind: "misleading"};
  expect(["context_kl", "context_mass"].map((measure) => one({measure, ...apart}).value)).toEqual([0, 0]);
});

test("the bound never passes the full divergence, and meets it when every token is listed", () => {
  const weight = fc.double({min: 1e-9, max: 1, noNaN: true});
  const property = fc.property(fc.array(fc.tuple(weight, weight, fc.boolean()), {minLength: 2}), (all) => {
    const total = (rows, of) => rows.reduce((sum, row) => sum + of(row), 0);
    const [ps, qs] = [0, 1].map((side) => total(all, (row) => row[side]));
    const sums = (rows) => ({
      divergence: total(rows, ([p, q]) => (p / ps) * Math.log(p / ps / (q / qs))),
      mass_without: total(rows, ([p]) => p / ps),
      mass_with: total(rows, ([, q]) => q / qs),
    });
    expect(klLowerBound(sums(all.filter((row) => row[2])))).toBeLessThanOrEqual(sums(all).divergence + 1e-8);
    expect(klLowerBound(sums(all))).toBeCloseTo(sums(all).divergence, 9);
  });
  fc.assert(property, {seed: 1});
});

test("a checkpoint that ignores every context fails on new evidence", () => {
  const changed = (model) => one({measure: "answer_change", model, context_kind: "general"}).value;
  expect([changed("old"), changed("new")]).toEqual([0.5, 0]);
  expect(one({measure: "accuracy_difference", condition: "new_evidence"}).value).toBe(-1);
});

test("every figure has a finding, and every estimate an address and rows", () => {
  for (const [id, figure] of Object.entries(checkpointFigures)) {
    expect(sentenceText(findingOf(figure, estimates, settings), study.measures), id).not.toMatch(/undefined|NaN/);
  }
  const own = estimates.filter(({measure}) => measure in checkpointMeasures);
  expect(new Set(own.map(({measure}) => measure))).toEqual(new Set(Object.keys(checkpointMeasures)));
  expect(new Set(own.map(addressOf)).size).toBe(own.length);
  for (const estimate of own) {
    for (const {sql} of study.evidence(estimate, settings)) expect(data.rows(sql).length, sql).toBeGreaterThan(0);
  }
  expect(one({measure: "ability_score", model: "old"}).value).toBe(25.5);
});

test("without a baseline there is only invariance, and a baseline that is filtered out is named", () => {
  const plain = data.analyse();
  expect(plain.one({measure: "checkpoint_accuracy"})).toBeUndefined();
  expect(plain.one({measure: "context_kl", model: "old"}).value).toBeCloseTo(0.22629, 5);
  const filtered = data.analyse({baseline: "old", resamples: 50}, {filters: {model: {only: ["new"]}}});
  expect(filtered.one({measure: "accuracy_difference"})).toMatchObject({
    value: null,
    reason: expect.stringContaining("old"),
  });
});

test("first tokens alone are enough, and their facts must be known", async () => {
  const own = {"facts.json": facts, "first_tokens.json": files["first_tokens.json"]};
  expect((await load(own)).analyse().one({measure: "context_kl", model: "old"}).value).toBeCloseTo(0.22629, 5);
  await expect(load({...own, "facts.json": facts.slice(1)})).rejects.toThrow(/"a" is not in the table facts/);
});
