import {readFileSync} from "node:fs";
import {join} from "node:path";
import {range} from "d3";
import fc from "fast-check";
import {expect, onTestFinished, test} from "vitest";
import {parse} from "yaml";
import {propose} from "../../cli/proposal.js";
import {movedRows} from "../../src/analysis/row-checks.js";
import {errorCodeIn} from "../../src/analysis/scales.js";
import {compact} from "../../src/stats/factor.js";
import {select} from "../../src/study/estimate.js";
import {projectText} from "../../src/workbench/drop/project-text.js";
import {csvOf, DESIGN, experiment, TRIALS} from "../analysis/support.js";
import {folderWith} from "../support/cli.js";
import {importEntry, workspace} from "../support/in-process.js";

const small = (name) => ({[name]: readFileSync(new URL(`../fixtures/tables/${name}`, import.meta.url))});

/** The proposal for some files, and the means to build its recount.yaml with a page's choices. */
async function proposed(files, study = "experiment") {
  const folder = folderWith(files);
  onTestFinished(folder.remove);
  const paths = Object.keys(files).map((name) => join(folder.path, name));
  const {recipe, summary} = (await propose(study, folder.path, paths)).design;
  const build = async (saved = {}, view = {}) => {
    folder.write("recount.yaml", projectText("Test", recipe, saved));
    return (await workspace.analyse(await importEntry(folder.path), view)).analysis.estimates;
  };
  return {
    ...parse(projectText("Test", recipe)).studies[0],
    shape: /^The files hold (.*?)\.( |$)/.exec(summary)[1],
    build,
  };
}

const pooled = (estimates, keys = {}) => select(estimates, {measure: "difference", contrast: "model", ...keys})[0];

test("the reference's trials get the reference's design, whatever the order of their rows", async () => {
  const [header, ...rows] = TRIALS.trim().split("\n");
  const property = fc.asyncProperty(fc.shuffledSubarray(rows, {minLength: rows.length}), async (shuffled) => {
    const {design, shape} = await proposed({"t.csv": csvOf(header, shuffled)});
    const {item, cluster, factors, contrasts} = DESIGN;
    expect(design).toMatchObject({item, cluster, factors, breakdowns: "dataset", outcomes: {correct: "answer = gold"}});
    expect(design.contrasts).toEqual(expect.arrayContaining(contrasts));
    expect(shape).toMatch(/^3 models × 3 conditions × 90 items × (up to )?3 repeats; \d+% missing$/);
  });
  await fc.assert(property, {seed: 1, numRuns: 2});
});

test("columns with no telling names get their roles from their values", async () => {
  const rows = range(240).map((row) => {
    const [id, who, how] = [row % 40, Math.floor(row / 40) % 3, Math.floor(row / 120)];
    return `q${id},${"xyz"[who]},${["terse", "long"][how]},${["red", "blue"][id % 2]},${(row * 7) % 11 > 4 ? "pass" : "fail"}`;
  });
  const {design, shape} = await proposed({"t.csv": csvOf("c1,c2,c3,c4,c5", rows)});
  expect(design).toEqual({item: "c1", factors: ["c2", "c3"], breakdowns: "c4", outcomes: {c5: "c5"}});
  expect(shape).toBe("3 levels of c2 × 2 levels of c3 × 40 items; none missing");
});

test("ids that start again in each benchmark make it part of the item", async () => {
  const {design, build} = await proposed(small("ids-restart.csv"));
  expect(design).toMatchObject({item: ["benchmark", "question_id"], factors: "Model", breakdowns: "benchmark"});
  const pair = select(await build(), {measure: "difference", Model: "beta-13b", against: "alpha-7b"});
  const values = [false, "gsm8k", "mmlu"].map((benchmark) => select(pair, {benchmark})[0].value);
  expect(values).toEqual([0.008, 0.233, -0.095].map((value) => expect.closeTo(value, 2.9)));
  expect((await proposed(small("ids-restart.csv"), "compare")).tables.samples.columns.task).toBe("benchmark");
});

test("four topics are a breakdown, and the saved project has the page's filters and settings", async () => {
  const {study, build} = await proposed(small("four-topics.csv"), "compare");
  const counts = select(await build(), {measure: ["items_higher", "items_lower"]}).map(({value}) => value);
  expect([study, counts]).toEqual(["compare", [144, 41]]);
  const view = {filters: {task: {without: ["STEM"]}}, settings: {baseline: "b"}};
  const [onPage, saved] = [await build({}, view), await build(view)];
  expect(saved).toEqual(onPage);
  expect(saved.find(({measure}) => measure === "difference")).toMatchObject({n: 300, by: {baseline: "b"}});
  await expect(build({filters: {task: {only: ["stem"]}}})).rejects.toThrow(/filters.task: no row has the task "stem"/);
});

test.each(["experiment", "compare"])("a column for each model becomes a factor of the %s", async (study) => {
  const files = small("column-for-each-model.csv");
  const {shape, build} = await proposed(files, study);
  expect(shape).toBe("5 models × 400 items; none missing");
  const right = String(Object.values(files)[0])
    .split("\n")
    .filter((row) => row.split(",")[2] === "1").length;
  const [mean] = select(await build(), {
    measure: "mean",
    task: false,
    [study === "compare" ? "arm" : "model"]: "alpha-7b",
  });
  expect(mean.value).toBeCloseTo(right / 400, 12);
});

test("shuffled ids are paired by their inputs, and an error code must be explained", async () => {
  expect(pooled(await (await proposed(small("shuffled-ids.csv"))).build()).p).toBeCloseTo(0.03125, 12);
  await expect((await proposed(small("error-code.csv"))).build()).rejects.toThrow("`missing: [-1]`");
});

test("an experiment that would pool shares with marks out of ten is refused, and the proposal keeps them apart", async () => {
  const rows = range(20).flatMap((id) => [
    `m${id % 2},quiz,${id >> 1},${Number(id % 3 > 0)}`,
    `m${id % 2},essay,${id >> 1},${1 + (id % 10)}`,
  ]);
  const csv = csvOf("model,dataset,id,score", rows);
  const {design} = await proposed({"t.csv": csv});
  expect(Object.values(design.outcomes).map(({label}) => label)).toEqual(["score in quiz", "score in essay"]);
  await expect(experiment(csv, {...design, outcomes: {score: "score"}})).rejects.toThrow(
    /0 to 1 for the dataset quiz, but from 1 to 10 for essay/,
  );
});

test("prompts that differ by condition, and two items with one text, are no shuffle in any order of the rows", () => {
  const rows = range(12).map((row) => ({
    item: row % 6,
    cell: Math.floor(row / 6),
    text: `${Math.min(row % 6, 4)} ${row >= 6}`,
  }));
  const property = fc.property(fc.shuffledSubarray(rows, {minLength: 12}), (own) => {
    const [items, cells] = ["item", "cell"].map((name) => compact(Int32Array.from(own, (row) => row[name])));
    expect(
      movedRows(
        items,
        cells,
        own.map(({text}) => text),
      ),
    ).toEqual([]);
    expect(
      movedRows(
        items,
        cells,
        own.map(({item, cell}) => `Q${(item + cell) % 6}`),
      ),
    ).toHaveLength(6);
  });
  fc.assert(property, {seed: 1});
});

test.each([
  [[1, 5, 7, -99], -99],
  [[1, 5, 7, 99], 99],
  [[0.2, 0.9, -1], -1],
  [[...new Array(20).fill(1), 0, -1], -1],
  [[-1, 0, 1], undefined],
  [[-1, 1], undefined],
  [[-1, -0.4, 0.7], undefined],
  [[40, 85, 99], undefined],
])("among %j, the code for an error is %s", (scores, code) => {
  expect(errorCodeIn(Float64Array.from(scores))).toBe(code);
});

test("ids that are typed or stored in other ways are one item", async () => {
  const numbered = range(8).map((id) => JSON.stringify({model: "a", id, acc: id % 2}));
  const typed = csvOf(
    "model,id,acc",
    range(8).map((id) => `b,"${id} ",1`),
  );
  expect((await proposed({"a.jsonl": numbered.join("\n"), "b.csv": typed})).shape).toBe(
    "2 models × 8 items; none missing",
  );
});

test("a file for each model makes the file's name the factor", async () => {
  const files = Object.fromEntries(
    ["a", "b"].map((name, more) => [
      `${name}.csv`,
      csvOf(
        "id,acc",
        range(10).map((id) => `${id},${Number(id < 3 + 4 * more)}`),
      ),
    ]),
  );
  expect(pooled(await (await proposed(files)).build())).toMatchObject({
    by: {model: "b.csv"},
    value: expect.closeTo(0.4, 12),
  });
});

test("Inspect's logs of four models under three task arguments need nothing else", async () => {
  const logs = range(12).map((run) => {
    const [model, style] = [`m${run % 4}`, ["neutral", "polite", "rude"][run % 3]];
    const samples = range(10).map((id) => ({
      id,
      input: `${style} ${id}`,
      target: "A",
      scores: {match: {value: id < 3 + (run % 3) ? "C" : "I"}},
    }));
    return [
      `logs/${run}.json`,
      JSON.stringify({version: 2, eval: {task: "quiz", task_id: `t${run}`, model, task_args: {style}}, samples}),
    ];
  });
  const {design, shape, build} = await proposed(Object.fromEntries(logs));
  expect([design.factors, shape]).toEqual([["model", "args.style"], "4 models × 3 styles × 10 items; none missing"]);
  const [rude] = select(await build(), {
    measure: "difference",
    outcome: "match",
    "args.style": "rude",
    against: "neutral",
    model: false,
  });
  expect(rude.value).toBeCloseTo(0.2, 12);
});
