import {join} from "node:path";
import {csvFormat, range} from "d3";
import {expect, onTestFinished, test} from "vitest";
import {drop} from "../../scripts/drop.js";
import {open} from "../support/browser.js";
import {folderWith} from "../support/cli.js";

/** Every reply helps, and the judge fails half of one model's. */
const ROWS = ["alpha", "beta"].flatMap((arm) =>
  range(12).map((item) => ({
    arm,
    item,
    input: `What is ${item} squared?`,
    reply: `<b class=injected>It is</b> ${item * item}${arm === "alpha" ? "." : "!"}`,
    score: arm === "alpha" ? item % 2 : 1,
  })),
);

async function startLabelling(page, file) {
  await page.locator(".drop-zone").waitFor();
  await drop(page, file);
  await page.getByRole("button", {name: "Label replies"}).click();
  await page.getByLabel("An author").check();
  await page.getByLabel("Your name").fill("Ann");
  await page.keyboard.press("Enter");
}

test("labels are given blind by one key, survive a second tab, and correct the numbers once they are saved", async () => {
  const folder = folderWith({"scores.csv": csvFormat(ROWS)});
  onTestFinished(folder.remove);
  const [scores, labels] = ["scores.csv", "labels.csv"].map((name) => join(folder.path, name));
  const page = await open("compare.html");
  await startLabelling(page, scores);
  const press = async (tab, key, progress) => {
    await tab.locator(".labelling div:not([inert]) > .reading").waitFor();
    await tab.keyboard.press(key);
    await tab.getByText(progress).waitFor();
  };
  const reading = page.locator(".labelling .reading");
  const first = await reading.textContent();
  expect(first).toMatch(/squared\?.*<b class=injected>/s);
  expect(await page.getByRole("dialog").innerText()).not.toMatch(/alpha|beta/);
  await press(page, "n", "1 of 20 labelled.");
  await press(page, "u", "0 of 20 labelled.");
  expect(await reading.textContent()).toBe(first);
  await press(page, "s", "0 of 20 labelled, 1 skipped");
  for (const count of range(1, 8)) await press(page, "y", `${count} of 20 labelled`);

  const other = await page.context().newPage();
  await other.goto(page.url());
  await startLabelling(other, scores);
  await press(other, "y", "8 of 20 labelled, 1 skipped");
  await page.getByText("8 of 20 labelled").waitFor();
  await other.close();

  await page.getByRole("button", {name: "See how the judge does"}).click();
  expect(await page.locator(".own-verdict").textContent()).toMatch(/differ on \d of 8 replies/);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", {name: "Save to a file"}).click(),
  ]);
  await download.saveAs(labels);
  await page.reload();
  await page.locator(".drop-zone").waitFor();
  await drop(page, scores, labels);
  await page.locator("#figure-corrected_score .finding", {hasText: "where the judge alone gives 75.0%"}).waitFor();
  expect(await page.locator("#figure-corrected_score .caption").textContent()).toContain(
    "1 in labels (skipped by the labeller)",
  );
});
