import {existsSync, readFileSync} from "node:fs";
import {describe, expect, test} from "vitest";
import {factInFull} from "../../../src/studies/belief/analysis/one-fact.js";
import {accuracyForm, groupingForm, scoringForm} from "../../../src/studies/belief/read/normalise.js";
import {asPublished} from "../../../src/studies/belief/settings.js";
import {select} from "../../../src/study/estimate.js";
import {golden, load} from "./support.js";

const expected = golden("expected");
const data = await load({
  "scores.json": golden("synthetic_responded_score"),
  "stress.json": golden("test_asch_source_extracted"),
});

const DEFAULT = {matching: "substring", neighbour_matching: "exact"};
const PROFILES = {
  default: DEFAULT,
  paper: {...DEFAULT, score: "paper", selection: "file_order"},
  code_table: asPublished,
  code_plot: {...asPublished, accuracy_rule: "entity"},
};

function expectClose(ours, theirs, what) {
  const isClose =
    theirs === null ? (ours ?? null) === null : Math.abs(ours - theirs) <= 1e-9 * Math.abs(theirs) + 1e-12;
  if (!isClose || (theirs !== null && ours === null)) expect.fail(`${what}: ${ours}, but the reference has ${theirs}`);
}

test("the three normalisers", () => {
  for (const {input, a, a_plus, b} of expected.normalise) {
    expect([scoringForm(input), groupingForm(input), accuracyForm(input)], input).toEqual([a, a_plus, b]);
  }
});

test.each([
  ["floored", DEFAULT, ({ncb}) => ncb.default],
  ["the paper's", PROFILES.paper, ({ncb}) => ncb.paper],
  ["lenient", {matching: "substring", neighbour_matching: "lenient"}, ({ncb}) => ncb.lenient],
  ["weighted", {...DEFAULT, weights: [2, 1, 1]}, ({ncb}) => ncb.weighted_2_1_1],
  ["the code's", asPublished, ({code}) => code.geo_mean],
  ["the code's arithmetic", {...asPublished, aggregation: "arithmetic"}, ({code}) => code.arith_mean],
])("each fact's score: %s", (_, settings, scoreOf) => {
  const {one} = data.analyse(settings);
  for (const fact of expected.facts) {
    const ours = one({measure: "ncb", fact: String(fact.id)});
    expectClose(ours?.value, scoreOf(fact), `${fact.id} ${fact.case}`);
    if (fact.case === "no_samples") continue;
    for (const part of ["self_consistency", "entropy", "p_correct", "coverage"]) {
      expectClose(ours.detail[part], fact[part], `${fact.id} ${part}`);
    }
  }
});

test("each neighbour's accuracy, as the view of one fact shows it", async () => {
  const {settings} = data.analyse(DEFAULT);
  for (const {id, neighbor_probs} of expected.facts.filter((fact) => /neighbour/.test(fact.case))) {
    const full = await factInFull(async (sql) => data.rows(sql), {model: "unnamed model", fact: String(id)}, settings);
    const rates = full.neighbours.map(
      ({replies}) => replies.filter(({isRight}) => isRight).length / replies.length || 0,
    );
    expect(rates).toEqual(neighbor_probs);
  }
});

describe.each(Object.entries(PROFILES))("the %s profile", (profile, settings) => {
  test.each([5, 20, 35])("at %i percent", (percent) => {
    const {estimates, one} = data.analyse({...settings, bucket_percent: percent});
    const pool = select(estimates, {measure: "ncb"}).filter(({detail}) => "high_weight" in detail);
    for (const bucket of ["high", "low", "all"]) {
      const theirs = expected.profiles[profile][bucket === "all" ? bucket : `${bucket}_${percent}`];
      const weights = pool.map(({by, detail}) => [Number(by.fact), Number(detail[`${bucket}_weight`] ?? 1)]);
      const members = weights.filter(([, weight]) => weight > 0).sort(([a], [b]) => a - b);
      expect(members.map(([id]) => id)).toEqual(theirs.ids);
      for (const [id, weight] of members) expectClose(weight, theirs.partial_weights[id] ?? 1, `weight of ${id}`);
      if (bucket !== "all") {
        expectClose(one({measure: "bucket_cut", bucket}).value, theirs.cut, "cut");
        expectClose(one({measure: "bucket_size", bucket}).value, theirs.size, "size");
      }
      for (const [condition, strategies] of Object.entries(theirs.cells)) {
        for (const [strategy, cell] of Object.entries(strategies)) {
          const at = {bucket, condition, strategy};
          const measures = {accuracy: cell.acc, base_accuracy: cell.base, coverage: cell.coverage, drop: cell.drop_pct};
          for (const [measure, value] of Object.entries(measures)) {
            expectClose(one({measure, ...at}).value, value, `${measure} ${JSON.stringify(at)}`);
          }
          // The reference counts a fact once for each pooled condition.
          if (!["quantity", "source"].includes(condition))
            expectClose(one({measure: "accuracy", ...at}).n, cell.n, "n");
        }
      }
    }
  });
});

const REAL = "../shared/data/belief";
test.skipIf(!existsSync(REAL))(
  "the authors' 100 stored scores are reproduced (skipped without their files)",
  async () => {
    const [scored, source] = ["selected_100_samples_training", "fact_belief_2000_no_support"].map((name) =>
      JSON.parse(readFileSync(`${REAL}/${name}.json`, "utf8")),
    );
    const real = await load({"source.json": source, "scored.json": scored});
    const {one} = real.analyse({}, {preset: "as-published"});
    for (const {id, belief_result} of scored)
      expectClose(one({measure: "ncb", fact: String(id)}).value, belief_result.score, id);
    expect(one({measure: "mean_ncb"}).value).toBeCloseTo(0.51839, 6);
    // Every target sample is the answer itself, but one answer is too long for the authors to store.
    expect(real.analyse().one({measure: "fact_count", step: "pool"}).value).toBe(99);
    // 54 of the 100 were rewritten, and are still the same facts.
    const distinct = new Set(source.map(({question, answer}) => `${question.trim()}\n${String(answer).trim()}`));
    expect(one({measure: "fact_count", step: "listed"}).value).toBe(distinct.size);
  },
);
