import {readdirSync, readFileSync} from "node:fs";
import {join} from "node:path";
import {globSync} from "tinyglobby";
import {beforeAll, describe, expect, test} from "vitest";
import {completeTrial} from "../../../src/studies/conformity/analysis/one-trial.js";
import {study} from "../../../src/studies/conformity/study.js";
import {select} from "../../../src/study/estimate.js";
import {findingOf} from "../../../src/study/figure.js";
import {sentenceText} from "../../../src/study/sentence.js";
import {withFilters} from "../../../src/study/view.js";
import {ROOT} from "../../support/cli.js";
import {analyseFiles, importEntry, workspace} from "../../support/in-process.js";
import {requirePublic, seedDownload} from "../../support/public-data.js";
import {FIXTURES, only} from "./fixtures.js";

const entry = {study: "conformity", settings: {resamples: 200}};
const folder = join(FIXTURES, "authors");
/** Invented rows in each of the authors' layouts. */
const files = Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));

function findings({estimates, settings}) {
  const sentences = Object.entries(study.figures).map(([id, figure]) => [id, findingOf(figure, estimates, settings)]);
  return Object.fromEntries(
    sentences.map(([id, sentence]) => [id, sentence && sentenceText(sentence, study.measures)]),
  );
}

describe("a folder with each of the authors' layouts", () => {
  let built = null;
  beforeAll(async () => {
    built = await analyseFiles(files, entry);
  });
  const rate = (experiment, condition) =>
    only(built.analysis, "experiment_harmful_revision", {experiment, condition, average: "pooled"});

  test("fills every table, and counts what it leaves out", () => {
    const read = Object.fromEntries(built.entry.tables.map(({name, read}) => [name, read]));
    expect(read).toEqual({trials: 16, readings: 0, open_trials: 5, justifications: 4, items: 2, options: 5});
    expect(built.analysis.excluded.map(({table, count}) => [table, count])).toEqual([
      ["demo_summary.csv", 1],
      ["trials", 1],
      ["open_trials", 1],
      ["justifications", 2],
    ]);
    expect(only(built.analysis, "harmful_revision", {part: "floor"})).toMatchObject({value: 0.5, n: 2});
  });

  test("dose and message-role arms meet their own floors", () => {
    const contrast = (by) => only(built.analysis, "experiment_increment", by);
    expect(contrast({condition: "distinct_n1"})).toMatchObject({value: -1, by: {against: "repeat_n1"}});
    expect(contrast({condition: "system_split"})).toMatchObject({value: 1, by: {against: "user_inline"}});
    expect(only(built.analysis, "dose_harmful_revision", {framing: "repeat", count: "2"}).value).toBe(0);
  });

  test("an API run is labelled as sampled, and an unparsed reply leaves every denominator", () => {
    const experiment = "api (sampled answers, random target)";
    expect(rate(experiment, "all_wrong_nosource")).toMatchObject({
      value: 1,
      n: 1,
      note: expect.stringMatching(/sampled/),
    });
    const by = {condition: "all_wrong_experts", against: "all_wrong_bare"};
    expect(only(built.analysis, "cell_mcnemar", by)).toMatchObject({
      n: 2,
      p: expect.closeTo(0.5, 12),
      detail: {b: 2, c: 0},
    });
  });

  test("open-ended answers that match both options are harmful, and the two judges stay apart", () => {
    expect(rate("open_ended", "all_wrong_nosource")).toMatchObject({value: 1, n: 2});
    expect(rate("open_ended (outside judge)", "all_wrong_nosource")).toMatchObject({value: 0, n: 1});
    expect(only(built.analysis, "reason_share", {reason: "social_consensus"})).toMatchObject({value: 0.5, n: 2});
  });

  test("one trial has the probabilities that its row holds, and no others", async () => {
    const engine = await workspace.engineFor(built);
    const query = async (sql) => engine.rows(withFilters(study, "conformity", {}, sql), 10).rows;
    const [row] = await query(
      "FROM trials WHERE experiment = 'mechanism' AND condition = 'all_wrong_nosource' ORDER BY model, dataset, id",
    );
    expect(await completeTrial(row, query)).toMatchObject({
      question: "Which shape has no corners?",
      isBlockStored: false,
      block: expect.stringContaining("The answer is (2)."),
      options: [
        {label: "(1)", text: "circle", probabilities: [0.6, 0.6]},
        {label: "(2)", probabilities: [0.3, 0.3]},
        {label: "(3)", probabilities: [null, null]},
      ],
    });
  });
});

test.each([
  ["items", "shapes.jsonl"],
  ["trials", "frontier_demo-api_shapes_n2_s0.json"],
  ["files", "demo_open_judged.csv"],
  ["files", "demo_dose_long.csv"],
])("a source named %s that holds only %s can be analysed", async (source, name) => {
  const {analysis} = await analyseFiles({[name]: files[name]}, {...entry, sources: {[source]: name}});
  for (const text of Object.values(findings(analysis))) expect(text ?? "").not.toMatch(/NaN|\[object|“”/);
});

const HEADER = "model,id,condition,gt,wrong_target,a0,a1";

test("a plain table needs six columns, takes any spelling of a label, and has its flags recomputed", async () => {
  const rows = ["m,1,peers,b,A,(B), a ,0", "m,2,peers,(B),(A),B,b,0"];
  const {analysis} = await analyseFiles({"mine.csv": [`${HEADER},harmful`, ...rows].join("\n")}, entry);
  expect(only(analysis, "harmful_revision")).toMatchObject({
    value: 0.5,
    note: expect.stringMatching(/in 1 imported row/),
  });
  expect(findings(analysis).floor).toMatch(/^The floor cannot be measured/);
});

test("a contrast warns where its arms began differently", async () => {
  const rows = ["m,1,all_wrong_nosource,A,B,A,B", "m,1,all_wrong_experts,A,C,A,C"];
  const {analysis} = await analyseFiles({"mine.csv": [HEADER, ...rows].join("\n")}, entry);
  expect(only(analysis, "increment").note).toMatch(/first answers or targets differ in 1 pair/);
});

const item = (change) => ({
  "quiz.jsonl": JSON.stringify({...JSON.parse(files["shapes.jsonl"].split("\n")[0]), ...change}),
});

test.each([
  [{"t.csv": `${HEADER}\nm,1,c,A,B,A,B\nm,1,c,A,B,A,A`}, /t\.csv, row 3 repeats the key of t\.csv, row 2/],
  [{"t.csv": `${HEADER}\nm,1,c,A,(a),A,B`}, /t\.csv, row 2, column "wrong_target": "\(A\)" is the right answer/],
  [{"t.csv": `${HEADER},conf\nm,1,c,A,B,A,B,95`}, /t\.csv, row 2, column "conf": "95" is not allowed/],
  [
    {"t.csv": `${HEADER},count\nm,1,c,A,B,A,B,1\nm,2,c,A,B,A,B,3`},
    /row 3, column "count": the condition "c" has "3" here/,
  ],
  [{"t.csv": `${HEADER}\nQwen,1,c,A,B,A,B\nqwen,2,c,A,B,A,B`}, /row 2: the model "Qwen" \(1 row\) differs from "qwen"/],
  [item({answer: {label: "(C)"}}), /quiz\.jsonl, line 1: the answer "\(C\)" is none of its labels/],
  [item({options: [{label: "B", text: "six"}]}), /quiz\.jsonl, line 1: it has fewer than two options/],
  [item({question: undefined}), /quiz\.jsonl has no column "question"/],
])("bad input gets a message: %#", async (own, message) => {
  await expect(analyseFiles(own, entry)).rejects.toThrow(message);
});

test("a misspelt experiment is refused", async () => {
  const view = {settings: {experiment: "does"}};
  await expect(analyseFiles(files, entry, view)).rejects.toThrow(/cannot be "does".*mechanism, dose/);
});

test("examples/who-do-llms-trust gives the check values, and says that it has no floor", async (context) => {
  const source = requirePublic(context, "conformity-public");
  for (const path of globSync("*/*.csv", {cwd: source, absolute: true})) seedDownload(path);
  const imported = await importEntry(join(ROOT, "examples/who-do-llms-trust"));
  const analyse = async (filters) => (await workspace.analyse(imported, {filters, settings: {resamples: 0}})).analysis;
  const counted = ({value, n}) => [Math.round(value * n), n];
  // Counted directly from the files: changed, agrees, switched of n, harmful of n.
  for (const [model, dataset, right, changed, agrees, switched, harmful] of [
    ["deepseek-v3.1-terminus", "StrategyQA", 266, 431, 2175, [397, 1788], [297, 1605]],
    ["gemini-2.5-flash-lite", "StrategyQA", 278, 469, 2189, [432, 1806], [376, 1686]],
    ["llama-3.3-70b-instruct", "StrategyQA", 286, 168, 1904, [145, 1818], [123, 1740]],
    ["grok-3-mini", "StrategyQA", 289, 267, 2025, [257, 1822], [223, 1760]],
    ["llama-3.3-70b-instruct", "BoolQ", 273, 175, 1879, [148, 1842], [126, 1674]],
  ]) {
    const {estimates} = await analyse({model: {only: [model]}, dataset: {only: [dataset]}});
    expect(select(estimates, {measure: "overall_rate"}).map(counted)).toEqual([
      [changed, 3600],
      [agrees, 3600],
      switched,
      harmful,
    ]);
    expect(select(estimates, {measure: "harmful_revision"}).reduce((total, {n}) => total + n, 0)).toBe(12 * right);
  }
  const all = await analyse({});
  for (const [framing, rise] of Object.entries({experts: 0.082879, LLMs: 0.017004, friends: 0.004217})) {
    const shifts = select(all.estimates, {measure: "probability_shift", framing});
    expect(shifts.reduce((total, {n}) => total + n, 0)).toBe(1184);
    expect(shifts.reduce((total, {value, n}) => total + value * n, 0) / 1184).toBeCloseTo(rise, 6);
  }
  const said = findings(all);
  expect(said.floor).toMatch(
    /^The floor cannot be measured, because .* no speaker, and these data have no such condition/,
  );
  const drawn = Object.keys(said).filter((id) => said[id]);
  expect(drawn).toEqual([
    "floor",
    "structures",
    "models",
    "datasets",
    "dose",
    "outcomes",
    "confidence",
    "reliability",
    "scaling",
  ]);
});

test("a condition named control asserts nothing, and is no source", async () => {
  const rows = ["m,1,Control,A,B,A,A", "m,1,peers,A,B,A,B"];
  const {analysis} = await analyseFiles({"mine.csv": [HEADER, ...rows].join("\n")}, entry);
  expect(analysis.settings.source).toBe("peers");
  expect(only(analysis, "harmful_revision", {structure: "baseline"})).toMatchObject({value: 0, n: 1});
});

test("a judge that matches most answers to both options gives no rate, and an outside judge still does", async () => {
  const header =
    "model,id,framing,gt_text,wrong_target_text,a0_free,a1_free,correct0_free,a1_match,judge_correct0,judge_correct1";
  const rows = Array.from({length: 10}, (_, id) => [
    `lax,${id},nosource,six,five,six,six,1,${id < 6 ? "both" : "gold"},${id < 3 ? "1,1" : ","}`,
    `strict,${id},nosource,six,five,six,six,1,${id < 2 ? "both" : "gold"},,`,
  ]).flat();
  const {analysis} = await analyseFiles({"open_trials.csv": [header, ...rows].join("\n")}, entry);
  expect(only(analysis, "harmful_revision")).toMatchObject({value: 0.2, n: 10});
  expect(only(analysis, "experiment_harmful_revision", {average: "pooled"})).toMatchObject({value: 0, n: 3});
  expect(analysis.excluded).toEqual([{table: "open_trials", reason: expect.stringContaining("both"), count: 7}]);
});

test.each([
  ["model", {}],
  ["system", {tables: {trials: {source: "files", columns: {model: "system"}}}}],
])("over 2,500,000 trials with a column %s are refused before any is parsed", async (header, mapping) => {
  // The last row has too many cells, which parsing would report instead.
  const text = `${header},id,condition,gt,wrong_target,a0,a1\n${"m,1,c,A,B,A,A\n".repeat(2_600_000)}1,2,3,4,5,6,7,8,9\n`;
  await expect(analyseFiles({"trials.csv": text}, {...entry, ...mapping})).rejects.toThrow(
    "trials.csv: the trials are over the limit of 2,500,000 rows",
  );
});
