import {join} from "node:path";
import {csvFormat, csvParse} from "d3-dsv";
import {expect, onTestFinished, test} from "vitest";
import {readProject} from "../../../loaders/project.js";
import {assignFolds, nestedSplits} from "../../../src/stats/folds.js";
import {study} from "../../../src/studies/ratings/study.js";
import {select} from "../../../src/study/estimate.js";
import {withFilters} from "../../../src/study/view.js";
import {toLabels} from "../../../src/tables/frame.js";
import {folderWith, ROOT, recount} from "../../support/cli.js";
import {analyseFiles, importEntry, workspace} from "../../support/in-process.js";
import {expectReference, GOLDEN_FILES, referenceAnswers} from "../../support/ratings.js";

const golden = referenceAnswers("golden");
const [scores, people] = Object.values(GOLDEN_FILES).map((text) => csvParse(text));
const quick = {study: "ratings", settings: {scale: [1, 7], resamples: 100}};
const filesOf = (scores, people) => ({"model_scores.csv": csvFormat(scores), "human_ratings.csv": csvFormat(people)});
const twoModels = scores.filter(({model}) => model === "model-b" || model === "model-h");

test("the command line matches the reference on the golden tables", async () => {
  const folder = folderWith(GOLDEN_FILES);
  onTestFinished(folder.remove);
  const {stdout, stderr} = await recount([
    "analyze",
    "ratings",
    folder.path,
    "--set",
    "scale=1,7",
    "--preset",
    "as-published",
    "--json",
  ]);
  expect(stderr).toBe("");
  expectReference("golden", JSON.parse(stdout).estimates, 744);
});

test("other data and another fold seed match it too", async () => {
  const place = (await readProject(join(ROOT, "data"))).studies.findIndex(({name}) => name === "ratings");
  const {analysis} = await workspace.analyse(await importEntry(join(ROOT, "data"), place), {
    preset: "as-published",
    settings: {seed: 7},
  });
  expectReference("default-project-seed-7", analysis.estimates, 744);
});

test("folds and purged splits are the reference's", () => {
  const groups = Object.keys(golden.folds.outer);
  const folds = assignFolds(groups, 1);
  expect([...folds.outer]).toEqual(Object.values(golden.folds.outer));
  expect([...folds.inner[0]]).toEqual(groups.map((group) => golden.folds.inner0[group] ?? -1));
  const groupOf = new Map(scores.map(({item, group}) => [item, groups.indexOf(group)]));
  const {codes, levels} = toLabels(people.map(({participant}) => participant));
  const splits = nestedSplits(
    folds,
    Int32Array.from(people, ({item}) => groupOf.get(item)),
    {codes, count: levels.length},
  );
  const sizes = splits.map(({test, train, inner}) => ({
    test: test.length,
    train: train.length,
    inner_train: inner.map(({train}) => train.length),
  }));
  expect(sizes).toEqual(golden.folds.purged);
});

test("a second answer gives the test–retest correlation, and leaves the first answer's analysis alone", async () => {
  // Relabelled as a second sample, another format must give what the reference found between the two formats.
  const answers = scores
    .filter(({model, format}) => model === "model-a" && format !== "focal-first")
    .map((row) => ({...row, format: "base-first", sample: row.format === "separate" ? 2 : 1}));
  const {analysis} = await analyseFiles(filesOf(answers.reverse(), people), quick);
  const value = (selection) => select(analysis.estimates, selection)[0].value;
  const {persistence, changed} = golden.formats["model-a"].versus_reference.separate;
  for (const kind of ["category", "held_out", "partial"]) {
    expect(value({measure: "retest_correlation", kind})).toBeCloseTo(persistence[kind].est, 8);
  }
  expect(value({measure: "retest_changed", question: "focal"})).toBeCloseTo(changed.focal, 8);
  expect(value({measure: "gain", variant: "main", rule: "fixed"})).toBeCloseTo(
    golden.models["model-a"].increment.main.fixed.gain.est,
    8,
  );
});

test("moving the scale changes no gain and no R²", async () => {
  const moved = (rows) => rows.map((row) => ({...row, base: (row.base - 4) * 12.5, focal: (row.focal - 4) * 12.5}));
  const settings = {scale: [-37.5, 37.5], resamples: 0};
  const {analysis} = await analyseFiles(filesOf(moved(twoModels), moved(people)), {...quick, settings});
  const value = (selection) => select(analysis.estimates, {model: "model-h", ...selection})[0].value;
  const expected = golden.models["model-h"];
  expect(value({measure: "gain", variant: "main", rule: "selected"})).toBeCloseTo(
    expected.increment.main.selected.gain.est,
    8,
  );
  expect(value({measure: "reconstruction_r2", predictor: "selected"})).toBeCloseTo(
    expected.reconstruction.selected.r2.est,
    8,
  );
});

test("the order of rows changes neither the tables' bytes nor any digit", async () => {
  const forwards = await analyseFiles(filesOf(twoModels, people), quick);
  const backwards = await analyseFiles(filesOf(twoModels.toReversed(), people.toReversed()), quick);
  expect(backwards.entry.tables).toEqual(forwards.entry.tables);
  expect(backwards.analysis).toEqual(forwards.analysis);
});

test("a filter gives what the same rows give as a file", async () => {
  const filters = {model: {only: ["model-b", "model-h"]}, group: {without: ["g007"]}, wave: {without: ["1"]}};
  const filtered = await analyseFiles(GOLDEN_FILES, quick, {filters});
  const files = filesOf(
    twoModels.filter(({group}) => group !== "g007"),
    people.filter(({wave}) => wave !== "1"),
  );
  expect(filtered.analysis.estimates).toEqual((await analyseFiles(files, quick)).analysis.estimates);
});

test("each estimate's evidence has exactly the rows that its n counts", async () => {
  const view = {filters: {group: {without: ["g007"]}}};
  const built = await analyseFiles(GOLDEN_FILES, {...quick, settings: {scale: [1, 7], resamples: 0}}, view);
  const engine = await workspace.engineFor(built);
  const counts = new Map();
  for (const estimate of select(built.analysis.estimates, {}).filter(({by}) => !by.statistic)) {
    const [{sql}] = study.evidence(estimate, built.analysis.settings);
    if (!counts.has(sql)) counts.set(sql, engine.rows(withFilters(study, "ratings", view, sql), 0).total);
    expect([estimate.measure, counts.get(sql)]).toEqual([estimate.measure, estimate.n]);
  }
  expect(counts.size).toBeGreaterThan(50);
});

test("no participant id and no undeclared column is published", async () => {
  const survey = people.map((row) => ({
    ...row,
    participant: `${row.participant}@example.org`,
    ip_address: "192.0.2.7",
  }));
  const built = await analyseFiles(filesOf(twoModels, survey), quick);
  const {columns, rows} = (await workspace.engineFor(built)).rows("FROM ratings.human_ratings", 2000);
  expect(columns).toEqual(["participant", "item", "wave", "base", "focal", "flagged"]);
  const ranks = Array.from({length: 317}, (_, rank) => String(rank + 1).padStart(3, "0"));
  expect([...new Set(rows.map(({participant}) => participant))]).toEqual(ranks);
  expect(JSON.stringify([built.entry, built.analysis, built.levels])).not.toMatch(/example\.org|192\.0\.2|ip_address/);
});
