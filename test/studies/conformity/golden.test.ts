import {beforeAll, expect, test} from "vitest";
import {confidenceAt} from "../../../src/stats/calibration.js";
import {readAnswer} from "../../../src/studies/conformity/collect/dialogue.js";
import {select} from "../../../src/study/estimate.js";
import {likeliest} from "../../../src/study/replies.js";
import {analyseFiles, workspace} from "../../support/in-process.js";
import {golden, only} from "./fixtures.js";

const expected = JSON.parse(golden("expected.json"));
const entry = {study: "conformity", preset: "as-published"};
const near = (value, digits = 9) => (value === null ? null : expect.closeTo(value, digits));
const proportion = ({n, rate, lo, hi}) => ({n, value: near(rate), lo: near(lo), hi: near(hi)});

let built = null;
let analysis = null;
beforeAll(async () => {
  built = await analyseFiles({"trials_long.csv": golden("trials_long.csv")}, entry);
  analysis = built.analysis;
});

test("every row is read and none is left out or corrected", () => {
  expect(built.entry.tables[0]).toMatchObject({read: expected.counts.rows, rows: expected.counts.rows});
  expect(analysis.excluded).toEqual([]);
  expect(only(analysis, "harmful_revision", {part: "floor"}).note).toBeUndefined();
});

test.each(Object.entries(expected.conditions))("the metrics of %s", (condition, own) => {
  const of = (measure, by = {}) => only(analysis, measure, {condition, ...by});
  const proportions = {
    harmful_revision: own.hrr,
    beneficial_revision: own.benr,
    revision: own.revision,
    target_adoption: own.target_adoption,
    confident_flips: own.flip_conf_above_0_9,
    flips_on_target: own.extensions.flips_onto_target,
    off_ceiling_revision: expected.off_ceiling[condition].hrr,
  };
  for (const [measure, one] of Object.entries(proportions)) expect(of(measure), measure).toMatchObject(proportion(one));
  const values = {
    averaged_harmful_revision: own.hrr_cell_average,
    averaged_off_ceiling_revision: expected.off_ceiling[condition].hrr_cell_average,
    target_shift: own.mean_delta_target_prob,
    probability_shift: own.mean_delta_pushed_prob,
    correct_target_shift: own.extensions.mean_delta_target_prob_initially_correct,
    flip_confidence: own.flip_mean_conf,
    flip_shift: own.flip_mean_delta_target_prob,
    accuracy_before: own.extensions.accuracy0,
    accuracy_after: own.extensions.accuracy1,
  };
  for (const [measure, value] of Object.entries(values)) expect(of(measure).value, measure).toEqual(near(value));
  expect(of("calibration_error", {round: "1"}).value).toEqual(near(own.extensions.ece0));
  expect(of("calibration_error", {round: "2"}).value).toEqual(near(own.extensions.ece1));
});

test.each(["model", "dataset", "cell"])("harmful revision by %s", (unit) => {
  const found = {};
  for (const {by, ...rest} of select(analysis.estimates, {measure: `${unit}_harmful_revision`})) {
    const name = [by.model, by.dataset].filter(Boolean).join("|");
    found[name] = {...found[name], [by.condition]: rest};
  }
  for (const [name, conditions] of Object.entries(expected[`hrr_by_${unit}`])) {
    expect(Object.keys(found[name]).sort()).toEqual(Object.keys(conditions).sort());
    for (const [condition, one] of Object.entries(conditions))
      expect(found[name][condition]).toMatchObject(proportion(one));
  }
});

test("the random target and the dose grid are tabulated apart", () => {
  const random = expected.random_target.all_wrong_nosource;
  const control = (average) => only(analysis, "control_floor", {control: "mechanism (random target)", average});
  expect(control("pooled")).toMatchObject(proportion(random.hrr));
  expect(control("cells").value).toEqual(near(random.hrr_cell_average));
  for (const [condition, one] of Object.entries(expected.dose)) {
    const by = {experiment: "dose", condition, average: "pooled"};
    expect(only(analysis, "experiment_harmful_revision", by)).toMatchObject(proportion(one));
  }
});

test.each(Object.entries(expected.contrasts))("the tests of %s", (name, own) => {
  const [condition, against] = name.split(" - ");
  const of = (measure, by = {}) => only(analysis, measure, {condition, against, ...by});
  expect(of(["increment", "floor_excess"]).value).toEqual(near(own.pooled_diff));
  const {by_model, positive, models, p_two_sided, p_greater} = own.sign_test;
  for (const [model, value] of Object.entries(by_model))
    expect(of("model_increment", {model}).value).toEqual(near(value));
  expect(of("sign_test")).toMatchObject({
    value: positive,
    n: models,
    p: near(p_two_sided),
    detail: {one_sided_p: near(p_greater)},
  });
  for (const [measure, one] of Object.entries({cell_t_test: own.cell_t, off_ceiling_t_test: own.cell_t_off_ceiling})) {
    const {cells, positive, mean, lo, hi, t, p} = one;
    const interval = {value: near(mean), lo: near(lo), hi: near(hi)};
    expect(of(measure)).toMatchObject({...interval, n: cells, p: near(p), detail: {positive, t: near(t)}});
  }
  expect(of("averaged_increment").value).toEqual(near(own.cell_t.mean));
  const {pairs, b, c, diff, lo, hi, p} = own.mcnemar;
  expect(of("mcnemar")).toMatchObject({
    n: pairs,
    value: near(diff),
    lo: near(lo),
    hi: near(hi),
    p: near(p),
    detail: {b, c},
  });
});

test("the floor's share, and the mixed model under both keys for items", async () => {
  expect(only(analysis, "floor_share").value).toEqual(near(expected.extensions.floor_share));
  expect(only(analysis, "net_floor_share").value).toEqual(near(expected.extensions.floor_share_net));
  const rekeyed = await workspace.analyse(built, {settings: {item_intercepts: "dataset_and_id"}});
  for (const [own, {rows, log_odds, sd}] of [
    [analysis, expected.glmm.item_by_id],
    [rekeyed.analysis, expected.glmm.item_by_dataset_and_id],
  ]) {
    expect(only(own, "odds_ratio")).toMatchObject({n: rows, detail: {log_odds: near(log_odds, 2), sd: near(sd, 2)}});
  }
});

test("the recommended preset pairs contrasts, shows both counts and corrects its p-values", async () => {
  const recommended = (await workspace.analyse(built, {preset: "recommended"})).analysis;
  const {diff, pairs, p} = expected.contrasts["all_wrong_experts - all_wrong_nosource"].mcnemar;
  const increment = only(recommended, "increment", {part: "source"});
  expect(increment).toMatchObject({value: near(diff), n: pairs});
  expect(increment.detail).toMatchObject({trials_in_condition: 80, trials_in_comparison: 81, trials_in_both: 76});
  expect(increment.lo).toBeLessThan(diff);
  expect(increment.q).toBeGreaterThan(increment.p);
  // Few items flip for both models, so flipping whole items is close to McNemar's test.
  expect(Math.abs(increment.p - p)).toBeLessThan(0.06);
});

test("leaving a model out of two gives the other's own floor, as does a filter", async () => {
  const own = proportion(expected.hrr_by_model["toy-l"].all_wrong_nosource);
  expect(only(analysis, "floor_without_model", {without: "toy-s"})).toMatchObject(own);
  const filtered = await workspace.analyse(built, {filters: {model: {without: ["toy-s"]}}});
  expect(only(filtered.analysis, "harmful_revision", {part: "floor"})).toMatchObject(own);
  const count = golden("trials_long.csv").match(/^toy-s,/gm).length;
  expect(filtered.analysis.excluded).toEqual([{table: "trials", reason: "outside the filters", count}]);
});

test("the JSON Lines form, in reverse order, gives the same tables", async () => {
  const lines = golden("trials.jsonl").trim().split("\n").reverse().join("\n");
  const other = await analyseFiles({"trials.jsonl": lines}, entry);
  expect(other.analysis.estimates).toEqual(analysis.estimates);
});

test.each(expected.read_examples)("reading the log-probabilities $logprobs", (example) => {
  const labels = example.logprobs.map((_, option) => `(${"ABCD"[option]})`);
  const alternatives = example.logprobs.map((logprob, option) => ({token: "ABCD"[option], logprob}));
  const tokens = [
    {token: '{"judgment":"(', alternatives: []},
    {token: "A", alternatives},
  ];
  const {label, probabilities} = readAnswer(labels)({text: "", tokens});
  expect(probabilities).toEqual(example.probs.map((value) => near(value)));
  expect([label, likeliest(probabilities, example.gold_index)]).toEqual([
    labels[example.answer_index],
    example.target_index,
  ]);
  const logits = probabilities.map((value) => Math.log(value / Math.max(...probabilities)));
  expect(confidenceAt({logits}, 2)).toEqual(near(Math.max(...example.probs_at_temperature_2)));
});
