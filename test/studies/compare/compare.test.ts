import {readFileSync} from "node:fs";
import {range} from "d3";
import fc from "fast-check";
import {describe, expect, test} from "vitest";
import {judge} from "../../../src/publish/claims/judge.js";
import {loadStudy} from "../../../src/studies/registry.js";
import {select} from "../../../src/study/estimate.js";
import {findingOf} from "../../../src/study/figure.js";
import {sentenceText} from "../../../src/study/sentence.js";
import {withFilters} from "../../../src/study/view.js";
import {analyseFiles, workspace} from "../../support/in-process.js";
import {file, hasShared, shared} from "../../tables/files.js";

const csv = (header, rows, name = "a.csv") => file(name, [header, ...rows].join("\n"));
const small = (name) => file(name, readFileSync(new URL(`../../fixtures/tables/${name}`, import.meta.url)));

/** The chosen pair's estimates by measure, with the means of both arms. */
async function compare(files, settings = {}, mapping = undefined) {
  const contents = Object.fromEntries(files.map(({name, bytes}) => [name, bytes]));
  const mapped = mapping && {sources: {samples: Object.keys(contents)}, tables: {samples: mapping}};
  const results = await analyseFiles(contents, {study: "compare", settings, ...mapped});
  const {estimates, excluded, settings: chosen} = results.analysis;
  const study = await loadStudy(results.entry);
  const engine = await workspace.engineFor(results);
  return {
    ...Object.fromEntries(select(estimates, {baseline: true, task: false}).map((one) => [one.measure, one])),
    estimates,
    means: select(estimates, {measure: "mean_score", task: false}).map(({value}) => value),
    excluded: excluded.map(({reason, count}) => [reason, count]),
    finding: (id = study.headline) => sentenceText(findingOf(study.figures[id], estimates, chosen), study.measures),
    verdict: (claim) => judge({by: {}, ...claim}, study, results.analysis).verdict,
    evidence: (one) =>
      study.evidence(one, chosen).map(({sql}) => engine.rows(withFilters(study, "compare", {}, sql), 1000).rows),
  };
}

const A = [3.5, 0, 0.5, 1, 0.5, 3.5, 3.5, 2.5, 0, 0, 1, 1.5, 2.5, 2, 1, 0.5];
const B = [4.5, 1.5, -0.5, 0, 1, 3.5, 5.5, 3, 0, 0.5, 2, 2.5, 2, 3.5, 2.5, 2.5];
const GROUPED = [..."aaabbcddddeffggh"].flatMap((group, item) => [
  `a,${item},${group},${A[item]}`,
  `b,${item},${group},${B[item]}`,
]);
const near = (value) => expect.closeTo(value, 7);

test("unequal groups give the jackknife's interval and SciPy's exact permutation test", async () => {
  // The groups left out in turn, with NumPy, and permutation_test on the groups' sums.
  const result = await compare([csv("arm,item,group,score", GROUPED)]);
  expect(result).toMatchObject({
    difference: {value: 0.65625, lo: near(0.14419654), hi: near(1.16830346), p: 0.046875, n: 16},
    items_higher: {value: 11},
    items_lower: {value: 3},
  });
  const counts = [result.items_higher, result.items_lower, result.difference].map(
    (one) => result.evidence(one)[0].length,
  );
  expect(counts).toEqual([11, 3, 16]);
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

test("50 right of 50 has an interval, and 49 has Wilson's", async () => {
  const {estimates} = await compare([
    csv(
      "arm,item,score",
      range(50).flatMap((item) => [`a,${item},1`, `b,${item},${Number(item > 0)}`]),
    ),
  ]);
  const [all, most] = select(estimates, {measure: "mean_score"});
  // 50 / (50 + t²), with scipy.stats.t.ppf(0.975, 49); statsmodels' Wilson interval for 49 of 50 starts at 0.895.
  expect([all.lo, most.lo]).toEqual([expect.closeTo(0.925268, 5), expect.closeTo(0.895, 1.8)]);
});

test("five arms are compared at once, overall and by task, and claims on the first two need no keys", async () => {
  const rows = range(5).flatMap((arm) =>
    range(60).map(
      (item) => `m${arm},${item < 30 ? "x" : "y"},${item % 30},${Number(item % 30 < (arm === 4 ? 27 : 10 + arm))}`,
    ),
  );
  const result = await compare([csv("model,task,item,score", rows)]);
  const pairs = (task) => select(result.estimates, {measure: "difference", contrast: "arm", task});
  expect([pairs(false).length, pairs(true).length]).toEqual([10, 20]);
  expect(pairs(false).flatMap(({by, q}) => (q < 0.05 ? by.arm : []))).toEqual(["m4", "m4", "m4", "m4"]);
  expect(result.finding()).toContain("m4");
  expect(result.evidence(pairs(true)[0])[0]).toHaveLength(30);
  expect(result.verdict({measure: "difference", value: "0.033"})).toBe("match");
  expect(result.verdict({measure: "mean_score", by: {arm: "m1"}, value: "0.367"})).toBe("match");
});

test("tasks on different scales are not pooled, and the finding names the one that leads", async () => {
  const rows = range(10).flatMap((item) => [
    `a,quiz,${item},0`,
    `b,quiz,${item},${item % 2}`,
    `a,essay,${item},9`,
    `b,essay,${item},${item + 1}`,
  ]);
  const files = [csv("arm,task,item,score", rows)];
  const result = await compare(files);
  expect(result.difference).toMatchObject({value: 0.5, n: 10});
  expect(result.finding()).toContain("“score in quiz”");
  expect((await compare(files, {metric: "score in essay"})).difference.value).toBe(-3.5);
});

test.each(["c_i", "correct", "pass_fail", "win", "yes_no"])("scores in the words of %s.csv are read", async (name) => {
  expect((await compare([small(`${name}.csv`)])).means).toEqual([0.5, 0.75]);
});

test("percentages stay percentages, and tiny scores keep their digits", async () => {
  expect((await compare([small("percent.csv")])).finding("means")).toContain("62.5% for a and 73.8% for b");
  expect((await compare([small("tiny-scores.csv")])).finding()).toContain("difference is +0.000188,");
});

test("an error code stops the import until it is explained", async () => {
  const files = [small("error-code.csv")];
  await expect(compare(files)).rejects.toThrow(/the score -1 stands apart.*8 rows.*missing=-1/);
  expect((await compare(files, {missing: [-1]})).difference).toMatchObject({value: 2, n: 12});
  expect((await compare(files, {missing: "none"})).difference.value).toBeCloseTo(-1.8, 12);
});

test("shuffled ids stop the import, and the inputs then pair the items", async () => {
  const files = [small("shuffled-ids.csv")];
  await expect(compare(files)).rejects.toThrow(/shuffled data set.*Map `item` to the column "input"/);
  expect(await compare(files, {}, {columns: {item: "input"}})).toMatchObject({
    difference: {p: near(0.03125)},
    items_higher: {value: 6},
    items_lower: {value: 0},
  });
});

test("ids that start again in each benchmark are not taken for repeats", async () => {
  const columns = {item: "question_id", score: "correct"};
  const files = [small("ids-restart.csv")];
  for (const more of [{}, {sample: "benchmark"}])
    await expect(compare(files, {}, {columns: {...columns, ...more}})).rejects.toThrow(
      /Map `task` to the column "benchmark"/,
    );
  const result = await compare(files, {}, {columns: {...columns, task: "benchmark"}});
  expect(result.difference).toMatchObject({value: near(0.0075), n: 400});
  expect(result.finding("difference")).toMatch(/On “correct”.*opposite ones: \+23.3\u00a0pp in gsm8k/);
});

test("a log's arms need no mapping when its score and its group have one", async () => {
  const log = (model, right) => {
    const samples = range(8).map((id) => ({
      id,
      input: `Q${id}`,
      metadata: {subject: `s${id >> 1}`},
      scores: {match: {value: 1}, f1: {value: id < right ? 0.75 : 0.25}},
    }));
    return file(`${model}.json`, JSON.stringify({version: 2, eval: {task: "t", model}, samples}));
  };
  const result = await compare(
    [log("a", 2), log("b", 8)],
    {},
    {columns: {score: "scores.f1", group: "metadata.subject"}},
  );
  // Three of the four subjects change, all one way: p = 2 / 2^3.
  expect(result.difference).toMatchObject({value: 0.375, p: near(0.25), by: {baseline: "a", treatment: "b"}});
  expect(result.finding()).toContain("On “f1”");
});

test("a mistyped header in a mapping is named, with the nearest columns", async () => {
  await expect(compare([csv("model,item,acc_norm", ["a,1,0"])], {}, {columns: {score: "acc_nrom"}})).rejects.toThrow(
    /takes score from the column "acc_nrom".*nearest first, are: acc_norm/,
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
  const rows = ["a,x,1,1,0", "a,x,1,2,1", "b,x,1,1,1", "a,y,1,1,1", "b,y,1,1,0", "a,y,2,1,1", "b,y,2,1,NA"];
  const result = await compare([csv("arm,task,item,sample,score", rows)]);
  expect(result.difference).toMatchObject({value: -0.25, n: 2});
  expect(result.detectable_difference.reason).toMatch(/no difference could be significant/);
  expect(
    result
      .evidence(result.difference)[1]
      .map(({arm, score}) => arm + score)
      .join(),
  ).toBe("a0,a1,b1,a1,b0");
  expect(result.excluded).toEqual([
    ["with no score", 1],
    ["with no score for the item in the other arm", 1],
  ]);
});

test("two runs of one model are told apart by file, and ids that name other questions are pointed out", async () => {
  const header = "model,item,input,target,score";
  const runs = [
    csv(header, ["m,1,Q,A,0", "m,2,R,B,1"], "x/before.csv"),
    csv(header, ["m,1,S,B,1", "m,2,T,A,1"], "x/later.csv"),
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
  [["a,1,0", "a,1,1", "b,1,1"], {}, /a.csv, row 3 repeats the key of a.csv, row 2.*map `task`.*map `sample`/],
  [["a,1,", "b,1,NA"], {}, /no row of "a", "b" has a score/],
  [["a,01,0", "b,1,1"], {}, /"a" has item "01", and "b" has item "1"/],
  [["a,1,0.2", "a,2,0.9", "b,1,30", "b,2,95"], {}, /shares and the other percentages/],
  ...["BASE", "ba se", "base.", "ｂａｓｅ"].map((typo) => [
    ["base,1,0", "base,2,0", `${typo},3,1`, "new,1,1"],
    {},
    /row 4: the arm ".*" \(1 row\) differs from "base"/,
  ]),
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
    expect(result.evidence(result.items_higher)[0]).toMatchObject([
      {item: "18", baseline_score: 0, treatment_score: 1},
    ]);
  });

  test("two prompts in one promptfoo file", async () => {
    const {difference} = await compare([shared("eval-logs/promptfoo/v2-simple-test-output.json")]);
    expect(difference).toMatchObject({by: {baseline: "これを日本語に翻訳してください: {{body}}"}, n: 5});
  });
});
