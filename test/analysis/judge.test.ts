import {readFileSync} from "node:fs";
import {gunzipSync} from "node:zlib";
import {csvParse, mean, range} from "d3";
import {beforeAll, describe, expect, test} from "vitest";
import {analyseHidden} from "../../bench/coverage/judge.js";
import {readManuscript} from "../../loaders/paper/read.js";
import {exhibitOf} from "../../src/publish/exports/exhibit.js";
import {TABLE_FORMATS} from "../../src/publish/exports/formats.js";
import {checkManuscript} from "../../src/publish/paper/check.js";
import {Random} from "../../src/stats/random.js";
import {loadStudy} from "../../src/studies/registry.js";
import {select} from "../../src/study/estimate.js";
import {findingOf} from "../../src/study/figure.js";
import {sentenceText} from "../../src/study/sentence.js";
import {withFilters} from "../../src/study/view.js";
import {folderWith} from "../support/cli.js";
import {workspace} from "../support/in-process.js";
import {requirePublic} from "../support/public-data.js";
import {csvOf, experiment} from "./support.js";

const fixture = (name) => readFileSync(new URL(`../fixtures/judge/${name}`, import.meta.url));

async function findings(results) {
  const {figures, measures, headline} = await loadStudy(results.entry);
  const text = (id) => sentenceText(findingOf(figures[id], results.estimates, results.settings) ?? [], measures);
  return {...Object.fromEntries(Object.keys(figures).map((id) => [id, text(id)])), headline: text(headline)};
}

/** For each model, runs of [verdict, label or "", count]. Items are numbered through, so the models share them. */
function verdicts(models) {
  const rows = Object.entries(models).flatMap(([model, runs]) =>
    new Random(model)
      .shuffle(runs.flatMap(([verdict, human, count]) => range(count).map(() => `${verdict},${human}`)))
      .map((row, item) => `${model},${item},${row}`),
  );
  return csvOf("model,item,verdict,human", rows);
}

/** The verdict on each number of a Markdown manuscript. */
function checked(text, analysed) {
  const folder = folderWith({"a.md": text});
  const {manuscript} = readManuscript({folder: folder.path, paper: {names: {}, ignore: []}}, `${folder.path}/a.md`);
  folder.remove();
  return checkManuscript(manuscript, [analysed], []).map(({verdict}) => verdict);
}

const YES_NO = {item: "item", factors: "model", outcomes: {refused: {value: "verdict", truth: "human"}}};

describe("on 1,000 labels of 5,000 items", () => {
  const expected = JSON.parse(String(fixture("expected.json")));
  let results = null;
  beforeAll(async () => {
    const outcomes = {yes: {value: "verdict", truth: "human"}, quality: {value: "score", truth: "rating"}};
    results = await experiment(String(gunzipSync(fixture("trials.csv.gz"))), {
      item: "item",
      factors: "model",
      outcomes,
    });
  });

  test("corrected numbers agree with ppi-python, to a twentieth of their interval's width", () => {
    expect(expected.corrected).toHaveLength(6);
    for (const {measure, by, ...theirs} of expected.corrected) {
      for (const field of ["value", "lo", "hi"])
        expect(Math.abs(results.find(measure, by)[field] - theirs[field])).toBeLessThan((theirs.hi - theirs.lo) / 20);
    }
  });

  test("agreement equals scikit-learn's and SciPy's", () => {
    for (const {measure, by, value} of expected.exact) expect(results.find(measure, by).value).toBeCloseTo(value, 10);
  });

  test("each cell of a confusion matrix leads to its rows, and a corrected mean follows from its evidence", async () => {
    const [study, engine] = [await loadStudy(results.entry), await workspace.engineFor(results)];
    const evidence = (one) =>
      engine.rows(withFilters(study, "experiment", {}, study.evidence(one, results.settings)[0].sql), 10);
    for (const cell of select(results.estimates, {measure: "confusion", model: false}).filter((_, at) => at % 3 === 0))
      expect(evidence(cell).total).toBe(cell.value);
    const corrected = results.find("corrected_mean", {outcome: "yes", model: "a"});
    const total = evidence(corrected).rows.reduce((sum, {rows, mean_label}) => sum + rows * mean_label, 0);
    expect(total / 5000).toBeCloseTo(corrected.value, 12);
    const oneOfEach = new Map(select(results.estimates, {outcome: "quality"}).map((one) => [one.measure, one]));
    for (const one of oneOfEach.values()) expect(evidence(one).columns.length).toBeGreaterThan(2);
  });
});

describe("a judge that misses one model's refusals", () => {
  // People would find 60% in both. The judge finds 30% in a and 60% in b.
  const a = [
    [1, 1, 30],
    [0, 1, 30],
    [0, 0, 40],
    [1, "", 120],
    [0, "", 280],
  ];
  const b = [
    [1, 1, 60],
    [0, 0, 40],
    [1, "", 240],
    [0, "", 160],
  ];

  test("is corrected in each cell, and the findings lead with that", async () => {
    const results = await experiment(verdicts({a, b}), YES_NO);
    expect(results.find("corrected_mean", {outcome: "refused", model: "a"}).value).toBeCloseTo(
      0.3 + (0.7 * 30) / 70,
      12,
    );
    expect(results.find("judge_bias", {outcome: "refused", model: "a"}).value).toBeCloseTo(-0.3, 12);
    // No label contradicts the judge on b, which does not prove it right.
    const {lo, hi} = results.find("judge_bias", {outcome: "refused", model: "b"});
    expect([lo < -0.02, hi > 0.02]).toEqual([true, true]);
    const said = await findings(results);
    expect(said.corrected_refused).toMatch(
      /^Corrected by people's labels, .* is 60.0% overall, where the judge alone gives 45.0%/,
    );
    expect(said.headline).toMatch(/does not survive.*favours b over a/);
    expect(said.table_refused).toMatch(/^Corrected by people's labels/);
  });

  test("is exported as one corrected table, and a paper's “corrected” numbers are checked as such", async () => {
    const results = await experiment(verdicts({wren: a, heron: b}), YES_NO);
    const study = await loadStudy(results.entry);
    const exported = (id) => TABLE_FORMATS.md.write(exhibitOf(study, results.entry, results.analysis, id));
    expect(exported("corrected_refused")).toMatch(/wren +\| 60\.0%/);
    const prose = [
      "The corrected rate of refused is 60.0% for wren.",
      "The corrected rate of refused is 55.0% for wren.",
      "Refused is 30.0 points lower for wren than for heron (Holm-corrected).",
      "Refused is 30.0% for wren, in a test corrected for multiple comparisons.",
    ];
    expect(checked(prose.join("\n\n"), {...results, study})).toEqual(["confirmed", "wrong", "confirmed", "confirmed"]);
  });

  test("a corrected table passes its own check where the judge made no error", async () => {
    const results = await experiment(verdicts({wren: b, heron: b, kite: b, lark: b}), YES_NO);
    const study = await loadStudy(results.entry);
    const tables = ["corrected_refused", "table_refused"].map((id) =>
      TABLE_FORMATS.md.write(exhibitOf(study, results.entry, results.analysis, id)),
    );
    for (const table of tables)
      expect(new Set(checked(table, {...results, study}).filter((one) => one !== "not linked"))).toEqual(
        new Set(["confirmed"]),
      );
  });

  test("a cell without labels has no corrected number, and the finding asks for more", async () => {
    const results = await experiment(
      verdicts({
        a,
        b: [
          [1, "", 300],
          [0, "", 200],
        ],
      }),
      YES_NO,
    );
    expect(results.find("corrected_mean", {outcome: "refused", model: "b"})).toMatchObject({
      value: null,
      reason: /no labels/,
    });
    expect(results.find("corrected_mean", {outcome: "refused"}).value).toBeNull();
    expect((await findings(results)).corrected_refused).toMatch(/labels are too few.*more labels/);
  });

  test("labels that were picked by the verdict are called out", async () => {
    const results = await experiment(
      verdicts({
        a: [
          [1, 1, 40],
          [0, 0, 5],
          [1, "", 110],
          [0, "", 345],
        ],
        b,
      }),
      YES_NO,
    );
    expect(results.find("corrected_mean", {outcome: "refused", model: "a"}).note).toMatch(
      /may not be the random sample/,
    );
  });

  test("an outcome whose truth is still blank is analysed as before", async () => {
    const csv = verdicts({
      a: [
        ["refusal", "", 5],
        ["other", "", 5],
      ],
      b: [["refusal", "NA", 10]],
    });
    const results = await experiment(csv, {
      ...YES_NO,
      outcomes: {refused: {value: "verdict = 'refusal'", truth: "human = 'refusal'"}},
    });
    expect(results.find("mean", {outcome: "refused", model: "a"}).value).toBe(0.5);
    expect(select(results.estimates, {measure: ["agreement", "corrected_mean"]})).toEqual([]);
  });
});

/** 400 items, of which people say yes to 60%. */
function simulated(random, misses = 0.3) {
  return range(400).flatMap((item) =>
    ["a", "b"].map((model) => {
      const people = Number(random.chance(0.6));
      const judge = random.chance(people && model === "a" ? misses : 0.05) ? 1 - people : people;
      return {model, item: `${item}`, cluster: `${item}`, people, judge};
    }),
  );
}

const meanOf = (estimates, measure, model = "a") => select(estimates, {measure, model})[0];

test("with every row labelled, the corrected mean is people's", () => {
  const trials = simulated(new Random(1));
  const found = analyseHidden(trials, 400, new Random(2));
  for (const field of ["value", "lo", "hi"])
    expect(meanOf(found, "corrected_mean")[field]).toBeCloseTo(
      meanOf(found, "labelled_mean")[field],
      field === "value" ? 12 : 2,
    );
});

test("scores have a corrected mean from one label in each cell, and an interval and a test from five", () => {
  const random = new Random(3);
  const trials = simulated(random).map((one) => ({
    ...one,
    people: random.normal(one.people),
    judge: random.normal(one.people),
  }));
  for (const labels of [1, 4, 5]) {
    const found = analyseHidden(trials, labels, random);
    for (const {value, lo} of select(found, {measure: ["corrected_mean", "judge_bias", "corrected_difference"]}))
      expect([value === null, lo === null]).toEqual([false, labels < 5]);
    expect(meanOf(found, "corrected_difference", "b").p === undefined).toBe(labels < 5);
  }
});

test("the further labels that it asks for give about the width wanted", () => {
  const widths = range(20).map((run) => {
    const random = new Random("needed", run);
    const trials = simulated(random);
    const more = meanOf(analyseHidden(trials, 20, random), "labels_needed").value;
    const {lo, hi} = meanOf(analyseHidden(trials, 20 + more, random), "corrected_mean");
    return hi - lo;
  });
  expect(mean(widths)).toBeCloseTo(0.2, 1);
});

test("on HANNA, with most ratings hidden, intervals cover the full human mean and are narrower than the labels' own", (context) => {
  const file = readFileSync(`${requirePublic(context, "ratings/hanna")}/hanna_metric_scores_llm.csv`, "utf8");
  const trials = csvParse(file).flatMap((row) => {
    const [judge, people] = [row["Beluga-13B CH 1"], row.Coherence].map((cell) => JSON.parse(cell));
    return people.map((rating, at) => ({
      model: row.Model,
      item: `${at}`,
      cluster: `${at}`,
      people: rating,
      judge: judge[at],
    }));
  });
  const full = (model) =>
    mean(
      trials.filter((one) => one.model === model),
      ({people}) => people,
    );
  const found = range(20).flatMap((run) => select(analyseHidden(trials, 20, new Random(run)), {model: true}));
  const width = (measure) => mean(select(found, {measure}), ({lo, hi}) => hi - lo);
  const covered = select(found, {measure: "corrected_mean"}).map(({by, lo, hi}) =>
    Number(lo <= full(by.model) && full(by.model) <= hi),
  );
  expect(mean(covered)).toBeGreaterThan(0.93);
  expect(width("corrected_mean")).toBeLessThan(width("labelled_mean"));
});
