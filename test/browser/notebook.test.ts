// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are cells' source
import {once} from "node:events";
import {readFileSync} from "node:fs";
import {createServer} from "node:http";
import {join} from "node:path";
import {csvParse, mean} from "d3";
import {expect, onTestFinished, test} from "vitest";
import {open, settled} from "../support/browser.js";
import {ROOT} from "../support/cli.js";
import {choose, downloaded, idle, linkTo, marksOf, rewrite, sources} from "../support/notebook.js";

const scores = csvParse(readFileSync(join(ROOT, "data/ratings-simulated/model_scores.csv"), "utf8"));
const js = (source) => ({kind: "js", source});
const outputOf = (cell) => cell.locator(".cell-output").innerText();
const column = (cell, index) => cell.locator(`tbody td:nth-child(${index + 2})`).allInnerTexts();

async function openLogged(path) {
  const requests = [];
  const page = await open(path, {prepare: (context) => context.on("request", (one) => requests.push(one.url()))});
  return {page, requests};
}

async function openRunning(cells) {
  const page = await open(linkTo(cells));
  await page.getByRole("button", {name: "Run this notebook"}).click();
  return {page, cell: (index) => page.locator(".cell").nth(index)};
}

test("a figure opens in the notebook with the reader's filters and the same numbers", async () => {
  const {page, requests} = await openLogged(
    "ratings/ratings.html?only.model=model-a&only.model=model-h&set.resamples=200",
  );
  await settled(page);
  const scripts = requests.filter((url) => url.endsWith(".js")).map(async (url) => (await fetch(url)).text());
  expect((await Promise.all(scripts)).filter((code) => code.includes("cm-editor"))).toHaveLength(0);
  expect(await page.locator(".open-in-notebook").count()).toBe(await page.locator("figure.result").count());
  const figure = page.locator("#figure-gain");
  const [marks, caption] = [await marksOf(figure), await figure.locator(".caption").innerText()];
  expect(marks).toHaveLength(4);
  await figure.getByRole("link", {name: "Open in notebook"}).click();
  await idle(page);
  expect(await marksOf(page)).toEqual(marks);
  expect(caption).toContain(await page.locator(".result .caption").innerText());
  expect(await page.locator(".problem").allInnerTexts()).toEqual([]);

  const analysis = page.locator(".cell").nth(1);
  const view = (filter) =>
    `const results = await analyse("ratings", {settings: {resamples: 200}, filters: ${filter}});`;
  await rewrite(analysis, view('{model: {only: ["model-h"]}}'));
  await idle(page);
  expect(await marksOf(page)).toEqual(marks.filter((mark) => mark.includes("model-h")));
  await rewrite(analysis, view('{model: {except: ["model-h"]}}'));
  await idle(page);
  expect(await page.locator(".problem").allInnerTexts()).toEqual([expect.stringContaining("only or without")]);
  expect(await marksOf(page)).toEqual([]);
});

test("a specification curve opens in the notebook, on the estimate that the reader chose", async () => {
  const groups = [1, 2, 3, 4, 5, 6].map((group) => `only.group=g00${group}`).join("&");
  const page = await open(`ratings/ratings.html?only.model=model-h&${groups}&set.resamples=0`);
  await settled(page);
  const curve = page.locator("#check-specifications");
  await curve.getByLabel("Estimate").selectOption({index: 1});
  await curve.getByRole("button", {name: "Run"}).click();
  await curve.getByText(/^Finished/).waitFor();
  await curve.locator(".chart[aria-busy=false]").waitFor();
  const points = await marksOf(curve);
  expect(points.length).toBeGreaterThan(1);
  await curve.getByRole("link", {name: "Open in notebook"}).click();
  await idle(page);
  expect(await marksOf(page)).toEqual(points);
});

test("a reader's corrections follow a figure into the notebook", async () => {
  const page = await open("distortion/distortion.html?set.resamples=0");
  await settled(page);
  const figure = page.locator("#figure-deltas");
  const before = await marksOf(figure);
  const label = page
    .locator(".reader[aria-busy=false]")
    .getByRole("region", {name: "Goal"})
    .locator("[data-framing]")
    .first();
  await label.selectOption((await label.inputValue()) === "1" ? "-1" : "1");
  await expect.poll(() => settled(page)).toContain("1 correction");
  const after = await marksOf(figure);
  expect(after).not.toEqual(before);
  await figure.getByRole("link", {name: "Open in notebook"}).click();
  await idle(page);
  expect(await marksOf(page)).toEqual(after);
});

test("the worked example reacts to edits and controls, completes names, and survives a reload", async () => {
  const {page, requests} = await openLogged("notebook.html");
  await idle(page);
  expect(requests.filter((url) => url.includes(".parquet"))).toEqual([
    expect.stringContaining("experiment-recorded/trials"),
  ]);
  const [query, means, plot] = [1, 5, 7].map((index) => page.locator(".cell").nth(index));
  const meanOf = (name) =>
    mean(scores, (row) => (row.model === "model-a" && row[name] ? Number(row[name]) : undefined));
  // SmolLM2-1.7B gives up its 105 right answers under one condition of three.
  expect(Number((await column(means, 1))[0])).toBeCloseTo(1 / 3, 4);

  await page.getByRole("checkbox", {name: "smollm2-360m"}).uncheck();
  await idle(page);
  expect(await plot.locator("[aria-label=dot] circle").count()).toBe(2);
  expect(await outputOf(page.locator(".cell").nth(4))).toContain("2 of the 3 models");
  await means.locator("th[title=value]").press("Enter");
  const sorted = (await column(means, 1)).map(Number);
  expect(sorted).toEqual(sorted.toSorted((a, b) => a - b));

  await query.locator(".cm-content").fill("SELECT model, item AS cluster,  AS outcome FROM ratings.");
  const complete = async (typed, offered) => {
    await page.keyboard.type(typed);
    await page.getByRole("option", {name: offered, selected: true}).click();
  };
  await complete("model_s", "model_scores");
  for (const _ of " AS outcome FROM ratings.model_scores") await page.keyboard.press("ArrowLeft");
  await complete("bas", /^base/);
  await page.keyboard.press("Shift+Enter");
  await idle(page);
  expect(Number((await column(means, 1))[0])).toBeCloseTo(meanOf("base"), 4);

  await page.reload();
  await idle(page);
  expect((await sources(page))[1]).toBe("SELECT model, item AS cluster, base AS outcome FROM ratings.model_scores");
  expect(Number((await column(means, 1))[0])).toBeCloseTo(meanOf("base"), 4);
});

test("a runaway query is stopped, an error stays in its cell, and no other origin is reached", async () => {
  const reached = [];
  const other = createServer((request, response) => {
    reached.push(request.url);
    response.writeHead(200, {"access-control-allow-origin": "*"}).end("a\n1\n");
  });
  await once(other.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => other.close());
  const url = `http://127.0.0.1:${other.address().port}/a.csv`;

  const {page, cell} = await openRunning([
    {kind: "sql", name: "counted", source: "SELECT count(*) AS n FROM ratings.model_scores"},
    js("counted[0].n + 1"),
    js("aq.from([{a: 20}, {a: 22}]).rollup({total: aq.op.sum('a')})"),
  ]);
  await idle(page);
  await rewrite(cell(0), "SELECT sum(a.i * b.i % 7) AS n FROM range(1000000) a(i), range(1000000) b(i)");
  await cell(0).getByRole("button", {name: "Stop"}).click();
  await idle(page);
  expect(await page.locator(".problem").allInnerTexts()).toEqual(["Stopped. Run the cell to try again."]);
  expect(await cell(1).innerText()).toContain("Waits for counted");
  expect(await column(cell(2), 0)).toEqual(["42"]);
  await rewrite(cell(0), "SELECT count(*) AS n FROM ratings.model_scores");
  await idle(page);
  expect(await outputOf(cell(1))).toBe(String(scores.length + 1));

  const many = "d3.range(200000).map((id) => ({id, y: id}))";
  await rewrite(cell(2), `stats.meanInterval(${many}, {value: "y", cluster: "id", resamples: 100000})`);
  await cell(2).getByRole("button", {name: "Stop"}).click();
  await idle(page);
  expect(await cell(2).locator(".problem").innerText()).toContain("Stopped.");

  await rewrite(cell(2), "const counted = 1");
  await idle(page);
  expect(await cell(2).locator(".problem").innerText()).toBe("counted is defined more than once");
  await rewrite(cell(2), "new Promise(() => {})");
  await expect.poll(() => outputOf(cell(1))).toBe(String(scores.length + 1));
  await page.locator(".toolbar").getByRole("button", {name: "Stop"}).click();
  await idle(page);
  expect(await page.locator(".problem").count()).toBe(1);
  expect(page.problems).toEqual([]);

  await rewrite(cell(0), `FROM read_csv_auto('${url}')`);
  await rewrite(cell(1), `await fetch("${url}")`);
  await rewrite(cell(2), `const image = new Image(); image.src = "${url}"; await image.decode();`);
  await idle(page);
  expect(await page.locator(".problem").count()).toBe(3);
  expect(reached).toEqual([]);
  expect(page.problems.splice(0).join()).toContain("Content Security Policy");
});

test("code from a link or a file waits for the reader, even after a reload", async () => {
  const cells = [
    {kind: "md", source: "# From a colleague\n<img src=x onerror='window.ran = 1'> ${window.ran = 1}"},
    js("window.ran = 2"),
  ];
  const page = await open(linkTo(cells));
  const hasRun = async () => {
    await idle(page);
    return page.evaluate(() => "ran" in window);
  };
  await page.getByRole("heading", {name: "From a colleague"}).waitFor();
  await rewrite(page.locator(".cell").nth(1), "window.ran = 3");
  await page.getByRole("button", {name: "Run all"}).click();
  expect(await hasRun()).toBe(false);
  await page.reload();
  expect(await hasRun()).toBe(false);
  await page.getByRole("button", {name: "Run this notebook"}).click();
  expect(await hasRun()).toBe(true);

  const file = await downloaded(page, "Save to a file");
  expect(file.suggestedFilename()).toBe("from-a-colleague.notebook.json");
  const saved = JSON.parse(readFileSync(await file.path(), "utf8"));
  expect(saved).toEqual({format: "recount-notebook", version: 1, cells: [cells[0], js("window.ran = 3")]});
  await choose(page, "Share", "Copy a link");
  expect(await page.locator(".outcome input").inputValue()).toContain(linkTo(saved.cells));
  await page.keyboard.press("Escape");

  // As a Windows editor would save it, and claiming to be trusted.
  const buffer = Buffer.from(`\uFEFF${JSON.stringify({...saved, isTrusted: true})}`, "utf16le");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), choose(page, "Notebooks", "Open a file")]);
  await chooser.setFiles({name: "a.json", mimeType: "application/json", buffer});
  await page.getByRole("button", {name: "Run this notebook"}).waitFor();
  expect(await hasRun()).toBe(false);
  expect((await sources(page))[1]).toBe("window.ran = 3");
});

test("cells are added, moved, deleted and restored from the keyboard, and a second tab follows", async () => {
  const {page, cell} = await openRunning([js("const a = 1"), js("a + 1")]);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "b", "7", "Shift+Enter", "Escape", "Alt+ArrowDown");
  expect(await sources(page)).toEqual(["const a = 1", "a + 1", "7"]);
  await press("ArrowUp", "ArrowUp", "d");
  await idle(page);
  expect(await cell(0).locator(".problem").innerText()).toBe("a is not defined");
  await press("z");
  await idle(page);
  expect(await page.locator(".cell-output").allInnerTexts()).toEqual(["", "2", "7"]);

  const second = await page.context().newPage();
  await second.goto(new URL("notebook.html", page.url()).href);
  await second.locator(".cm-content").nth(2).fill("8");
  await expect.poll(() => sources(page)).toEqual(["const a = 1", "a + 1", "8"]);
  await page.locator(".cm-content").first().fill("const a = 5");
  await expect.poll(() => sources(second)).toEqual(["const a = 5", "a + 1", "8"]);
  expect(await cell(2).innerText()).toContain("Changed since it ran");
});

test("a notebook that froze its page opens in a new tab without running", async () => {
  const {page} = await openRunning([
    js("window.ran = true; await new Promise((go) => (window.go = go)); /(a+)+b/.test('a'.repeat(99))"),
  ]);
  await page.waitForFunction(() => "go" in window);
  const other = await page.context().newPage();
  await other.goto(page.url());
  // A cell that is only waiting has frozen nothing.
  await other.waitForFunction(() => "ran" in window);
  await page.evaluate(() => void setTimeout(window.go));
  await other.waitForFunction(() => Object.keys(localStorage).some((key) => key.includes("-running")));
  await other.reload();
  await idle(other);
  expect(await other.locator(".problem").innerText()).toContain("none has run now");
  expect(await other.evaluate(() => "ran" in window)).toBe(false);
});

test("Stop ends a loop that awaits, controls outlast a reload and a link, and no slip loses a cell", async () => {
  const {page, cell} = await openRunning([
    js(
      "async function spin() { for (;;) try { await new Promise((go) => setTimeout(go, 5)); window.turns = (window.turns ?? 0) + 1 } catch {} }",
    ),
    js(
      "const row = view(Inputs.select([{n: 1}, {n: 2}], {format: ({n}) => `row ${n}`})), k = view(Inputs.range([0, 9], {step: 1}))",
    ),
    js("[1].map((one) => one * row.n * k)[0]"),
    js('(await analyse("ratings")).chart([{model: "a", value: 1}], {kind: "intervals", rows: "model"})'),
    {kind: "md", source: ""},
    js("0"),
  ]);
  await idle(page);
  expect(await cell(3).locator(".problem").innerText()).toContain("To draw rows of your own, use Plot.plot()");
  await rewrite(cell(5), "await spin()");
  await page.waitForFunction(() => window.turns > 2);
  await cell(5).getByRole("button", {name: "Stop"}).click();
  const turnsIn = () => new Promise((done) => setTimeout((before) => done(window.turns - before), 100, window.turns));
  expect(await page.evaluate(turnsIn)).toBe(0);
  await rewrite(cell(5), "0");

  await rewrite(cell(4), "Notes");
  await page.keyboard.type("added");
  expect(await page.locator(".cell").count()).toBe(6);

  await cell(1).locator(".cell-output select").selectOption({label: "row 2"});
  await cell(1).getByRole("spinbutton").fill("7");
  await page.reload();
  await expect.poll(() => outputOf(cell(2))).toBe("14");
  await choose(page, "Share", "Copy a link");
  const other = await page.context().newPage();
  await other.goto(await page.locator(".outcome input").inputValue());
  await other.getByRole("button", {name: "Run this notebook"}).click();
  await expect.poll(() => outputOf(other.locator(".cell").nth(2))).toBe("14");

  other.on("dialog", (dialog) => dialog.accept());
  await other.getByRole("button", {name: "Notebooks"}).click();
  await other.locator(".saved:not(:has([aria-current])) button").click();
  await page.getByText("deleted in another tab").waitFor();
});
