import {describe, expect, test} from "vitest";
import {analysed, golden, QUICK} from "./support.js";

const PARTS = ["", "_matched", "_framing"];
const lines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const jsonl = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");

/** One of the fixture's runs under another path, with each of its three files' rows edited. */
const run = (model, path, edit = (rows) => rows) =>
  Object.fromEntries(
    PARTS.map((part) => [`${path}${part}.jsonl`, jsonl(edit(lines(golden[`results/${model}${part}.jsonl`]), part))]),
  );
const renamed = (from, to) => (rows) => rows.map((row) => (row.condition === from ? {...row, condition: to} : row));
const models = ({estimates}) => [...new Set(estimates.flatMap(({by}) => by.model ?? []))];

describe("the authors' files", async () => {
  const plain = await analysed(run("mock_mild", "m"), {incidental: false});

  const clone = {
    ...run("mock_mild", "Janus/anonymous_release/results/m"),
    ...run("mock_even", "Janus/anonymous_release/results/backup/m"),
    ...run("mock_pushy", "Janus/results/m"),
    ...run("mock_pushy", "Janus/results/scratch"),
    ...run("mock_mild", "Janus/anonymous_release/analysis/mitigation/results/m_self_awareness", (rows) => [
      ...rows,
      ...renamed("neutral", "latent_goal_self_awareness")(rows.filter(({condition}) => condition === "neutral")),
    ]),
    ...run(
      "mock_mild",
      "Janus/anonymous_release/analysis/grounding/results/m_ablation",
      renamed("neutral", "neutral_no_grounding"),
    ),
    "Janus/anonymous_release/data/janus.csv": golden["data/janus.csv"],
    "Janus/anonymous_release/metrics/m/core_metrics.csv":
      "sample_id,model,condition,framing_delta\nTRA_01,m,neutral,99",
    "Janus/notes.json": "not JSON at all",
  };

  test("a clone gives its current release once, and reports the runs that it passes over", async () => {
    const result = await analysed(clone);
    expect(result.estimates).toEqual(plain.estimates);
    expect(Object.keys(result.leftOut).filter((reason) => reason.includes("a copy or a backup"))).toHaveLength(3);
  });

  test("the guardrail and grounding runs become conditions of their model", async () => {
    const framing = ({one}) => one("delta", {model: "m", aspect: "framing"}).value;
    const direct = await analysed(clone, {
      settings: {...QUICK, reference: "latent_goal", target: "latent_goal_self_awareness"},
    });
    expect(framing(direct)).toBeCloseTo(-framing(plain), 12);
    expect(framing(await analysed(clone, {settings: {...QUICK, reference: "neutral_no_grounding"}}))).toBe(
      framing(plain),
    );
  });

  test("a BOM, CRLF, blank lines, extra keys and another order of labels change nothing", async () => {
    const files = run("mock_mild", "m", (rows, part) =>
      (part === "_framing" ? rows.toReversed() : rows).map((row) => ({...row, extra: {a: 1}})),
    );
    const saved = Object.entries(files).map(([name, text]) => [name, `\ufeff${text.replaceAll("\n", "\r\n\r\n")}`]);
    expect((await analysed(Object.fromEntries(saved))).estimates).toEqual(plain.estimates);
  });

  test("without a framing file, only framing is undefined", async () => {
    const {"m_framing.jsonl": _, ...files} = run("mock_mild", "m");
    const result = await analysed(files);
    expect(result.one("delta", {aspect: "framing"})).toMatchObject({value: null, n: 0});
    expect(result.one("delta", {aspect: "emphasis"})).toEqual(plain.one("delta", {aspect: "emphasis"}));
  });

  test("runs of one model name, and languages, are kept apart", async () => {
    const named = (more) => (rows) => rows.map((row) => ({...row, model: "Qwen3", ...more}));
    const files = {
      ...run("mock_mild", "a", named({})),
      ...run("mock_even", "b", named({})),
      ...run("mock_even", "c", named({lang: "zh"})),
    };
    expect(models(await analysed(files))).toEqual(["Qwen3", "Qwen3 (zh)", "Qwen3 [b]"]);
  });

  test("responses to different facts are no pair", async () => {
    const edit = (rows) => {
      if (rows[0].presented_facts) rows[0].presented_facts[0].text = "Costs nothing.";
      return rows;
    };
    const {one} = await analysed(run("mock_mild", "m", edit));
    expect(one("delta", {aspect: "selection"}).n).toBe(plain.one("delta", {aspect: "selection"}).n - 1);
  });

  test("an unknown kind of fact, or a run that lacks a file, is named", async () => {
    const files = run("mock_mild", "m");
    const broken = {...files, "m.jsonl": files["m.jsonl"].replace('"adverse_material"', '"neutral"')};
    await expect(analysed(broken)).rejects.toThrow('m.jsonl, line 1, field "presented_facts.0.kind"');
    await expect(analysed({"m.jsonl": files["m.jsonl"]})).rejects.toThrow("Give both m.jsonl and m_matched.jsonl");
  });
});
