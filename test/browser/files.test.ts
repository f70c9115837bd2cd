import {readFileSync} from "node:fs";
import {join} from "node:path";
import {gzipSync} from "node:zlib";
import {unzipSync} from "fflate";
import {expect, onTestFinished, test} from "vitest";
import {drop} from "../../scripts/drop.js";
import {open, settled} from "../support/browser.js";
import {folderWith, ROOT, recount} from "../support/cli.js";

const HTML = '<img src=x onerror="window.hit=1"><b class=injected>x</b>';
const SQL = "'); DROP TABLE samples; --";

function onDisk(files) {
  const folder = folderWith(files);
  onTestFinished(folder.remove);
  return {...folder, at: (name) => join(folder.path, name)};
}

/** Opens a page and notes every request, its workers' too. */
async function watched(path) {
  const requests = [];
  const page = await open(path, {
    prepare: async (context) => void context.on("request", (request) => requests.push(request)),
  });
  return Object.assign(page, {urls: () => requests.map((request) => request.url()), requests: () => requests});
}

/** The page asked for nothing but its own code and data, ran no markup, and kept its address. */
async function expectPrivate(page) {
  const isOwnFile = (request) =>
    request.method() === "GET" &&
    /^(blob|data):|^[^?]*(\/_(import|node|observablehq|file)\/|\.html$)[^?]*(\?v=version\.\w+\.txt)?$/.test(
      request.url(),
    );
  expect(
    page
      .requests()
      .filter((request) => !isOwnFile(request))
      .map((request) => request.url()),
  ).toEqual([]);
  expect(await page.evaluate(() => [window.hit, document.querySelectorAll(".injected").length])).toEqual([
    undefined,
    0,
  ]);
}

const finding = (page, figure) => page.locator(`#figure-${figure} .finding`).textContent();

test("a dropped file is mapped and analysed, and its recount.yaml gives the same on the command line", async () => {
  const rows = Array.from(
    {length: 60},
    (_, item) =>
      `"${HTML.replaceAll('"', '""')}";0${item};${1 + (item % 6)},5;${1 + (((item * item + item / 2) % 5) | 0)};9`,
  );
  const text = ["Pilot scores", "", `LLM;Story;"${SQL}";<i class=injected>share</i>;tokens`, ...rows].join("\r\n");
  const folder = onDisk({"pilot.csv": Buffer.from(`\ufeff${text}`, "utf16le")});
  const page = await watched("ratings/ratings.html");
  await settled(page);
  const before = await finding(page, "reconstruction");
  expect(page.urls().filter((url) => /files-dialog|file-worker|read-file|fflate|hyparquet|\/yaml@/.test(url))).toEqual(
    [],
  );

  await drop(page, folder.at("pilot.csv"));
  const dialog = page.getByRole("dialog");
  await dialog.getByText("60 rows, 5 columns").waitFor();
  const field = (name) => dialog.getByLabel(name, {exact: true});
  expect(await Promise.all(["model", "item", "base"].map((name) => field(name).inputValue()))).toEqual([
    "LLM",
    "Story",
    SQL,
  ]);
  await field("focal").selectOption("LLM");
  await dialog.getByRole("button", {name: "Show the results"}).click();
  expect(await dialog.getByRole("alert").textContent()).toMatch(/pilot\.csv, row 4, column "LLM": .* is not a number/);
  await field("focal").selectOption("<i class=injected>share</i>");
  await dialog.getByRole("button", {name: "Show the results"}).click();
  await dialog.getByText("The scale is not set").waitFor();
  await field("scale").fill("1, 7");
  folder.write("recount.yaml", await dialog.getByLabel("recount.yaml").textContent());
  await dialog.getByRole("button", {name: "Show the results"}).click();
  await page.getByText("From pilot.csv.").waitFor();
  await settled(page);

  const {estimates} = JSON.parse((await recount(["analyze", "ratings", folder.path, "--json"])).stdout);
  const {by} = estimates.find(({measure}) => measure === "reconstruction_r2");
  expect(by.model).toBe(HTML);
  await page.locator("#figure-reconstruction .chart [data-estimate]").first().dispatchEvent("click");
  await page.locator("dialog.evidence td").first().waitFor();
  const shown = Number.parseFloat((await page.locator("dialog.evidence .value").textContent()).replace("−", "-"));
  expect(estimates.filter(({measure}) => measure === "reconstruction_r2").map(({value}) => value * 100)).toContainEqual(
    expect.closeTo(shown, 0.9),
  );
  expect(new URL(page.url()).search).toBe("");
  await page.keyboard.press("Escape");
  await expectPrivate(page);

  await page.getByRole("button", {name: "Back to the project's data"}).click();
  expect(await finding(page, "reconstruction")).toBe(before);
});

test("two logs are compared, and their names and replies stay text", async () => {
  const log = (model, isRight) => {
    const samples = Array.from({length: 12}, (_, id) => ({
      id,
      input: `Question ${id}`,
      output: {choices: [{message: {content: `${HTML}${SQL}`}}]},
      scores: {match: {value: isRight(id) ? "C" : "I"}},
    }));
    return JSON.stringify({version: 2, eval: {task: HTML, model}, samples});
  };
  const folder = onDisk({"a.json": log(SQL, (id) => id < 3), "b.json": log(HTML, (id) => id < 10)});
  const page = await watched("compare.html");
  await page.locator(".drop-zone").waitFor();
  await drop(page, folder.at("a.json"));
  expect(await page.getByRole("alert").textContent()).toMatch(/only the arm .* Add a second run/);
  await drop(page, folder.at("b.json"));
  await page.getByText("1–7 of 7").waitFor();
  // Seven of twelve items change, all one way: p = 2 / 2^7.
  expect(await finding(page, "difference")).toContain(
    `On “match”, ${HTML} scores higher than ${SQL}: the difference is +58.3\u00a0pp, over 12 items. That is more than chance would explain (p = 0.016, McNemar's exact test)`,
  );
  expect(await page.locator(".pair .reply").allTextContents()).toEqual(new Array(14).fill(`${HTML}${SQL}`));
  await page.getByRole("button", {name: "Swap"}).click();
  await expect.poll(() => finding(page, "difference")).toContain("−58.3");
  await settled(page);
  expect(new URL(page.url()).search).toBe("");
  await expectPrivate(page);
});

test("a table's design is proposed and kept, a second file adds to it, and the saved project has the page's numbers", async () => {
  const table = (model, right) => {
    const rows = Array.from(
      {length: 80},
      (_, row) =>
        `${model},${row >> 2},${["plain", "stern"][row & 1]},${(row >> 1) & 1},${row < right ? "PASS" : "FAIL"}`,
    );
    return ["LLM,qid,tone,epoch,verdict", ...rows].join("\n");
  };
  const folder = onDisk({"one/results.csv": table("a", 30), "two/results.csv": table("bb", 70)});
  const page = await watched("compare.html");
  await page.locator(".drop-zone").waitFor();
  await drop(page, folder.at("one/results.csv"));
  const dialog = page.getByRole("dialog");
  await dialog.getByText("2 tones × 20 items × 2 repeats; none missing").waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("button", {name: "Continue with your files"}).click();
  expect(await dialog.getByLabel("Role of tone").inputValue()).toBe("factor");
  await page.keyboard.press("Escape");
  await drop(page, folder.at("two/results.csv"));
  await dialog.getByText("2 llms × 2 tones × 20 items × 2 repeats").waitFor();
  await dialog.getByRole("button", {name: "Show the results"}).click();
  await page.getByText("From results (2).csv, results.csv.").waitFor();
  await settled(page);
  expect(await page.locator("#figure-table_verdict").textContent()).toContain("87.5%");

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", {name: "Save as a project"}).click(),
  ]);
  const project = onDisk(unzipSync(readFileSync(await download.path())));
  const {estimates} = JSON.parse((await recount(["analyze", "experiment", project.path, "--json"])).stdout);
  expect(estimates.find(({measure, by}) => measure === "mean" && by.LLM === "bb" && by.tone === "plain").value).toBe(
    0.875,
  );
  await expectPrivate(page);
});

test("a folder, a workbook, gzip and a log become tables of the notebook", async () => {
  const folder = onDisk({
    "my scores.csv.gz": gzipSync(`id,"${SQL}"\n007,<b class=injected>x</b>\n`),
    "bad.csv": "a,b\n1,2,3\n1,2\n",
  });
  const fixtures = ["partitioned", "workbook.xlsx", "zstandard.eval"].map((name) =>
    join(ROOT, "test/tables/fixtures", name),
  );
  const page = await watched("notebook.html");
  await page.locator(".notebook").waitFor();
  await drop(page, ...fixtures, folder.at("my scores.csv.gz"), folder.at("bad.csv"));
  const result = (table) =>
    page
      .locator(".cells > *", {hasText: `FROM ${table}`})
      .locator("table")
      .first()
      .textContent();
  expect(await result("my_scores")).toMatch(/DROP TABLE samples.*007<b class=injected>/s);
  expect(await result("partitioned")).toMatch(/b, large.*modèle a/s);
  expect(await result("scores")).toContain("modèle a010");
  expect(await result("logs")).toContain("zstandard.eval");
  expect(await page.locator(".toolbar .problem").textContent()).toContain("bad.csv, row 2 has 3 cells");
  await expectPrivate(page);
});
