import fc from "fast-check";
import {beforeAll, describe, expect, test} from "vitest";
import {openDatabase} from "../../../loaders/node-engine.js";
import {indices} from "../../../src/stats/vectors.js";
import {pairedTest} from "../../../src/studies/compare/inference.js";
import {pairsSql} from "../../../src/studies/compare/pairs-sql.js";
import {study} from "../../../src/studies/compare/study.js";
import {importTables} from "../../../src/study/import.js";
import {resolveSettings} from "../../../src/study/settings.js";
import {toRows} from "../../../src/tables/frame.js";
import {file, hasShared, shared} from "../../tables/files.js";

let database = null;
beforeAll(async () => {
  database = await openDatabase();
});

const csv = (header, rows, name = "a.csv") => file(name, [header, ...rows].join("\n"));

async function compare(files, given = {}, mapping = undefined) {
  const settings = resolveSettings(study, "recommended", given);
  const inputs = mapping ? {sources: {samples: files}, mappings: {samples: mapping}} : {sources: {files}};
  const {tables} = await importTables(study, inputs, settings, database);
  database.loadParquet("samples", tables[0].parquet);
  const plan = study.plan({samples: database.query(study.inputs(settings).samples)}, settings);
  const estimates = Object.fromEntries(plan.jobs[0].run().map((one) => [one.measure, one]));
  const excluded = plan.excluded.filter(({count}) => count > 0).map(({reason, count}) => [reason, count]);
  return {...estimates, excluded, pairs: (change) => toRows(database.query(pairsSql(plan.settings, change)))};
}

const A = [3.5, 0, 0.5, 1, 0.5, 3.5, 3.5, 2.5, 0, 0, 1, 1.5, 2.5, 2, 1, 0.5];
const B = [4.5, 1.5, -0.5, 0, 1, 3.5, 5.5, 3, 0, 0.5, 2, 2.5, 2, 3.5, 2.5, 2.5];
const GROUPED = [..."aaabbcddddeffggh"].flatMap((group, item) => [
  `a,${item},${group},${A[item]}`,
  `b,${item},${group},${B[item]}`,
]);
const near = (value) => expect.closeTo(value, 7);

test("unequal groups give statsmodels' clustered interval and SciPy's exact permutation test", async () => {
  // OLS(d, ones).fit(cov_type="cluster", use_t=True), and permutation_test on the groups' sums.
  const result = await compare([csv("arm,item,group,score", GROUPED)]);
  expect(result).toMatchObject({
    difference: {value: 0.65625, lo: near(0.16908236), hi: near(1.14341764), p: 0.046875, n: 16},
    detectable_difference: {value: near(0.67177061)},
    items_higher: {value: 11},
    items_lower: {value: 3},
  });
  expect(["changed", "higher", "lower", "all"].map((change) => result.pairs(change).length)).toEqual([14, 11, 3, 16]);
});

test("clustering by item gives SciPy's paired t interval", async () => {
  const {difference} = await compare([csv("arm,item,group,score", GROUPED)], {cluster: "item"});
  expect(difference).toMatchObject({lo: near(0.14404801), hi: near(1.16845199), p: 0.0242919921875});
});

test("true and false give McNemar's exact test: binomtest(70, 110)", async () => {
  const rows = Array.from({length: 300}, (_, item) => [
    `a,${item},${item >= 70}`,
    `b,${item},${item < 70 || item >= 110}`,
  ]);
  const {difference} = await compare([csv("model,item,score", rows.flat())]);
  expect(difference).toMatchObject({value: near(0.1), p: near(0.00544743), detail: {test: "McNemar's exact test"}});
});

test("thousands of changed clusters get SciPy's t test", () => {
  const differences = Float64Array.from({length: 6000}, (_, item) => (((item * 37) % 101) - 49) / 10);
  expect(pairedTest(differences, {codes: indices(6000), count: 6000}, {flips: 1000, seed: 1}).p).toEqual(
    near(0.00781159),
  );
});

test("row order changes nothing, and swapping the arms changes only the sign", async () => {
  const {difference: base} = await compare([csv("arm,item,group,score", GROUPED)]);
  const property = fc.asyncProperty(fc.shuffledSubarray(GROUPED, {minLength: GROUPED.length}), async (rows) => {
    const {difference} = await compare([csv("arm,item,group,score", rows)], {baseline: "b"});
    expect(difference).toMatchObject({value: -base.value, lo: near(-base.hi), hi: near(-base.lo), p: base.p});
  });
  await fc.assert(property, {seed: 1, numRuns: 3});
});

test("repeats are averaged, tasks keep ids apart, and every other row is counted", async () => {
  const rows = [
    "a,x,1,1,0",
    "a,x,1,2,1",
    "b,x,1,1,1",
    "a,y,1,1,1",
    "b,y,1,1,0",
    "a,y,2,1,1",
    "b,y,2,1,NA",
    "c,x,1,1,1",
  ];
  const result = await compare([csv("arm,task,item,sample,score", rows)]);
  expect(result.difference).toMatchObject({value: -0.25, n: 2, lo: -1, hi: 1});
  expect(result.detectable_difference.reason).toBe("with only 2 items no difference could be significant");
  expect(result.excluded).toEqual([
    ["in another arm", 1],
    ["with no score", 1],
    ["with no score for the item in the other arm", 1],
  ]);
});

test("two runs of one model are told apart by file, and ids that name other questions are pointed out", async () => {
  const header = "model,item,input,target,score";
  const runs = [
    csv(header, ["m,1,Q,A,0", "m,2,R,B,1"], "x/before.csv"),
    csv(header, ["m,1,R,B,1", "m,2,Q,A,1"], "x/later.csv"),
  ];
  const {difference} = await compare(runs);
  expect(difference).toMatchObject({
    by: {baseline: "before", treatment: "later"},
    note: expect.stringContaining("for 2 items"),
  });
});

test("a column named group can be mapped as the arm", async () => {
  const files = [csv("group,item,score", ["control,1,0", "treated,1,1"])];
  await expect(compare(files, {}, {columns: {arm: "group"}})).rejects.toThrow(/in different groups/);
  expect((await compare(files, {}, {columns: {arm: "group", group: null}})).difference.value).toBe(1);
});

test.each([
  [["a,1,0", "a,2,1"], {}, /only the arm "a"/],
  [["a,1,0", "a,1,1", "b,1,1"], {}, /a.csv, row 3 repeats the key of a.csv, row 2.*Map `sample`/],
  [["a,1,0", "b,1,1"], {baseline: "z"}, /No row has the arm "z". Use a, b/],
])("%j is refused", async (rows, settings, message) => {
  await expect(compare([csv("arm,item,score", rows)], settings)).rejects.toThrow(message);
});

test("logs that are scored differently are not compared by default", async () => {
  const log = (model, scorer) =>
    file(
      `${model}.json`,
      JSON.stringify({
        version: 2,
        eval: {task: "t", model},
        samples: [{id: 1, input: "Q", scores: {[scorer]: {value: 1}}}],
      }),
    );
  await expect(compare([log("a", "match"), log("b", "judge")])).rejects.toThrow(
    /a.json is scored by "match" but b.json by "judge"/,
  );
});

describe.skipIf(!hasShared)("real logs (skipped without ../shared/data)", () => {
  test("two runs of lm-evaluation-harness", async () => {
    const names = ["13-31-53.431753", "13-42-42.857006"].flatMap((time) => [
      `results_2025-09-09T${time}.json`,
      `samples_gsm8k_2025-09-09T${time}.jsonl`,
    ]);
    const result = await compare(
      names.map((name) => shared(`eval-logs/lm-eval/${name}`)),
      {baseline: "gemma3:12b-u1"},
    );
    expect(result.difference).toMatchObject({
      by: {treatment: "gemma3:12b-it-q4_K_M"},
      value: near(1 / 3),
      p: near(1),
      n: 3,
    });
    expect(result.pairs("changed")).toMatchObject([{item: "18", baseline_score: 0, treatment_score: 1}]);
  });

  test("two prompts in one promptfoo file", async () => {
    const {difference} = await compare([shared("eval-logs/promptfoo/v2-simple-test-output.json")]);
    expect(difference).toMatchObject({by: {baseline: "これを日本語に翻訳してください: {{body}}"}, n: 5});
  });
});
