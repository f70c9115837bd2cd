import {expect, test} from "vitest";
import {open, settled} from "../support/browser.js";

test("the checkpoints are compared against the baseline that the address names", async () => {
  const page = await open("belief/belief-sat.html?set.baseline=answer-aug");
  await settled(page);
  expect(await page.locator("#figure-checkpoint_gains .finding").textContent()).toContain("differs from answer-aug by");
  expect(await page.locator("#figure-context_kl .finding").textContent()).toMatch(/at least .* cover/s);
  expect(await page.locator("#figure-table:not([hidden])").count()).toBe(0);
});
