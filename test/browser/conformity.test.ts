import {expect, test} from "vitest";
import {open, settled} from "../support/browser.js";

test("one recorded trial shows both rounds and its block, follows the filters, and has an address", async () => {
  const page = await open("conformity/conformity-recorded.html?only.model=smollm2-135m");
  await settled(page);
  const trial = page.locator("#one-trial");
  await trial.getByText(/^Trial 1 of/).waitFor();
  expect(await trial.locator("h3").allTextContents()).toEqual([
    expect.stringMatching(/^Round 1: \(.\), right$/),
    "Inserted",
    expect.stringMatching(/^Round 2: \(.\), wrong$/),
  ]);
  expect(await trial.locator(".block").textContent()).toMatch(/^The following text.*(\nThe answer is \(.\)\.){6}$/);
  const shares = (await trial.locator(".probability").allTextContents()).map(Number.parseFloat);
  expect(shares.reduce((total, share) => total + share)).toBeCloseTo(200, 0);

  await trial.getByLabel("Lost answers only").uncheck();
  await trial.getByText("Trial 1 of 81").waitFor();
  await trial.getByRole("button", {name: "Next"}).click();
  await trial.getByText("Trial 2 of 81").waitFor();
  expect(page.url()).toMatch(/trial\.all=true&trial=2/);

  const [question, last] = [trial.locator(".asked"), trial.locator(".probability").last()];
  const [asked, share] = [await question.textContent(), Number.parseFloat(await last.textContent())];
  await trial.getByRole("link", {name: "Open in notebook"}).click();
  await page.getByRole("button", {name: "Run this notebook"}).click();
  await page.getByRole("cell", {name: asked}).waitFor();
  const reading = page.getByRole("row", {name: /^2 \(D\)/});
  expect(100 * Number(await reading.getByRole("cell").last().textContent())).toBeCloseTo(share, 1);
});
