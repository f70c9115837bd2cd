import {expect, test} from "vitest";
import {open, settled} from "../support/browser.js";

test("a check streams, can be stopped, and is cleared when the view changes", async () => {
  const page = await open("ratings/ratings.html?set.resamples=200");
  await settled(page);
  const [refits, bound] = ["refits", "equivalence"].map((id) => page.locator(`#check-${id}`));
  await refits.getByRole("button", {name: "Run"}).click();
  await refits.getByText(/Over \d{1,3} such fits/).waitFor();
  await refits.getByRole("button", {name: "Stop"}).click();
  expect(await refits.getByRole("status").textContent()).toBe("Stopped early.");

  await bound.getByRole("button", {name: "Run"}).click();
  await bound.getByText(/^Finished/).waitFor();
  await bound.locator(".finding button").first().click();
  await page.getByRole("dialog").getByText("Rows 1–50 of 1,256").waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("button", {name: "Reset"}).click();
  expect(await page.locator(".check .finding").count()).toBe(0);
});
