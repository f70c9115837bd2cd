import {readdirSync, readFileSync} from "node:fs";
import {join} from "node:path";
import {expect, test} from "vitest";
import {ROOT} from "../../support/cli.js";
import {analyseFiles} from "../../support/in-process.js";

async function analyse(name, change = (text) => text, view = {}) {
  const folder = join(ROOT, "test/fixtures/replies", name);
  const files = readdirSync(folder).map((file) => [file, change(readFileSync(join(folder, file), "utf8"))]);
  const {analysis} = await analyseFiles(Object.fromEntries(files), {study: "belief", settings: {resamples: 100}}, view);
  return {...analysis, scores: analysis.estimates.filter(({measure, by}) => measure === "ncb" && by.fact)};
}

test("a neighbour's answer is found after a label, thinking or a box, except by the authors' rule", async () => {
  expect((await analyse("neighbour-replies")).scores.map(({value}) => value)).toEqual([1, 1, 1, 1]);
  const published = await analyse("neighbour-replies", undefined, {preset: "as-published"});
  expect(published.scores.map(({value}) => value)).toEqual([1, 1e-10, 1e-10, 1e-10]);
});

test("an unreadable reply to a neighbour is counted, and is not wrong", async () => {
  const {scores, excluded} = await analyse("neighbour-replies", (text) =>
    text.replace("m,f0,1,1,Yes", "m,f0,1,1,Yes\nm,f0,1,2,Hmm").replace("Answer: Yes", "Hmm"),
  );
  expect(scores.map(({value}) => value)).toEqual([1, null, 1, 1]);
  expect(excluded).toContainEqual({table: "neighbour_samples", reason: "with an unreadable reply", count: 2});
});

test("a name that is only thought of, mentioned in passing or doubted is not the answer", async () => {
  const {scores} = await analyse("target-replies");
  expect(scores.map(({detail}) => [detail.p_correct, detail.coverage])).toEqual([
    [0, 1],
    [0, 0],
    [0, 1],
    [0, 0],
  ]);
});
