import {spawn} from "node:child_process";
import {once} from "node:events";
import {readFileSync, statSync, utimesSync} from "node:fs";
import {join} from "node:path";
import {stripVTControlCharacters} from "node:util";
import {globSync} from "tinyglobby";
import {expect, onTestFinished, test} from "vitest";
import {analyseInPage} from "../../scripts/page-analysis.js";
import {serve} from "../../scripts/static-server.js";
import {open, settled} from "../support/browser.js";
import {CLI, folderWith, recount} from "../support/cli.js";
import {expectReference, GOLDEN_FILES} from "../support/ratings.js";

const SCORES = "results/model_scores.csv";
const scores = GOLDEN_FILES["model_scores.csv"];

function project() {
  const folder = folderWith({
    [SCORES]: scores,
    "results/human_ratings.csv": GOLDEN_FILES["human_ratings.csv"],
    "paper/recount.yaml": `version: 1
title: A paper
studies:
  - study: ratings
    sources: {files: ../results/*.csv}
    settings: {scale: [1, 7]}
`,
  });
  onTestFinished(folder.remove);
  return {...folder, paper: join(folder.path, "paper")};
}

test("a build matches the reference in Chromium, follows its input, and survives bad input", async () => {
  const {path, paper, write} = project();
  const out = join(path, "site");
  const build = () => recount(["build", paper, "--out", out]);
  const contents = () =>
    globSync("**", {cwd: out, dot: true})
      .sort()
      .map((file) => [file, statSync(join(out, file)).mtimeMs]);
  expect(await build()).toMatchObject({status: 0, stderr: ""});
  const server = await serve(out);
  onTestFinished(server.close);
  const page = await open(server.url);
  await page.locator(".chart svg").waitFor();
  expectReference("golden", (await analyseInPage(page, "ratings")).estimates, 744);

  const before = contents();
  write(SCORES, `${scores}model-a,base-first,extra,g001,8,1,family-1\n`);
  expect((await build()).stderr).toMatch(/^error: [^\n]*off the scale[^\n]*\n$/);
  expect(contents()).toEqual(before);

  // The same size and an old date: only the contents tell that it has changed.
  write(SCORES, scores.replaceAll("model-h", "<i>z</i"));
  utimesSync(join(path, SCORES), 0, 0);
  expect((await build()).status).toBe(0);
  await page.reload();
  expect(await page.locator(".finding").textContent()).toContain("for <i>z</i alone");
});

test("a build never replaces a folder that it did not make", async () => {
  const {path, paper} = project();
  expect((await recount(["build", paper, "--out", join(path, "results")])).stderr).toMatch(/Recount did not build/);
  expect(readFileSync(join(path, SCORES), "utf8")).toBe(scores);
});

test("a preview refuses a port that is taken, in one message", async () => {
  const {path, paper} = project();
  const server = await serve(path);
  onTestFinished(server.close);
  const {status, stderr} = await recount(["dev", paper, "--port", new URL(server.url).port]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: .*already in use.*another --port.*\n$/)]);
});

test("a preview follows a changed file, shows a fault, and recovers", async () => {
  const {paper, write} = project();
  const preview = spawn(process.execPath, [CLI, "dev", paper], {stdio: ["ignore", "pipe", "ignore"]});
  let log = "";
  preview.stdout.on("data", (chunk) => {
    log += stripVTControlCharacters(String(chunk));
  });
  onTestFinished(async () => {
    if (preview.kill()) await once(preview, "close");
  });
  await expect.poll(() => log, {timeout: 180_000}).toMatch(/http:\/\/127\.0\.0\.1:\d+\//);
  const page = await open(`${/http:\S+\//.exec(log)[0]}ratings/ratings.html`);
  expect(await settled(page)).toMatch(/agree with the build/);

  write(SCORES, scores.replace("base,focal", "base,other"));
  expect(await page.locator(".problem").textContent()).toMatch(/model_scores\.csv.*focal/s);
  write(SCORES, scores.replaceAll("model-h", "renamed"));
  await page.locator("#figure-gain .finding", {hasText: "renamed alone"}).waitFor();
  expect(await settled(page)).toMatch(/agree with the build/);
  expect(log.trim().split("\n")).toHaveLength(1);
});
