import fc from "fast-check";
import {describe, expect, test} from "vitest";
import {buildAndCheck} from "../../loaders/check.js";
import {readProject} from "../../loaders/project.js";
import {claimedText} from "../../src/publish/claims/claim.js";
import {judge, monteCarloAllowance} from "../../src/publish/claims/judge.js";
import {claimYaml} from "../../src/publish/claims/to-yaml.js";
import {resampleTotals} from "../../src/stats/bootstrap.js";
import {percentileInterval} from "../../src/stats/interval.js";
import {Random} from "../../src/stats/random.js";
import {loadStudy} from "../../src/studies/registry.js";
import {folderWith, recount} from "../support/cli.js";
import {importEntry, workspace} from "../support/in-process.js";
import {templateProject} from "../support/template.js";

const measure = (unit) => ({label: unit, unit, digits: 2, signed: true, counts: "items", resamples: "items"});
const study = {
  settings: {shape: {}},
  measures: Object.fromEntries(["number", "fraction", "percent", "points"].map((u) => [u, measure(u)])),
};
const one = (name, by, value, rest = {}) => ({measure: name, by, value, lo: null, hi: null, n: 160, ...rest});
const estimates = [
  one("number", {model: "a"}, 0.504, {lo: 0.308, hi: 0.7, p: 0.0004, q: 0.03}),
  one("number", {model: "007"}, 0.03125, {lo: -0.001, hi: 0.06}),
  one("number", {model: "c"}, null, {reason: "it has no rows"}),
  one("number", {model: "wilson"}, 0.5, {lo: 0.308, hi: 0.7, detail: {interval: "Wilson"}}),
  one("fraction", {model: "a"}, 0.6234, {lo: 0.55, hi: 0.7}),
  one("percent", {model: "a"}, -11.65, {n: 1256}),
  one("points", {model: "a"}, 0.031),
];

async function claimsIn(yaml) {
  const folder = folderWith({"recount.yaml": `version: 1\ntitle: T\nstudies: [{study: ratings}]\nclaims:\n${yaml}`});
  return (await readProject(folder.path).finally(folder.remove)).claims;
}

async function judged(fields, resamples = 5000) {
  const [claim] = await claimsIn(`  - {where: Table 1, measure: number, by: {model: a}, each: [{${fields}}]}`);
  return judge(claim, study, {estimates, settings: {resamples}});
}

describe("a claim is judged at its printed precision", () => {
  test.each([
    ["value: 0.5", "match"],
    ["value: 0.50", "match"],
    ["value: 0.500", "mismatch"],
    ["value: .504", "match"],
    ["value: 5.0e-1", "match"],
    ["value: -0.50", "mismatch"],
    ["value: 50.4%", "match"],
    ["value: above 0.5", "match"],
    ["value: < 0.5", "mismatch"],
    ["by: {model: 007}, value: 0.0312", "match"],
    ["by: {model: 007}, value: 0.0313", "match"],
    ["by: {model: 007}, value: 0.0314", "mismatch"],
    ["measure: fraction, value: 62.3%, interval: [55, 70]", "match"],
    ["measure: fraction, value: 0.62, interval: [0.55, 0.70]", "match"],
    ["measure: fraction, value: 62.3", "mismatch"],
    ["measure: fraction, interval: above 50%", "match"],
    ['measure: percent, value: −11.65 %, n: "1,256"', "match"],
    ["measure: percent, value: -11.6", "match"],
    ["measure: points, value: +3.1 pp", "match"],
    ["p: < 0.001, q: 0.03", "match"],
    ["q: < 0.01", "mismatch"],
    ["above: {model: 007}", "match"],
    ["below: {model: 007}", "mismatch"],
    ["interval: above 0", "match"],
    ["interval: spans 0", "mismatch"],
    ["interval: excludes zero", "match"],
    ["by: {model: 007}, interval: spans 0", "match"],
    ["by: {model: 007}, interval: above 0", "mismatch"],
    // σ is 0.1, so two bootstraps of 5,000 may differ by 3 × 2.67 × 0.1 × √(2 / 5000) = 0.016.
    ["interval: [0.293, 0.715]", "match"],
    ["interval: [0.290, 0.700]", "mismatch"],
    ["by: {model: wilson}, interval: [0.308, 0.700]", "match"],
    ["by: {model: wilson}, interval: [0.307, 0.700]", "mismatch"],
    ["value: 0.50, n: 153-160", "match"],
    ["value: 0.50, n: 4", "not recomputable"],
    ["by: {model: c}, value: 0", "not recomputable"],
    ["by: {model: z}, value: 0", "not recomputable"],
    ["above: {model: c}", "not recomputable"],
    ["measure: percent, interval: spans 0", "not recomputable"],
    ["measure: percent, p: < 0.05", "not recomputable"],
    ["measure: constructor, value: 1", "not recomputable"],
  ])("%s is a %s", async (fields, verdict) => {
    expect((await judged(fields)).verdict).toBe(verdict);
  });

  test("a few resamples do not excuse any interval", async () => {
    expect((await judged("interval: [0.25, 0.70]", 10)).verdict).toBe("mismatch");
  });

  test("keys that fit several estimates say which key to add", async () => {
    const [claim] = await claimsIn("  - {where: T, measure: number, value: 0.50}");
    expect(judge(claim, study, {estimates, settings: {}}).reason).toMatch(/^4 estimates .* Add: model \(a, 007/);
  });
});

test("the Monte Carlo allowance is three times the spread that real bootstraps show", () => {
  const random = new Random("allowance");
  const values = Float64Array.from({length: 100}, () => random.uniform());
  const clusters = {count: 100, codes: Int32Array.from(values.keys())};
  const intervals = Array.from({length: 400}, (_, seed) =>
    percentileInterval(resampleTotals({clusters}, [values], {resamples: 1000, seed})[0]),
  );
  const gaps = intervals.slice(1).map(({lo}, index) => lo - intervals[index].lo);
  const spread = Math.sqrt(gaps.reduce((sum, gap) => sum + gap * gap, 0) / gaps.length);
  const ratio = monteCarloAllowance(intervals[0].lo, intervals[0].hi, 1000) / spread;
  expect(ratio).toBeGreaterThan(2.5);
  expect(ratio).toBeLessThan(3.5);
});

test("a copied claim reads back and matches, whatever its keys and numbers", async () => {
  const name = fc.oneof(
    fc.string({unit: "grapheme", minLength: 1}),
    fc.constantFrom("007", "null", "a: b", "1.10", "~"),
  );
  const number = fc.double({min: -5000, max: 5000, noNaN: true});
  const unit = fc.constantFrom(...Object.keys(study.measures));
  const property = fc.asyncProperty(name, number, unit, async (model, value, unit) => {
    const estimate = one(unit, {model}, value, {lo: value - 1, hi: value + 1});
    const view = {preset: "as-published", settings: {scale: [1, 7]}, filters: {model: {without: [model]}}};
    const [claim] = await claimsIn(claimYaml("ratings", view, estimate, study.measures[unit]));
    expect(claim).toMatchObject({view, by: {model}});
    expect(judge(claim, study, {estimates: [estimate], settings: {resamples: 5000}}).verdict).toBe("match");
  });
  await fc.assert(property, {seed: 9, numRuns: 60});
});

test("a group shares its fields, and every claim gets an id of its own", async () => {
  const claims = await claimsIn(`  - where: Table 2
    measure: gain
    by: {rule: fixed}
    n: 160
    each:
      - {by: {model: GPT-4o}, value: -0.10, interval: [-1.0, 2.0]}
      - {by: {model: GPT-4o}, interval: spans 0, n: 4}
`);
  expect(claims.map((claim) => [claim.id, claimedText(claim)])).toEqual([
    ["gain-fixed-gpt-4o", "−0.10 [−1.0, 2.0], n = 160"],
    ["gain-fixed-gpt-4o-2", "interval spans 0, n = 4"],
  ]);
});

test.each([
  ["{where: T, measure: gain}", /line 5: claims.0: give at least one of/],
  ["{measure: gain, value: 1}", /say `where`/],
  ['{where: T, measure: gain, value: "0,5"}', /line 5: claims.0.value: write a number/],
  ["{where: T, measure: gain, interval: [1, 2, 3]}", /write both ends/],
  ["{where: T, measure: gain, interval: near 0}", /write both ends/],
  ["{where: T, measure: gain, value: 1, study: other}", /name one of the studies: ratings/],
  ["{where: T, measure: gain, valeu: 1}", /valeu: there is no such key/],
  ["{where: T, measure: gain, value: 1, each: [{id: a-b}, {id: aB}]}", /each.1.id: "aB" is taken/],
])("%s is refused", async (claim, message) => {
  await expect(claimsIn(`  - ${claim}`)).rejects.toThrow(message);
});

test("one changed data row makes check fail and name the claim", async () => {
  const {path, edit} = templateProject();
  const passed = await recount(["check", path]);
  expect(passed).toMatchObject({status: 0, stderr: ""});
  expect(passed.stdout).toContain("2 claims: 2 match.");
  edit("data/human_ratings.csv", (text) => text.replace(/^(p\d+,i\d+,1),1$/m, "$1,7"));
  edit("recount.yaml", (text) => `${text}  - {where: S, measure: gain, value: 1, filters: {model: {only: nobody}}}\n`);
  const failed = await recount(["check", path]);
  expect(failed.status).toBe(1);
  expect(failed.stdout).toMatch(/^mismatch +Table 1, main-gain: 13\.5%.*\n +the data give 1\d\.\d%/);
  expect(failed.stdout).toMatch(/not recomputable +S, gain: 1\n +No row has the model "nobody"/);
});

test("check does not pass a project that has no claims", async () => {
  const {path, edit} = templateProject();
  edit("recount.yaml", (text) => text.replace(/(?<=^claims:\n).*/ms, ""));
  expect(await recount(["check", path])).toMatchObject({status: 1, stderr: expect.stringContaining("no `claims:`")});
});

test("a claim in points on a plain score is reported in points", async () => {
  const [claim] = await claimsIn("  - {where: A, measure: number, by: {model: a}, value: 50.4 pp}");
  expect(judge(claim, study, {estimates, settings: {}})).toMatchObject({verdict: "match", found: "50.4\u00a0pp"});
});

test("a claim that is copied from a fragility check is recomputed by that check", async () => {
  const {path, edit} = templateProject();
  const imported = await importEntry(path);
  const {estimates} = await (await workspace.engineFor(imported)).analyse(
    "ratings",
    {},
    {part: {check: "equivalence"}},
  );
  const bound = estimates.find(({measure}) => measure === "gain_bound");
  const yaml = claimYaml("ratings", {}, bound, (await loadStudy(imported.entry)).measures.gain_bound);
  edit("recount.yaml", (text) => text.replace("claims:\n", () => `claims:\n${yaml}`));
  const {judgements} = await buildAndCheck(await readProject(path));
  expect(judgements[0]).toMatchObject({verdict: "match", estimate: bound});
});
