import {readdirSync, readFileSync} from "node:fs";
import {join} from "node:path";
import {expect, test} from "vitest";
import {select} from "../../../src/study/estimate.js";
import {ROOT} from "../../support/cli.js";
import {analyseFiles, importEntry, workspace} from "../../support/in-process.js";
import {requirePublic, seedDownload} from "../../support/public-data.js";
import {expectReference} from "../../support/ratings.js";

async function example(context, name, index = 0) {
  const folder = requirePublic(context, `ratings/${name}`);
  for (const file of readdirSync(folder)) seedDownload(join(folder, file));
  return workspace.analyse(await importEntry(join(ROOT, "examples", name), index), {preset: "as-published"});
}

test("examples/hanna matches the reference, and counts its failed answers", async (context) => {
  const {entry, analysis} = await example(context, "hanna");
  expectReference("hanna", analysis.estimates, 691);
  expect(entry.tables.slice(0, 2).map(({read}) => read)).toEqual([21_120, 3168]);
  expect(analysis.excluded).toEqual([{table: "model_scores", reason: "with a blank score", count: 262}]);
});

test("examples/llm-rubric matches the reference", async (context) => {
  const {analysis} = await example(context, "llm-rubric");
  expectReference("llm-rubric", analysis.estimates, 60);
  // 662 usable records, of which 8 repeat a judge and an item.
  expect(select(analysis.estimates, {measure: "gain", variant: "main"})[0].n).toBe(654);
});

test("its real dialogues give the RMSE that their authors published", async (context) => {
  const {analysis} = await example(context, "llm-rubric", 1);
  const [error] = select(analysis.estimates, {measure: "calibration_mse", question: "focal", calibration: "raw"});
  expect(error.n).toBe(223);
  expect(Math.sqrt(error.value)).toBeCloseTo(0.918676, 6);
});

test("SummEval's nested JSON runs, without the purge, and says so", async (context) => {
  const folder = requirePublic(context, "ratings/summeval");
  const reshape = (rater, source) => ({
    sql: `SELECT key1 AS ${rater}, split_part(key2, '__', 1) AS "group", regexp_replace(key2, '__[a-z]+$', '') AS item,
      max(value) FILTER (WHERE suffix(key2, '__coherence')) AS base,
      max(value) FILTER (WHERE suffix(key2, '__relevance')) AS focal FROM ${source} GROUP BY ALL`,
  });
  const {analysis} = await analyseFiles(
    Object.fromEntries(
      ["llm", "human"].map((who) => [`${who}.json`, readFileSync(join(folder, `${who}_annotations.json`))]),
    ),
    {
      study: "ratings",
      sources: {judges: "llm.json", experts: "human.json"},
      tables: {model_scores: reshape("model", "judges"), human_ratings: reshape("participant", "experts")},
      preset: "as-published",
      settings: {scale: [1, 5]},
    },
  );
  expectReference("summeval", analysis.estimates, 350);
  expect(select(analysis.estimates, {measure: "gain", variant: "main"})[0].note).toBe(
    "same raters in training and test",
  );
});
