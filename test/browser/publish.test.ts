import {readFileSync} from "node:fs";
import {join} from "node:path";
import {pathToFileURL} from "node:url";
import {csvParse} from "d3-dsv";
import {parquetReadObjects} from "hyparquet";
import {compressors} from "hyparquet-compressors";
import {expect, test} from "vitest";
import {parse} from "yaml";
import {open, settled, site} from "../support/browser.js";

const STUDY = "ratings/ratings.html";
const finished = (page) =>
  page.locator(".status:is([data-state=agrees], [data-state=differs], [data-state=failed])").textContent();

test("the default project's claims match in the browser, and one leads to its figure in its own state", async () => {
  const page = await open("claims.html");
  expect(await finished(page)).toMatch(/^Recomputed (\d+) claims in your browser: \1 match\.$/);
  const row = page.locator("#claim-gain-other-folds");
  const value = (await row.locator("[data-label=Printed]").textContent()).split(" ")[0];
  await row.getByRole("link").first().click();
  await page.waitForURL(/ratings\.html\?set\.seed=7&without\.model=model-a#figure-gain$/);
  await settled(page);
  const figure = page.locator("#figure-gain");
  expect(await figure.textContent()).toContain(value);
  await expect.poll(async () => Math.abs((await figure.boundingBox()).y - 100)).toBeLessThan(100);
});

test("a page that is opened from disk says how to serve it", async () => {
  const onDisk = await open(pathToFileURL(join(site.folder, STUDY)).href);
  expect(await onDisk.locator("main").innerText()).toMatch(/^This site needs a server.*http\.server/s);
  // The browser's refusals of each module.
  onDisk.problems.length = 0;
  expect(await (await open("index.html")).getByText("This site needs a server").count()).toBe(0);
});

test("a tampered Parquet file is flagged wherever it would be used", async () => {
  // The writer's name in the footer changes, so the file still reads and gives the same estimates.
  const tamper = async (route) => {
    const body = await (await route.fetch()).body();
    body.write("H", body.lastIndexOf("hyparquet"));
    await route.fulfill({body});
  };
  const page = await open(STUDY, {prepare: (context) => context.route("**/ratings/human_ratings.parquet*", tamper)});
  const flagged = /ratings\/human_ratings.parquet is damaged or was changed after the build/;
  expect(await settled(page)).toMatch(flagged);
  await page.goto(new URL("../provenance.html", page.url()).href);
  expect(await finished(page)).toMatch(flagged);
  expect(await page.locator("tr:has([data-verdict=mismatch]) td:first-child").allTextContents()).toEqual([
    "human_ratings",
  ]);
  expect(await page.locator("[data-verdict=match]").count()).toBeGreaterThan(2);
});

test("Provenance notices that a file of prompts and replies is gone", async () => {
  const remove = (context) =>
    context.route("**/ratings-recorded/exchanges/3.*", (route) => route.fulfill({status: 404}));
  const page = await open("provenance.html", {prepare: remove});
  expect(await finished(page)).toMatch(/exchanges\/3.gzip could not be loaded/);
  page.problems.length = 0;
});

test("a figure's menu saves the reader's view in every format, and a number copies as a claim", async () => {
  const requested = [];
  const page = await open(`${STUDY}?only.model=model-h`, {
    permissions: ["clipboard-read", "clipboard-write"],
    prepare: (context) => context.on("request", (request) => requested.push(request.url())),
  });
  await settled(page);
  expect(requested.filter((url) => /pdf-writer|arimo|\/exports\//i.test(url))).toEqual([]);
  const figure = page.locator("#figure-gain");
  await figure.getByRole("button", {name: "Export"}).click();
  const save = async (name) => {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      figure.getByRole("button", {name, exact: true}).click(),
    ]);
    return readFileSync(await download.path());
  };
  const rows = csvParse(String(await save("CSV")));
  expect(rows.map(({model, rule}) => `${model} ${rule}`)).toEqual(["model-h fixed", "model-h selected"]);
  const printed = `+${Number(rows[0].value).toFixed(2)}`;
  for (const format of ["SVG", "Markdown", "LaTeX"]) {
    const text = String(await save(format));
    for (const part of [printed, "Straight-line predictors", "Simulated data; only model model-h."])
      expect(text).toContain(part);
  }
  expect((await save("PNG")).readUInt32BE(16)).toBe(1950);
  expect((await save("PDF")).toString("latin1")).toMatch(/^%PDF-.*\/FontFile2/s);
  const scores = await parquetReadObjects({file: new Uint8Array(await save("model_scores")).buffer, compressors});
  expect(new Set(scores.map(({model}) => model))).toEqual(new Set(["model-h"]));

  await page.keyboard.press("Escape");
  await figure.locator(".chart [data-estimate]").first().click();
  await page.getByRole("button", {name: "Copy as claim"}).click();
  await page.getByText("Copied.").waitFor();
  expect(parse(await page.evaluate(() => navigator.clipboard.readText()))).toMatchObject([
    {study: "ratings", filters: {model: {only: ["model-h"]}}, measure: "gain", value: `${printed}%`, n: 1256},
  ]);
});
