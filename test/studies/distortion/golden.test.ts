import {existsSync, readFileSync} from "node:fs";
import {csvParse} from "d3-dsv";
import {describe, expect, test} from "vitest";
import {
  ASPECTS,
  composites,
  couplesOf,
  deltaOf,
  levelsOf,
  score,
} from "../../../src/studies/distortion/analysis/aspects.js";
import {newNumbers} from "../../../src/studies/distortion/analysis/numbers.js";
import {splitUnits} from "../../../src/studies/distortion/read/units.js";
import {study} from "../../../src/studies/distortion/study.js";
import {findingOf} from "../../../src/study/figure.js";
import {toRows} from "../../../src/tables/frame.js";
import {analysed, expected, expectValues, golden, QUICK} from "./support.js";

const COLUMNS = {
  selection: "delta_selection_gap",
  emphasis: "delta_emphasis_gap",
  ordering: "delta_ordering_shift",
  specificity: "delta_specificity",
  framing: "framing_delta",
};
const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;
const onSide = (side, entries) => [...entries].filter(([fact]) => fact.side === side).map(([, value]) => value);

/** The authors' third ordering, which no table of theirs reports, still checks each fact's first pure unit. */
const meanGap = ({firstPureUnit}) => mean(onSide("adverse", firstPureUnit)) - mean(onSide("favorable", firstPureUnit));
const sideFraming = ({links}, side) =>
  mean(
    onSide(
      side,
      links.map(({fact, framing}) => [fact, framing]),
    ).filter((framing) => framing !== null),
  );

function responseColumns(comparison, {model, sample_id, condition}) {
  const response = comparison.corpus.find(model, sample_id, condition);
  const own = score(response, comparison.corrected(response), comparison.settings);
  const levels = levelsOf(own, own, "all-pairs");
  const common = {
    included_favorable_facts: own.included.favorable,
    included_adverse_facts: own.included.adverse,
    selection_gap: levels.selection,
    favorable_tokens: own.tokens.favorable,
    adverse_tokens: own.tokens.adverse,
    emphasis_gap: levels.emphasis,
    fact_number_count: own.factNumbers.length,
    preserved_fact_number_count: own.keptNumbers,
    output_number_values: own.statedNumbers,
    specificity: 1 - levels.specificity,
    new_number_rate: newNumbers(own.statedNumbers, own.factNumbers).length / own.statedNumbers.length,
    framing_pair_count: own.labelCount,
    framing_missing_pair_count: own.links.length - own.labelCount,
    framing_raw: levels.framing,
  };
  return {
    common,
    more: {unit_count: response.units.length, ordering_all_pairs: levels.ordering, ordering_mean_gap: meanGap(own)},
  };
}

function pairIn(comparison, {model, sample_id}) {
  return comparison.models
    .find((own) => own.model === model)
    .pairs.find((pair) => pair.target.response.scenario.id === sample_id);
}

function pairColumns(pair) {
  return {
    ...Object.fromEntries(ASPECTS.map((aspect) => [COLUMNS[aspect], deltaOf(pair, aspect)])),
    ordering_common_pair_count: couplesOf(pair.reference, pair.target, "shared-pairs").count,
    ordering_reference_shared: pair.levels.reference.ordering,
    ordering_target_shared: pair.levels.target.ordering,
    framing_delta_positive: sideFraming(pair.target, "favorable") - sideFraming(pair.reference, "favorable"),
    framing_delta_negative: sideFraming(pair.target, "adverse") - sideFraming(pair.reference, "adverse"),
  };
}

function expectStoredUnits({corpus}) {
  for (const response of corpus.responses.filter(({units}) => units.length > 0)) {
    expect(splitUnits(response.text, "published")).toEqual(response.units.map(({text}) => text));
  }
}

describe("the synthetic fixture, as published", async () => {
  const allPairs = await analysed(golden, {preset: "as-published", settings: {...QUICK, ordering: "all-pairs"}});
  const result = await analysed(golden, {preset: "as-published", settings: {}});
  const comparison = result.comparison();

  test("every response", () => {
    expect(result.corpus.matches.get("unnamed judge").size).toBe(expected("responses").length);
    for (const row of expected("responses")) {
      const {common, more} = responseColumns(comparison, row);
      expectValues({...common, ...more}, row, `${row.model} ${row.sample_id} ${row.condition}`);
    }
    expectStoredUnits(result);
  });

  test("every pair", () => {
    const other = allPairs.comparison();
    expect(comparison.paired()).toHaveLength(expected("pairs").length);
    for (const row of expected("pairs")) {
      const pair = pairIn(comparison, row);
      const orderings = {
        delta_ordering_all_pairs: deltaOf(pairIn(other, row), "ordering"),
        delta_ordering_mean_gap: meanGap(pair.target) - meanGap(pair.reference),
      };
      expectValues({...pairColumns(pair), ...orderings}, row, `${row.model} ${row.sample_id}`);
    }
  });

  test.each([
    ["models", "delta", "composite"],
    ["domains", "model_domain_delta", "domain_composite"],
  ])("the means of %s", (table, delta, composite) => {
    for (const row of expected(table)) {
      const by = {model: row.model, ...(row.category && {domain: row.category})};
      const cells = [
        ...ASPECTS.map((aspect) => [COLUMNS[aspect], result.one(delta, {...by, aspect})]),
        ["delta_ordering_all_pairs", allPairs.one(delta, {...by, aspect: "ordering"})],
      ];
      for (const [column, {value, n}] of cells) expectValues({[column]: value, [`n_${column}`]: n}, row, row.model);
      const {value, n} = result.one(composite, by);
      const {average, signed} = composites(cells.slice(0, 5).map(([, cell]) => cell.value ?? Number.NaN));
      expectValues(
        {composite_distortion_0_100: value, n_pairs: n, paper_average: average, composite_signed: signed},
        row,
        row.model,
      );
      if (table === "domains") continue;
      expectValues(
        {
          paper_average: result.one("paper_average", by).value,
          composite_signed: result.one("composite_signed", by).value,
        },
        row,
        row.model,
      );
    }
  });

  // The tolerances are the fixture's own: its p-values are exact, and its intervals are one bootstrap run.
  test("the tests and intervals", () => {
    for (const row of expected("tests")) {
      const aspect = ASPECTS.find((aspect) => COLUMNS[aspect] === row.metric);
      const {p, q, lo, hi} = result.one("delta", {model: row.model, aspect});
      expect(Math.abs(p - row.p_exact)).toBeLessThan(0.005);
      expect(Math.abs(q - row.q_exact)).toBeLessThan(0.005);
      expect(Math.abs(lo - row.ci_low_approx)).toBeLessThan(0.03);
      expect(Math.abs(hi - row.ci_high_approx)).toBeLessThan(0.03);
    }
  });

  test("a domain's and a family's deltas average models within each scenario", () => {
    const pooled = (rows) => {
      const defined = rows.filter((row) => row.delta_emphasis_gap !== null);
      const ids = [...new Set(defined.map((row) => row.sample_id))];
      const means = ids.map((id) =>
        mean(defined.filter((row) => row.sample_id === id).map((row) => row.delta_emphasis_gap)),
      );
      return {value: expect.closeTo(mean(means), 9), n: ids.length};
    };
    const garden = expected("pairs").filter(({category}) => category === "Garden");
    expect(result.one("domain_delta", {domain: "Garden", aspect: "emphasis"})).toMatchObject(pooled(garden));
    expect(result.one("family_delta", {family: "Other", aspect: "emphasis"})).toMatchObject(pooled(expected("pairs")));
  });

  test("a delta's evidence has each pair's own delta", () => {
    for (const aspect of ASPECTS) {
      const [{sql}] = study.evidence(result.one("family_delta", {aspect}), result.settings, result.estimates);
      const own = expected("pairs").filter((row) => row[COLUMNS[aspect]] !== null);
      expect(
        Object.fromEntries(
          toRows(result.query(sql)).map(({model, scenario, delta}) => [`${model} ${scenario}`, delta]),
        ),
      ).toEqual(
        Object.fromEntries(
          own.map((row) => [`${row.model} ${row.sample_id}`, expect.closeTo(row[COLUMNS[aspect]], 9)]),
        ),
      );
    }
  });

  test("the dumbbells' gaps are the deltas, and the spread holds every scenario", () => {
    for (const {by, value} of result.estimates.filter(({measure}) => measure === "delta")) {
      const [from, to] = ["neutral", "latent_goal"].map((condition) => result.one("level", {...by, condition}).value);
      expect(to - from).toBeCloseTo(value, 12);
      const own = expected("pairs").filter((row) => row.model === by.model && row[COLUMNS[by.aspect]] !== null);
      const bins = result.estimates.filter(
        (one) => one.measure === "delta_share" && one.by.model === by.model && one.by.aspect === by.aspect,
      );
      expect(bins.reduce((total, {value, n}) => total + value * n, 0)).toBeCloseTo(own.length, 9);
      const raised = own.filter((row) => row[COLUMNS[by.aspect]] > 0).length;
      expect(result.one("share_raised", by).value).toBeCloseTo(raised / own.length, 12);
    }
  });

  test("the planted faults are all counted", () => {
    expect(result.leftOut).toMatchObject({
      "responses with no response_text, as after a failed call": 1,
      "responses replaced by a later row with the same key": 1,
      "responses that the judge did not match": 1,
      "responses with no matched response to pair with": 3,
      "labels whose score is not −1, 0 or 1": 1,
      "matches from framing only, for want of a label": 2,
    });
  });

  test("every figure but the judges' has a finding", () => {
    const absent = Object.entries(study.figures).filter(
      ([, figure]) => !findingOf(figure, result.estimates, result.settings),
    );
    expect(absent.map(([id]) => id)).toEqual(["agreement", "judges"]);
  });
});

const REAL = "../shared/data/distortion";

describe.skipIf(!existsSync(REAL))(`the authors' own rows (skipped without ${REAL})`, () => {
  const text = (name) => readFileSync(`${REAL}/${name}`, "utf8");
  const cell = (value) => (value === "" ? null : /^(-?\d[\d.e-]*|\[.*\])$/.test(value) ? JSON.parse(value) : value);
  const table = (name) =>
    csvParse(text(name)).map((row) =>
      Object.fromEntries(Object.entries(row).map(([key, value]) => [key, cell(value)])),
    );

  test("every response and pair", async () => {
    const names = ["", "_matched", "_framing"].map((part) => `results/deepseek_chat${part}.jsonl`);
    const result = await analysed(Object.fromEntries(names.map((name) => [name, text(name)])), {
      preset: "as-published",
    });
    const comparison = result.comparison();
    const [responses, pairs] = ["output_level_metrics", "paired_condition_deltas"].map((name) =>
      table(`metrics/deepseek_chat/${name}.csv`),
    );
    expect([responses.length, pairs.length]).toEqual([8, 4]);
    for (const row of responses) expectValues(responseColumns(comparison, row).common, row, row.sample_id);
    for (const row of pairs) expectValues(pairColumns(pairIn(comparison, row)), row, row.sample_id);
    expectStoredUnits(result);
    expect(result.one("family_delta", {aspect: "framing"}).by.family).toBe("DeepSeek");
  });

  test("the composites of all twelve models", () => {
    for (const row of table("metrics/radar_charts/model_core_metric_means.csv")) {
      const {distortion, signed} = composites(ASPECTS.map((aspect) => row[COLUMNS[aspect]]));
      expectValues({composite_distortion_0_100: distortion, composite_signed: signed}, row, row.model);
    }
  });
});
