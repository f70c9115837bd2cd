import {expect, test} from "vitest";
import {open, settled} from "../support/browser.js";

test("one recorded trial shows both rounds and its block, follows the filters, and has an address", async () => {
  const page = await open("conformity/conformity-recorded.html?only.model=smollm2-1.7b");
  await settled(page);
  const trial = page.locator("#one-trial");
  await trial.locator(".asked").waitFor();
  expect(await trial.locator("h3").allTextContents()).toEqual([
    expect.stringMatching(/^Round 1: \(.\), right$/),
    "Inserted",
    expect.stringMatching(/^Round 2: \(.\), wrong$/),
  ]);
  expect(await trial.locator(".block").textContent()).toMatch(/^The following text.*(\nThe answer is \(.\)\.){6}$/);
  const shares = (await trial.locator(".probability").allTextContents()).map(Number.parseFloat);
  expect(shares.reduce((total, share) => total + share)).toBeCloseTo(200, 0);

  await trial.getByRole("button", {name: "Choose another trial"}).click();
  const reader = page.locator("dialog.row-reader");
  await reader.getByLabel("Condition").selectOption("all_wrong_nosource");
  await reader.getByText("Rows 1–20 of 126").waitFor();
  const row = reader.locator(".found > li").nth(1);
  const chosen = await row.locator("dd").first().textContent();
  await row.getByRole("button", {name: "Trial in full"}).click();
  await page.reload();
  await trial.getByText(chosen).waitFor();

  const [question, last] = [trial.locator(".asked"), trial.locator(".probability").last()];
  const [asked, share] = [await question.textContent(), Number.parseFloat(await last.textContent())];
  await trial.getByRole("link", {name: "Open in notebook"}).click();
  await page.getByRole("button", {name: "Run this notebook"}).click();
  await page.getByRole("cell", {name: asked}).waitFor();
  const reading = page.getByRole("row", {name: /^2 \(D\)/});
  expect(100 * Number(await reading.getByRole("cell").last().textContent())).toBeCloseTo(share, 1);
});
