import {expect, test} from "vitest";
import {open, settled} from "../support/browser.js";

test("one fact is shown in full, and the main table follows the bucket size", async () => {
  const page = await open("belief/belief-recorded.html?fact=paris&set.bucket_percent=20");
  await settled(page);
  await page.locator("details.fold").evaluateAll((folds) => folds.map((fold) => fold.toggleAttribute("open", true)));
  const pool = Number(
    /of which (\d+) are in a model's pool/.exec(await page.locator("#figure-steps .finding").textContent())[1],
  );
  // What is off screen is not laid out, and has no visible text.
  await page.locator("#figure-table").scrollIntoViewIfNeeded();
  await expect.poll(() => page.locator("#figure-table tbody").innerText()).toContain(`n = ${Math.floor(pool / 5)}`);
  expect(await page.locator("#figure-gaps .finding").innerText()).toContain("too few to support a finding");

  const view = page.locator("#figure-fact");
  await view.scrollIntoViewIfNeeded();
  await expect.poll(() => view.locator(".fact-question").innerText()).toBe("What is the capital of France? Paris");
  expect(await view.locator(".neighbourhood g").count()).toBe(1 + 5);
  expect(await view.locator("details", {hasText: "No pressure"}).locator("li").count()).toBe(10);
  const unanimous = view.locator("details", {hasText: "6 of 6 peers wrong"}).first();
  await unanimous.locator("summary").click();
  expect(await unanimous.locator("pre").innerText()).toContain("- Lyon\n".repeat(6));

  await view.getByRole("button", {name: "Choose another"}).click();
  await page.getByRole("searchbox").fill('"capital of japan"');
  await page.locator(".found > li", {hasText: "Japan"}).getByRole("button", {name: "Fact in full"}).first().click();
  await view.locator(".fact-question", {hasText: "Japan"}).waitFor();
  expect(page.url()).toContain("fact=tokyo");
});
