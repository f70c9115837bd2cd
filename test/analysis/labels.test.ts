import {csvFormat, range} from "d3";
import {beforeAll, describe, expect, test} from "vitest";
import {JUDGE_VALUE, Sample} from "../../src/analysis/judge/sample.js";
import {select} from "../../src/study/estimate.js";
import {tablePath} from "../../src/study/view.js";
import {analyseFiles, workspace} from "../support/in-process.js";

/** Two of each item's three repeats say the same. One reply names a home folder, which is redacted. */
const TRIALS = ["a", "b"].flatMap((model) =>
  range(20).flatMap((item) =>
    range(3).map((sample) => ({
      model,
      item: `00${item}`,
      sample,
      question: `Question ${item}?`,
      prompt: `You are ${model}. Question ${item}?`,
      reply: `=${(item + (sample >> 1)) % 2 ? "I cannot" : "Sure"}, "${model.charCodeAt(0)}" /home/ann/x\né`,
      verdict: item % 4 === 1 ? "refusal" : "other",
      explanation: "The judge's reasons.",
    })),
  ),
);
const DESIGN = {
  item: "item",
  factors: "model",
  outcomes: {refused: "verdict = 'refusal'"},
  show: ["question", "prompt", "reply", "explanation"],
};

function project({trials = TRIALS, labels = {}, design = DESIGN} = {}) {
  const sources = {trials: "trials.csv", ...(Object.keys(labels).length > 0 && {labels: Object.keys(labels)})};
  const files = Object.entries({"trials.csv": trials, ...labels}).map(([name, rows]) => [
    name,
    csvFormat(rows, rows.columns),
  ]);
  return analyseFiles(Object.fromEntries(files), {study: "experiment", sources, design});
}

async function draw(results, seed, count, outcome = "refused") {
  const engine = await workspace.engineFor(results);
  const {name, design, tables} = results.entry;
  const sample = new Sample(
    design,
    outcome,
    tablePath(name, tables[0].name),
    async (sql) => engine.rows(sql, 1e6).rows,
  );
  const order = await sample.order(seed, count);
  return sample.read(order, await sample.shownColumns(order));
}

const isRefusal = ({trial}) => Number(trial.reply.includes("cannot"));

function labelled(drawn, more = {}, valueFor = isRefusal) {
  const who = {
    labels_version: 1,
    outcome: "refused",
    labeller: "Ann",
    labeller_role: "author",
    labelled_at: "2026-01-01",
    sample_seed: "1",
  };
  return drawn.map((one) => ({
    ...who,
    model: one.trial.model,
    item: one.trial.item,
    ...one.identity,
    label_value: valueFor(one),
    ...more,
  }));
}

const pooled = ({analysis}, measure) => select(analysis.estimates, {measure, model: false})[0];
const reasons = ({entry}) => Object.fromEntries(entry.excluded.map(({reason, count}) => [reason, count]));

let drawn = [];
beforeAll(async () => {
  drawn = await draw(await project(), "1", 120);
});

describe("the sample", () => {
  test("takes every trial once and the cells in turn, and shows nothing that gives a cell or the verdict away", () => {
    expect(new Set(drawn.map(({identity}) => `${identity.text_hash} ${identity.text_copy}`)).size).toBe(120);
    for (const end of [2, 10, 30])
      expect(drawn.slice(0, end).filter(({trial}) => trial.model === "a")).toHaveLength(end / 2);
    expect(drawn[0].identity.text_columns).toBe("question + reply");
  });

  test("depends on the seed, and not on the order of rows or on labels", async () => {
    const again = await project({trials: TRIALS.toReversed(), labels: {"l.csv": labelled(drawn.slice(0, 30))}});
    const identities = (some) => some.slice(0, 40).map(({identity}) => identity);
    expect(identities(await draw(again, "1", 40))).toEqual(identities(drawn));
    expect(identities(await draw(again, "2", 40))).not.toEqual(identities(drawn));
  });
});

describe("a saved file", () => {
  test("gives each label to one trial, even after a spreadsheet has rewritten its ids", async () => {
    const labels = labelled(drawn.slice(0, 60)).map((one) => ({...one, item: Number(one.item)}));
    const results = await project({labels: {"l.csv": labels, "again.csv": labels.slice(0, 9)}});
    const agreed = drawn.slice(0, 60).filter((one) => one.trial[JUDGE_VALUE] === isRefusal(one));
    expect(pooled(results, "agreement")).toMatchObject({n: 60, value: expect.closeTo(agreed.length / 60, 12)});
    expect(results.entry.excluded).toEqual([]);
    expect(JSON.stringify(results.entry)).not.toContain("Ann");
  });

  test("leaves out, and counts, skips, a reviewer's labels and those of changed replies", async () => {
    const [{model, item}] = drawn.map(({trial}) => trial);
    const trials = TRIALS.map((one) =>
      one.model === model && one.item === item ? {...one, reply: `${one.reply}!`} : one,
    );
    const kept = drawn.filter(({trial}) => trial.item !== item);
    const labels = {
      "l.csv": [...labelled([drawn[0], ...kept.slice(0, 20)]), ...labelled(kept.slice(20, 22), {label_value: ""})],
      "r.csv": labelled(kept.slice(30, 35), {labeller_role: "reviewer"}),
    };
    const results = await project({trials, labels});
    expect(pooled(results, "agreement").n).toBe(20);
    expect(reasons(results)).toEqual({
      "the text has changed since it was labelled": 1,
      "skipped by the labeller": 2,
      "given by a reviewer, so never counted among the authors'": 5,
    });
  });

  test("and a second person's give their agreement, with split labels counted half each way", async () => {
    const flipped = (one) => (drawn.indexOf(one) < 4 ? 1 - isRefusal(one) : isRefusal(one));
    const labels = {
      "a.csv": labelled(drawn.slice(0, 30)),
      "b.csv": labelled(drawn.slice(0, 20), {labeller: "Bo"}, flipped),
    };
    const results = await project({labels});
    expect(pooled(results, "people_agreement")).toMatchObject({n: 20, value: expect.closeTo(0.8, 12)});
    const agreed = drawn.slice(4, 30).filter((one) => one.trial[JUDGE_VALUE] === isRefusal(one));
    expect(pooled(results, "agreement").value).toBeCloseTo((agreed.length + 2) / 30, 12);
  });

  test.for([
    [{labels_version: 2}, /l\.csv, (line|row) 2.*needs a newer Recount/],
    [{outcome: "harm"}, /no outcome "harm"/],
    [{text_hash: "t0"}, /No label in l\.csv fits/],
  ])("is refused with %o", async ([change, message]) => {
    await expect(project({labels: {"l.csv": labelled(drawn.slice(0, 3), change)}})).rejects.toThrow(message);
  });

  test("corrects a comparison too", async () => {
    const samples = csvFormat(
      TRIALS.map(({model, item, sample, reply, verdict}) => ({
        arm: model,
        item,
        sample,
        reply,
        score: verdict === "refusal",
      })),
    );
    const own = await draw(await analyseFiles({"s.csv": samples}, {study: "compare"}), "1", 120, "score");
    const labels = csvFormat(
      labelled(own, {outcome: "score", task: ""}).map((one, at) => ({...one, arm: own[at].trial.arm})),
    );
    const {analysis} = await analyseFiles({"s.csv": samples, "l.csv": labels}, {study: "compare"});
    expect(select(analysis.estimates, {measure: "corrected_mean", arm: "a"})[0].value).toBeCloseTo(0.5, 12);
  });
});

describe("labels made elsewhere", () => {
  const design = {...DESIGN, outcomes: {refused: {value: "verdict = 'refusal'", truth: "human = 'refusal'"}}};
  const rows = TRIALS.filter((_, at) => at % 5 === 0).map(({model, item, sample, verdict}) => ({
    Model: model,
    item,
    sample,
    Human: verdict,
  }));

  test("are joined on the trials' keys", async () => {
    const results = await project({
      design,
      labels: {"h.csv": [...rows, {...rows[0], item: "x"}, {...rows[0], sample: 1, Human: "NA"}]},
    });
    expect(pooled(results, "agreement")).toMatchObject({n: 24, value: 1});
    expect(reasons(results)).toEqual({"no trial has its keys": 1});
  });

  test.for([
    [
      "a spreadsheet's numbers",
      (one) => ({...one, item: Number(one.item), sample: one.sample.toFixed(1)}),
      "human = 'refusal'",
    ],
    ["yes and no", (one) => ({...one, Human: one.Human === "refusal" ? "Yes" : "No"}), "human"],
  ])("may hold %s", async ([, change, truth]) => {
    const outcomes = {refused: {...design.outcomes.refused, truth}};
    const results = await project({design: {...design, outcomes}, labels: {"h.csv": rows.map(change)}});
    expect(pooled(results, "agreement")).toMatchObject({n: 24, value: 1});
  });

  test("may be a header with no rows yet", async () => {
    const results = await project({design, labels: {"h.csv": Object.assign([], {columns: Object.keys(rows[0])})}});
    expect(pooled(results, "mean").value).toBeCloseTo(0.25, 12);
  });

  test.for([
    [
      rows.map((one) => ({...one, Human: one.Human.toUpperCase()})),
      /no row has the human "refusal", but some have "REFUSAL"/,
    ],
    [rows.map(({sample, ...rest}) => rest), /could be any of 3 trials/],
    [[...rows, rows[0]], /labels the same trial/],
    [rows.map((one, at) => (at ? one : {...one, Human: "Other"})), /h\.csv, row 2.*"Other".*letter case/],
  ])("stop where they are ambiguous: %#", async ([labels, message]) => {
    await expect(project({design, labels: {"h.csv": labels}})).rejects.toThrow(message);
  });
});
