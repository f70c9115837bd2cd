import {csvFormat, csvParse} from "d3-dsv";
import {expect, test} from "vitest";
import {checkNamed} from "../../../src/engine/fragility.js";
import {resampleTotals, rowDraws} from "../../../src/stats/bootstrap.js";
import {compact} from "../../../src/stats/factor.js";
import {auditOf} from "../../../src/studies/ratings/analysis/audit.js";
import {powerCurves, simulatePlanting} from "../../../src/studies/ratings/checks/power.js";
import {gainsInResamples, gainsUnderSeed} from "../../../src/studies/ratings/checks/refitting.js";
import {study} from "../../../src/studies/ratings/study.js";
import {select} from "../../../src/study/estimate.js";
import {resolveSettings} from "../../../src/study/settings.js";
import {analyseFiles, workspace} from "../../support/in-process.js";
import {GOLDEN_FILES, referenceAnswers} from "../../support/ratings.js";

const [allScores, people] = Object.values(GOLDEN_FILES).map((text) => csvParse(text));
const scores = allScores.filter(({model, format}) => ["model-a", "model-h"].includes(model) && format === "base-first");
const settings = {scale: [1, 7], resamples: 0, weighting: "records"};
const analyse = (scores, people, more = {}, view = {}) =>
  analyseFiles(
    {"model_scores.csv": csvFormat(scores), "human_ratings.csv": csvFormat(people)},
    {study: "ratings", settings: {...settings, ...more}},
    view,
  );
const mainGains = ({analysis}) =>
  select(analysis.estimates, {measure: "gain", variant: "main"}).map(({value}) => value);
const closeTo = (values) => values.map((value) => expect.closeTo(value, 8));

const {database} = await workspace.engineFor(await analyse(scores, people));
const inputs = Object.fromEntries(
  ["model_scores", "human_ratings"].map((table) => [table, database.query(`FROM ratings.${table}`)]),
);
const audit = auditOf(inputs, resolveSettings(study, "recommended", settings));

test("a gain under another seed is the audit's gain with that seed", async () => {
  expect(gainsUnderSeed(audit, 9).map(({value}) => value)).toEqual(
    closeTo(mainGains(await analyse(scores, people, {seed: 9}))),
  );
});

test("a refit is the audit of the drawn records, repeated under their own people and groups", async () => {
  const draws = rowDraws(audit.recordsWhere(() => true).clustering, 1, 3);
  const sorted = people.toSorted((a, b) => (a.participant + a.item < b.participant + b.item ? -1 : 1));
  const copies = (row, count) => Array.from({length: count}, (_, copy) => ({...row, item: `${row.item}-${copy}`}));
  const repeated = await analyse(
    scores.flatMap((row) => copies(row, Math.max(...draws))),
    sorted.flatMap((row, at) => copies(row, draws[at])),
  );
  expect(gainsInResamples(audit, [3]).map(({value}) => value)).toEqual(closeTo(mainGains(repeated)));
});

test("a refit draws the same resample as the usual interval", () => {
  const clustering = {
    clusters: compact(Int32Array.of(0, 0, 1, 2, 2)),
    crossedWith: compact(Int32Array.of(0, 1, 1, 2, 0)),
  };
  const values = Float64Array.of(1, 10, 100, 1000, 10_000);
  const [totals] = resampleTotals(clustering, [values], {resamples: 5, seed: 4});
  const ours = [1, 2, 3, 4, 5].map((replicate) =>
    rowDraws(clustering, 4, replicate).reduce((sum, count, row) => sum + count * values[row], 0),
  );
  expect(ours).toEqual([...totals.slice(1)]);
});

test("the bounds are centred on the reference's gains, and lie where a normal approximation puts them", async () => {
  const built = await analyse(scores, people, {weighting: "participants"});
  const view = {settings: {resamples: 5000, intervals: "percentile"}};
  const {estimates} = await (await workspace.engineFor(built)).analyse("ratings", view, {part: {check: "equivalence"}});
  const {est, lo, hi} = referenceAnswers("golden").models["model-h"].increment.main.fixed.gain;
  const [together, bound] = ["simultaneous_gain", "gain_bound"].map(
    (measure) => select(estimates, {measure, model: "model-h"})[0],
  );
  expect(together.value).toBeCloseTo(est, 8);
  expect(together.hi - together.lo).toBeGreaterThan(hi - lo);
  expect(Math.abs(bound.value - (est + (1.645 / 1.96) * (hi - est)))).toBeLessThan(0.1 * (hi - lo));
});

test("no signal is detected where none is planted, a strong one always is, and more raters help", () => {
  const results = [1, 4].flatMap((multiple) =>
    Array.from({length: 12}, (_, simulation) => simulatePlanting(audit, multiple, simulation)).flat(),
  );
  const curves = powerCurves(results);
  const at = (planted) => select(curves, {measure: "power", planted: `aiming at ${planted}%`});
  expect(at(0).map(({value}) => value)).toEqual([0, 0]);
  expect(Math.abs(at(0)[0].detail.realised_gain)).toBeLessThan(0.5);
  expect(at(30).map(({value}) => value)).toEqual([1, 1]);
  const [few, many] = select(curves, {measure: "detectable_gain"});
  expect([few.by.raters, many.by.raters]).toEqual(["317 raters", "1,268 raters"]);
  expect(many.value).toBeLessThan(few.value);
});

test("the specification curve leaves out each wave, as the reference's largest-wave variant does", async () => {
  const view = {filters: {group: {only: [...new Set(scores.map(({group}) => group))]}}};
  const built = await analyse(scores, people, {weighting: "participants"}, view);
  const [subject] = select(built.analysis.estimates, {
    measure: "gain",
    model: "model-h",
    variant: "main",
    rule: "fixed",
  });
  const part = checkNamed(study, "specifications").part(built.analysis, subject);
  const {estimates} = await (await workspace.engineFor(built)).analyse("ratings", view, {part});
  const {main, largest_wave} = referenceAnswers("golden").models["model-h"].increment;
  const value = (specification) => select(estimates, {specification})[0].value;
  expect([value("As shown"), value("Without wave 1")]).toEqual(
    closeTo([main.fixed.gain.est, largest_wave.fixed.gain.est]),
  );
  expect(select(estimates, {change: "One group left out"})).toHaveLength(12);
  expect(estimates.map(({value}) => value)).toEqual(estimates.map(({value}) => value).sort((a, b) => a - b));
});
