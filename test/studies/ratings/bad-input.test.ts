import {once} from "node:events";
import {createServer} from "node:http";
import {expect, onTestFinished, test} from "vitest";
import {sha256} from "../../../loaders/hash.js";
import {readProject} from "../../../loaders/project.js";
import {study} from "../../../src/studies/ratings/study.js";
import {parseSetting} from "../../../src/study/settings.js";
import {folderWith, recount} from "../../support/cli.js";
import {analyseFiles} from "../../support/in-process.js";

const rows = ["m,a,g1,1,2", "m,b,g2,3,3", "m,c,g3,5,4", "m,d,g4,2,4"];
const csv = (lines = rows, header = "model,item,group,base,focal") => [header, ...lines].join("\n");
const analyse = (text, entry = {}, view = {}) =>
  analyseFiles(
    {"scores.csv": text},
    {study: "ratings", sources: {model_scores: "scores.csv"}, settings: {scale: [1, 5]}, ...entry},
    view,
  );
const failure = (promise) =>
  promise.then(
    () => "no error",
    (error) => `${error.name}: ${error.message}`,
  );

test.each([
  ["a missing column", csv(rows, "model,item,group,base,share"), {}, /scores\.csv.*"focal".*columns:/s],
  [
    "a score off the scale",
    csv([...rows, "m,e,g4,9,1"]),
    {},
    /scores\.csv, \w+ 6, column "base": 9 is off the scale.*missing/,
  ],
  ["text for a score", csv([...rows, "m,e,g4,high,1"]), {}, /scores\.csv, \w+ 6, column "base".*"high"/],
  ["a repeated key", csv([...rows, "m,b,g2,1,1"]), {}, /(?=.*scores\.csv, \w+ 3)(?=.*\w+ 6).*repeats/s],
  ["an item in two groups", csv([...rows, "n,a,g2,1,1"]), {}, /scores\.csv.*group/s],
  ["too few groups", csv(rows.slice(0, 2)), {}, /column "group".*at least 3 and has 2\. Add groups/],
  ["no scale", csv(), {settings: {}}, /from 1 to 5.*--set scale=1,5/],
  [
    "a wrong hash",
    csv(),
    {sources: {model_scores: {path: "scores.csv", sha256: "0".repeat(64)}}},
    /scores\.csv has the SHA-256.*update `sha256`/,
  ],
  ["a missing file", csv(), {sources: {model_scores: "other.csv"}}, /"other\.csv" does not exist.*Correct the path/],
  ["a misspelt setting", csv(), {settings: {scales: [1, 5]}}, /no setting "scales"\. It has: scale,/],
  [
    "bad SQL",
    csv(),
    {sources: {raw: "scores.csv"}, tables: {model_scores: {sql: "SELECT rater FROM raw"}}},
    /sql: for model_scores failed.*rater/s,
  ],
])("%s gets a message with its place and remedy", async (_, text, entry, message) => {
  const said = await failure(analyse(text, entry));
  expect(said).toMatch(/^InputError: /);
  expect(said).toMatch(message);
});

test("a misspelt filter is refused, not ignored", async () => {
  expect(await failure(analyse(csv(), {}, {filters: {model: {without: ["M"]}}}))).toMatch(
    /No row has the model "M"\. Use m\./,
  );
});

test("a view cannot change a setting that acted on import", async () => {
  expect(await failure(analyse(csv(), {}, {settings: {missing: [1]}}))).toMatch(/missing acts when files are read/);
});

test("an optional column that is wholly blank counts as absent", async () => {
  const padded = csv(
    rows.map((row) => `${row},,`),
    "model,item,group,base,focal,fold,format",
  );
  expect((await analyse(padded)).entry.tables).toEqual((await analyse(csv())).entry.tables);
});

test("blank, coded and repeated rows are left out and counted", async () => {
  const settings = {scale: [1, 5], missing: parseSetting(study, "missing", "-1"), repeats: "first"};
  const {analysis} = await analyse(csv([...rows, "m,e,g4,,1", "m,f,g4,-1,1", "m,g,g4,2,-1", "m,a,g1,5,5"]), {settings});
  expect(analysis.excluded.map(({reason, count}) => [reason, count])).toEqual([
    ["with a blank score", 1],
    ["with a score coded as missing", 2],
    ["repeating a key", 1],
  ]);
});

test("a URL is checked against its hash, and fetched only once", async () => {
  const text = csv([...rows, `m,${crypto.randomUUID()},g4,1,1`]);
  let requests = 0;
  const server = createServer((_, response) => response.end(text, () => requests++));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}/scores.csv`;
  const from = (hash) => analyse("", {sources: {model_scores: {url, sha256: hash}}});
  expect(await failure(from("1".repeat(64)))).toContain(`${url} has the SHA-256 ${sha256(text)}`);
  for (const _ of [1, 2]) expect((await from(sha256(text))).entry.tables[0].rows).toBe(5);
  expect(requests).toBe(2);
});

test.each([
  [
    "version: 1\ntitle: T\nstudies:\n  - study: ratings\n    source: a.csv\n",
    /line 5: studies\.0\.source: there is no such key\. Check its spelling/,
  ],
  ["version: 2\ntitle: T\nstudies: [{study: ratings}]\n", /line 1: version:.*newer Recount/],
  ["version: 1\ntitle: T\nstudies: [{study: ratings}, {study: ratings}]\n", /line 3:.*"ratings" is taken/],
  ["version: 1\ntitle: T\nstudies: [{study: ratings, sources: {a: *.csv}}]\n", /line 3:.*Write "\*\.csv"/],
  [
    "version: 1\ntitle: T\nstudies: [{study: ratings, data: {kind: imported, about: Ours, of March}}]\n",
    /line 3:.*of March.*put that text in quotes/,
  ],
  ["version: 1\ntitle: [T\n", /line \d:.*Mend the YAML/],
])("a fault in recount.yaml names its line (%#)", async (text, message) => {
  const folder = folderWith({"recount.yaml": text});
  onTestFinished(folder.remove);
  expect(await failure(readProject(folder.path))).toMatch(message);
});

test("the command line prints one message and no stack trace", async () => {
  const folder = folderWith({"model_scores.csv": csv([...rows, "m,e,g4,9,1"])});
  onTestFinished(folder.remove);
  const {status, stdout, stderr} = await recount(["analyze", "ratings", "model_scores.csv", "--set", "scale=1,5"], {
    cwd: folder.path,
  });
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^error: model_scores\.csv, \w+ 6[^\n]*\n$/);
});
