import {range} from "d3";
import {expect, test} from "vitest";
import {loadStudy} from "../../src/studies/registry.js";
import {findingOf} from "../../src/study/figure.js";
import {sentenceText} from "../../src/study/sentence.js";
import {csvOf, DESIGN, experiment, TRIALS} from "./support.js";

const SIMPLE = {item: "id", factors: "model", outcomes: {score: "score"}};
const outcome = "score";

async function findings({entry, estimates, settings}) {
  const {figures, measures} = await loadStudy(entry);
  const sentences = Object.entries(figures).map(([id, figure]) => [id, findingOf(figure, estimates, settings)]);
  return Object.fromEntries(sentences.map(([id, sentence]) => [id, sentence && sentenceText(sentence, measures)]));
}

test("only the columns that the design uses are published, whatever the rows' order", async () => {
  const [header, ...rows] = TRIALS.trim().split("\n");
  const [one, other] = [await experiment(TRIALS, DESIGN), await experiment(csvOf(header, rows.reverse()), DESIGN)];
  expect(Object.keys(one.entry.design.found.columns).sort().join()).toBe(
    "answer,condition,dataset,gold,model,passage,question,tokens",
  );
  expect([other.entry.tables, other.estimates]).toEqual([one.entry.tables, one.estimates]);
});

test.each([
  ["mean", 0.375],
  ["any", 1],
  ["all", 0],
  ["majority", 0],
  ["pass@2", (1 / 2 + 5 / 6) / 2],
])("one and two successes in four repeats reduce by %s to %f", async (repeats, value) => {
  const rows = [1, 0, 0, 0, 1, 1, 0, 0].map((score, at) => `m,${at >> 2},${score}`);
  const {find} = await experiment(csvOf("model,id,score", rows), SIMPLE, {settings: {repeats}});
  expect(find("mean", {outcome, model: "m"}).value).toBeCloseTo(value, 12);
});

test("50 right of 50 has Wilson's interval, and numbers sort as numbers", async () => {
  const rows = range(50).flatMap((id) => [`10,${id},true`, `9,${id},${id > 0}`]);
  const {find} = await experiment(csvOf("model,id,score", rows), SIMPLE);
  // 50 / (50 + t²), with scipy.stats.t.ppf(0.975, 49) = 2.0095752.
  expect(find("mean", {outcome, model: "10"})).toMatchObject({
    lo: expect.closeTo(0.925268, 5),
    hi: expect.closeTo(1, 12),
  });
  expect(find("difference", {outcome, contrast: "model", model: "10", against: "9"}).value).toBeCloseTo(0.02, 12);
});

test("ranks leave open what the tests do, and a large family can still find a difference", async () => {
  const rows = range(40).flatMap((model) =>
    range(30).map((id) => `m${model},${id},${(model === 7 ? 50 : 0) + ((id * 7 + model * 11) % 30)}`),
  );
  const {find} = await experiment(csvOf("model,id,score", rows), SIMPLE);
  expect(find("rank", {outcome, model: "m7"})).toMatchObject({value: 1, lo: 1, hi: 1});
  expect(find("rank", {outcome, model: "m8"})).toMatchObject({lo: 2, hi: 40});
});

test("the variance is split between items and repeats", async () => {
  // Mean squares of 32 between and 2 within, with two repeats: (32 − 2) / 2.
  const rows = [
    [0, 2],
    [4, 6],
    [8, 10],
  ].flatMap((scores, id) => scores.map((score) => `m,${id},${score}`));
  const {find} = await experiment(csvOf("model,id,score", rows), SIMPLE);
  expect(["between", "within"].map((part) => find(`variance_${part}`, {outcome, model: "m"}).value)).toEqual([15, 2]);
});

test("a finding says when a pooled difference hides opposite ones", async () => {
  const rows = range(40).flatMap((id) => [
    `a,${id},${id < 20 ? "x" : "y"},${Number(id >= 20)}`,
    `b,${id},${id < 20 ? "x" : "y"},${Number(id < 20)}`,
  ]);
  const said = await findings(await experiment(csvOf("model,id,set,score", rows), {...SIMPLE, breakdowns: "set"}));
  expect(said.contrast_model_score).toContain("hides opposite ones: +100.0\u00a0pp for x and −100.0\u00a0pp for y");
});

test("a finding says when missing outcomes could overturn it", async () => {
  const rows = range(40).flatMap((id) => [`a,${id},${id < 20 ? 0 : ""}`, `b,${id},${Number(id < 20)}`]);
  const results = await experiment(csvOf("model,id,score", rows), SIMPLE);
  expect(results.find("missing", {outcome, model: "a"}).value).toBe(0.5);
  expect((await findings(results)).contrast_model_score).toMatch(
    /depends on the missing outcomes: if each had the highest/,
  );
});

test.each([{}, {model: {only: ["model-00"]}}, {condition: {without: ["neutral"]}}, {dataset: {only: ["law"]}}])(
  "every finding is a sentence under the filters %j",
  async (filters) => {
    const said = Object.values(await findings(await experiment(TRIALS, DESIGN, {filters}))).filter(Boolean);
    expect(said.length).toBeGreaterThan(5);
    expect(said.join(" ")).not.toMatch(/undefined|NaN| 0 /);
  },
);

test.each([
  [{item: "question", cluster: undefined}, /differ in "dataset".*Add "dataset"/],
  [{factors: ["modle", "condition"], contrasts: undefined}, /factors.*Did you mean "model"/],
  [{outcomes: {correct: "answer = glod"}}, /outcomes.correct.*Did you mean "gold"/],
  [{outcomes: {correct: "answer ="}}, /SQL.*failed/],
  [{contrasts: [{factor: "condition", against: "Neutral"}]}, /against.*Did you mean "neutral"/],
  [{contrasts: [{factor: "gold"}]}, /"gold" is no factor or breakdown/],
])("the mistake %j is named", async (change, message) => {
  await expect(experiment(TRIALS, {...DESIGN, ...change})).rejects.toThrow(message);
});
