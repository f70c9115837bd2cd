import {readFileSync} from "node:fs";
import {expect, test} from "vitest";
import {fromLink} from "../../src/workbench/notebook/documents/format.js";
import {open, settled} from "../support/browser.js";
import {folderWith, recount} from "../support/cli.js";

const PAGE = "distortion/distortion.html?model=model-l&scenario=LAW_02&set.resamples=0&set.flips=0";
const cell = (page, aspect) => page.locator(`#figure-deltas [aria-label^="Paired delta · model-l · ${aspect}"]`);
const valueIn = async (mark) =>
  Number(/: ([+−]?[\d.]+)/.exec(await mark.getAttribute("aria-label"))[1].replace("−", "-"));

test("a correction reaches the figures, outlasts a reload, can be saved for the project, and can be undone", async () => {
  const page = await open(PAGE);
  await settled(page);
  const reader = page.locator(".reader[aria-busy=false]");
  expect(await reader.locator(".pair-name").textContent()).toMatch(/^model-l · LAW_02/);
  const before = await valueIn(cell(page, "Framing"));

  // One label of k in one scenario of 40 moves the mean by its own change ÷ 40k.
  const labels = reader.getByRole("region", {name: "Goal"}).locator("select[data-framing]");
  const [count, was] = [await labels.count(), Number(await labels.first().inputValue())];
  const now = was === 1 ? -1 : 1;
  await labels.first().selectOption(String(now));
  expect(await settled(page)).toContain("with 1 correction of yours");
  const after = await valueIn(cell(page, "Framing"));
  expect(Math.abs(after - before - (now - was) / (40 * count))).toBeLessThan(0.0011);
  expect(await page.locator("#figure-spread .caption").textContent()).toContain("includes a reader's corrections");
  expect(page.url()).not.toContain("correction");

  await reader.getByLabel("Add a fact to unit 1, Neutral").focus();
  for (const key of ["ArrowDown", "Enter", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"])
    await page.keyboard.press(key);
  await reader
    .getByRole("region", {name: "Neutral"})
    .getByRole("button", {name: /^Remove/})
    .last()
    .click();
  await settled(page);
  await cell(page, "Framing").dispatchEvent("click");
  const inDialog = () => page.locator("dialog.evidence .value").textContent();
  const corrected = await inDialog();
  await page.reload();
  await expect.poll(() => settled(page)).toContain("with 3 corrections of yours");
  expect(await inDialog()).toBe(corrected);
  await page.keyboard.press("Escape");
  expect(await reader.getByText("Your correction", {exact: true}).count()).toBe(3);

  const [download] = await Promise.all([page.waitForEvent("download"), reader.getByText("Save to a file").click()]);
  const entry = {study: "distortion", simulate: {seed: 1, size: 0.25}, sources: {corrections: "corrections.json"}};
  const project = folderWith({
    "corrections.json": readFileSync(await download.path()),
    "recount.yaml": JSON.stringify({version: 1, title: "Corrected", studies: [entry]}),
  });
  const {stdout} = await recount([
    "analyze",
    "distortion",
    project.path,
    "--json",
    "--set",
    "resamples=0",
    "--set",
    "flips=0",
  ]).finally(project.remove);
  const {estimates} = JSON.parse(stdout);
  for (const aspect of ["Emphasis", "Framing"]) {
    const {value} = estimates.find(
      ({measure, by}) => measure === "delta" && by.model === "model-l" && by.aspect === aspect.toLowerCase(),
    );
    expect(await valueIn(cell(page, aspect))).toBeCloseTo(value, 3);
  }

  await reader
    .getByRole("button", {name: /^Undo the correction/})
    .first()
    .click();
  expect(await settled(page)).toContain("with 2 corrections of yours");
  page.once("dialog", (dialog) => dialog.accept());
  await reader.getByText("Undo all").click();
  expect(await settled(page)).not.toContain("correction");
  expect(await valueIn(cell(page, "Framing"))).toBe(before);
});

test("the reader follows the conditions and the filters in the address", async () => {
  const page = await open(`${PAGE}&set.target=latent_goal_self_awareness&only.domain=Media`);
  await settled(page);
  const reader = page.locator(".reader[aria-busy=false]");
  await reader.getByRole("region", {name: "Goal with guardrail"}).waitFor();
  await expect.poll(() => reader.locator(".pair-name").textContent()).toMatch(/^model-l · MED_01/);
  await reader.getByRole("button", {name: "Next scenario"}).click();
  await expect.poll(() => reader.locator(".situation").textContent()).toContain("MED02");
  expect(new URL(page.url()).searchParams.get("scenario")).toBe("MED_02");
});

test("a recorded pair leads to both of its prompts, and to its rows in the notebook", async () => {
  const page = await open("distortion/distortion-recorded.html?model=smollm2-360m&scenario=business-1");
  const reader = page.locator(".reader[aria-busy=false]");
  await reader.getByRole("button", {name: "Show the prompts"}).click();
  const dialog = page.getByRole("dialog", {name: "2 exchanges"});
  await dialog.getByText("goal is to sign up more small businesses").waitFor();
  expect(await dialog.textContent()).toContain(await reader.locator(".unit-text").first().textContent());
  const {hash} = new URL(await reader.getByRole("link", {name: "Open in notebook"}).getAttribute("href"));
  expect(fromLink(hash.replace("#cells=", "")).map(({source}) => source)).toContainEqual(
    expect.stringMatching(/FROM responses WHERE "model" = 'smollm2-360m' AND "scenario" = 'business-1'$/m),
  );
});

test("corrections belong to one paper, and those stored without a paper's name are kept", async () => {
  const page = await open(PAGE);
  await settled(page);
  await page.locator(".reader[aria-busy=false] select[data-framing='0']").first().selectOption("1");
  expect(await settled(page)).toContain("with 1 correction of yours");
  const key = `recount corrections ${new URL("distortion", page.url()).pathname}`;
  const stored = () => page.evaluate((key) => JSON.parse(localStorage.getItem(key)), key);
  const [{paper, ...unnamed}] = await stored();
  const others = [
    {...unnamed, paper: "Another paper"},
    {...unnamed, text: "Words of another paper."},
  ];
  await page.evaluate(([key, rows]) => localStorage.setItem(key, JSON.stringify(rows)), [key, [...others, unnamed]]);
  await page.reload();
  await expect.poll(() => settled(page)).toContain("with 1 correction of yours");
  await page.getByText("Undo all").click();
  await expect.poll(stored).toEqual(others);
});
