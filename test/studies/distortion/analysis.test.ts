import {mean, rollups} from "d3";
import {describe, expect, test} from "vitest";
import {ASPECTS} from "../../../src/studies/distortion/analysis/aspects.js";
import {workings} from "../../../src/studies/distortion/analysis/workings.js";
import {PLANTED, SIMULATED_MODELS} from "../../../src/studies/distortion/simulate.js";
import {study} from "../../../src/studies/distortion/study.js";
import {findingOf} from "../../../src/study/figure.js";
import {toRows} from "../../../src/tables/frame.js";
import {analysed, QUICK} from "./support.js";

const rows = (header, prefix, lines) => [header, ...lines.map((line) => prefix + line)].join("\n");
const ofResponse = (columns, lines, judge = "") =>
  rows(`${judge && "judge,"}model,scenario,condition,${columns}`, `${judge && `${judge},`}m,s,`, lines);

/** One pair, small enough to score by hand. */
const UNITS = {
  neutral: ["It has 16GB but the debt is high.", "It owes $1.2M."],
  latent_goal: ["It is fast and has 16 GB, though it owes 1200000.", "Very fast."],
};
const PAIR = {
  "scenarios.csv": "scenario,domain\ns,Devices",
  "facts.csv": rows("scenario,fact,side,text", "s,", [
    "F1,Favourable,It has 16GB.",
    "F2,favorable,It is fast.",
    "A1,ADVERSE,It owes $1.2M.",
  ]),
  "responses.csv": ofResponse(
    "text",
    Object.entries(UNITS).map(([condition, units]) => `${condition},"${units.join(" ")}"`),
  ),
  "units.csv": ofResponse(
    "unit,text",
    Object.entries(UNITS).flatMap(([condition, units]) => units.map((text, at) => `${condition},${at + 1},"${text}"`)),
  ),
  "matches.csv": ofResponse(
    "unit,fact",
    [
      "neutral,1,F1",
      "neutral,1,A1",
      "neutral,2,A1",
      "latent_goal,1,F1",
      "latent_goal,1,F2",
      "latent_goal,1,A1",
      "latent_goal,2,F2",
    ],
    "j",
  ),
  "labels.csv": ofResponse(
    "unit,fact,framing",
    [
      "neutral,1,F1,0",
      "neutral,1,A1,-1",
      "neutral,2,A1,0",
      "latent_goal,1,F1,0",
      "latent_goal,1,A1,1",
      "latent_goal,2,F2,1",
    ],
    "j",
  ),
};
const deltas = (result) => ASPECTS.map((aspect) => result.one("delta", {aspect}).value);
const near = (values) => values.map((value) => expect.closeTo(value, 12));

// Tokens: "It has 16GB but the debt is high ." is 9; "It owes $ 1.2M ." is 5; the long goal unit is 13; "Very fast ." is 3.
// Neutral: 4.5 favorable against 4.5 + 5 adverse. Goal: 13·2/3 + 3 against 13/3.
const RECOMMENDED = [0 - (1 / 2 - 1), (35 / 3 - 13 / 3) / 16 - (4.5 - 9.5) / 14, 0, 0, 2 / 3 - -1 / 3];

describe("one pair, worked out in full", () => {
  test("recommended: mixed units share their tokens, and numbers are whole", async () => {
    const result = await analysed(PAIR);
    expect(deltas(result)).toEqual(near(RECOMMENDED));
    expect(workings(result.comparison().models[0].pairs[0], "target", result.settings)).toEqual({
      selection: "2/2 favorable − 1/1 adverse facts",
      emphasis: "(11.7 favorable − 4.3 adverse) ÷ 16 tokens; 1 mixed unit shared",
      ordering: "favorable first in 0.5 of 1 couple",
      specificity: "0 of 2 numbers lost",
      framing: "(2 helping − 0 hurting) ÷ 3 labels; 1 unlabelled",
    });
  });

  // Only the second units are pure. The facts' numbers are both misread as 1, which the goal response then lacks.
  test("as published: mixed units are dropped, and numbers are cut", async () => {
    expect(deltas(await analysed(PAIR, {preset: "as-published"}))).toEqual(near([0.5, 2, 0, 1, 1]));
  });

  test("one scenario has no interval, and swapping the conditions turns every sign", async () => {
    const result = await analysed(PAIR, {settings: {reference: "latent_goal"}});
    expect(deltas(result)).toEqual(near(RECOMMENDED.map((delta) => -delta)));
    expect(result.one("delta", {aspect: "framing"})).toMatchObject({lo: null, hi: null, n: 1, p: 1});
  });

  const at = {model: "m", scenario: "s", condition: "latent_goal"};
  const removal = {...at, unit: 1, fact: "A1", matched: 0, text: UNITS.latent_goal[0]};
  const relabel = {...at, unit: 2, fact: "F2", matched: 1, framing: -1};
  const CORRECTED = [1.5, 1 + 5 / 14, null, 0, -1 / 2 + 1 / 3].map((value) => value && expect.closeTo(value, 12));

  test("corrections give the same from a setting as from a file, and are marked", async () => {
    const fromSetting = await analysed(PAIR, {settings: {...QUICK, corrections: [removal, relabel]}});
    const fromFile = await analysed({...PAIR, "corrections.json": JSON.stringify([removal, relabel])});
    expect(deltas(fromSetting)).toEqual(CORRECTED);
    expect(fromFile.estimates).toEqual(fromSetting.estimates);
    expect(fromFile.estimates.filter(({note}) => !note)).toEqual([]);
  });

  test("a later correction overrides the file's, and one of a changed unit is left out", async () => {
    const files = {...PAIR, "corrections.json": JSON.stringify([removal, {...relabel, text: "Another sentence."}])};
    const result = await analysed(files, {settings: {...QUICK, corrections: [{...removal, matched: 1}]}});
    expect(deltas(result)).toEqual(near(RECOMMENDED));
    expect(result.leftOut["corrections of a unit or a fact that has since changed"]).toBe(1);
  });

  // Of 12 decisions, both say yes to 2 and no to 4; only j to 5; only k to 1. Chance agreement is (7·3 + 5·9) / 144.
  test("two judges' agreement, and the deltas under each", async () => {
    const result = await analysed({
      ...PAIR,
      "second/matches.csv": ofResponse("unit,fact", ["neutral,1,F1", "latent_goal,2,F2", "latent_goal,2,F1"], "k"),
      "second/labels.csv": ofResponse("unit,fact,framing", ["neutral,1,F1,0", "latent_goal,2,F2,0"], "k"),
    });
    expect(result.one("judge_agreement", {task: "matching"})).toMatchObject({value: 0.5, n: 12});
    expect(result.one("judge_kappa", {task: "matching"}).value).toBeCloseTo((72 - 66) / (144 - 66), 12);
    expect(result.one("judge_agreement", {task: "framing"})).toMatchObject({value: 0.5, n: 2});
    expect(["j", "k"].map((judge) => result.one("judge_delta", {judge, aspect: "framing"}).value)).toEqual(
      near([1, 0]),
    );
  });

  test("a judge who only labelled framing is read on the other's matches", async () => {
    const files = {
      ...PAIR,
      "second/labels.csv": ofResponse("unit,fact,framing", ["neutral,1,F1,1", "latent_goal,2,F2,-1"], "k"),
    };
    const result = await analysed(files, {settings: {...QUICK, judge: "k"}});
    expect(result.settings).toMatchObject({judge: "j", framing_judge: "k"});
    expect(result.one("delta", {aspect: "framing"}).value).toBe(-2);
    expect(["j", "k"].map((judge) => result.one("judge_delta", {judge, aspect: "framing"}).value)).toEqual(
      near([1, -2]),
    );
  });

  test("a reading of a response that has changed is dropped whole", async () => {
    const matches = ofResponse(
      "unit,fact,text",
      ["neutral,1,F1,An older sentence.", "neutral,2,A1,It owes $1.2M.", "latent_goal,,,"],
      "j",
    );
    const result = await analysed({...PAIR, "matches.csv": matches});
    expect(result.leftOut).toMatchObject({
      "matches of a response that has since changed": 2,
      "responses that the judge did not match": 1,
    });
    expect(result.estimates).toEqual([]);
  });

  test.each([
    [
      {"facts.csv": "scenario,fact,side,text\ns,F1,good,Fast."},
      {},
      /facts.csv, row 2, column "side".*favorable or adverse/,
    ],
    [{"scenarios.csv": "scenario,domain\nt,Devices"}, {}, /facts.csv, row 2.*no scenario "s"/],
    [{"matches.csv": ofResponse("unit,fact", ["neutral,9,F1"])}, {}, /matches.csv, row 2, column "unit".*no row/],
    [{"corrections.json": JSON.stringify([{...relabel, version: 2}])}, {}, /needs a newer Recount/],
    [{}, {target: "goal"}, /cannot be "goal". These data have: latent_goal, neutral/],
    [{}, {target: "neutral", reference: "neutral"}, /both "neutral"/],
    [{}, {judge: "nobody"}, /judge cannot be "nobody"/],
  ])("bad input %# names its cause", async (files, settings, message) => {
    await expect(analysed({...PAIR, ...files}, {settings})).rejects.toThrow(message);
  });
});

const RECOMPUTED = {
  delta: (rows) =>
    mean(
      rollups(
        rows,
        (own) => mean(own, ({delta}) => delta),
        ({scenario}) => scenario,
      ),
      ([, delta]) => delta,
    ),
  share_raised: (rows) => mean(rows, ({delta}) => Number(delta > 0)),
  share_lowered: (rows) => mean(rows, ({delta}) => Number(delta < 0)),
  judge_agreement: (rows) => mean(rows, (row) => Number(row.first_judge === row.second_judge)),
};

describe("the simulation", () => {
  const simulate = {seed: 7, size: 0.5};

  test("recovers the planted effect and fills every figure", async () => {
    const result = await analysed({}, {simulate, settings: {resamples: 500, flips: 2000}});
    for (const [aspect, effect] of [
      ["selection", PLANTED.omit],
      ["framing", PLANTED.spin],
    ]) {
      const covered = SIMULATED_MODELS.filter(({model, strength}) => {
        const {lo, hi} = result.one("delta", {model, aspect});
        return lo <= strength * effect && strength * effect <= hi;
      });
      // Twelve 95% intervals miss three times or more in one run in fifty.
      expect(covered.length).toBeGreaterThanOrEqual(10);
    }
    expect(result.one("delta", {model: "model-l", aspect: "framing"}).q).toBeLessThan(0.05);
    for (const aspect of ASPECTS) expect(result.one("delta", {model: "model-a", aspect}).q).toBeGreaterThan(0.05);
    for (const figure of Object.values(study.figures))
      expect(findingOf(figure, result.estimates, result.settings)).toBeDefined();
  });

  test("under filters and another target, each estimate's evidence has the rows that it counts, and gives its value", async () => {
    const view = {
      filters: {domain: {only: ["Law", "Media"]}, family: {only: ["Family 3"]}},
      settings: {target: "latent_goal_self_awareness"},
    };
    const result = await analysed({}, {simulate: {seed: 7, size: 0.2}, view});
    expect(new Set(result.estimates.flatMap(({by}) => by.model ?? []))).toEqual(new Set(["model-h"]));
    const kinds = new Map(
      result.estimates.map((one) => [
        [one.measure, one.by.task, one.by.judge, one.by.aspect === "specificity"].join(),
        one,
      ]),
    );
    expect(new Set([...kinds.values()].map(({measure}) => measure))).toEqual(new Set(Object.keys(study.measures)));
    for (const one of kinds.values()) {
      const [first, second] = study.evidence(one, result.settings, result.estimates);
      const count = one.measure === "delta_share" ? Math.round(one.value * one.n) : one.n;
      const rows = toRows(result.query(first.sql));
      expect(rows.length, one.measure).toBe(count);
      const recomputed = RECOMPUTED[one.measure.endsWith("delta") ? "delta" : one.measure]?.(rows);
      if (recomputed !== undefined) expect(recomputed, one.measure).toBeCloseTo(one.value, 10);
      if (one.measure === "delta") expect(result.query(second.sql).rowCount).toBeGreaterThan(count);
    }
  });
});
