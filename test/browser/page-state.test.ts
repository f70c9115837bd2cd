import {expect, test} from "vitest";
import {open, settled} from "../support/browser.js";

const PAGE = "ratings/ratings.html?set.resamples=100";
const dialogOf = (page) => page.locator("dialog.evidence");
const valueIn = (page) => dialogOf(page).locator(".value").textContent();

test("a check that is run during a recomputation follows the new view, and its points have addresses", async () => {
  const page = await open(PAGE + [1, 2, 3, 4, 5, 6].map((group) => `&only.group=g00${group}`).join(""));
  await settled(page);
  const check = page.locator("#check-specifications");
  const [, model] = /(model-\w)/.exec(await check.locator("select").inputValue());
  await page.getByRole("button", {name: /^Models/}).click();
  // In one task, so that Run comes before any of the recomputation.
  await page.evaluate((model) => {
    document.querySelector(`.menu input[value=${model}]`).click();
    document.querySelector("#check-specifications .run button").click();
    document.querySelector(".menu:popover-open").hidePopover();
    document.querySelector("#check-specifications").closest("details")?.toggleAttribute("open", true);
  }, model);
  await check.getByText(/^Finished/).waitFor();
  expect(await check.locator("select").inputValue()).not.toContain(model);

  await check.scrollIntoViewIfNeeded();
  const point = check.locator('.chart [aria-label*="Without"]').first();
  const label = await point.getAttribute("aria-label");
  expect(label).not.toContain(model);
  await point.dispatchEvent("click");
  expect(label).toContain(await valueIn(page));
  await page.reload();
  expect(label).toContain(await valueIn(page));
  await dialogOf(page)
    .getByText(`of ${/n = ([\d,]+)/.exec(label)[1]}`)
    .waitFor();
});

test("Back takes open menus and dialogs with it, and the menus offer only what works", async () => {
  const page = await open(PAGE);
  await settled(page);
  await page.getByRole("button", {name: /^Models/}).click();
  const box = page.getByRole("checkbox", {name: "model-a"});
  await box.uncheck();
  await page.goBack();
  await expect.poll(() => box.isChecked()).toBe(true);
  await page.goForward();
  await settled(page);
  await page.keyboard.press("Escape");
  await page.locator("#figure-gain .chart [data-estimate]").first().dispatchEvent("click");
  const value = await valueIn(page);
  await page.goBack();
  await dialogOf(page).waitFor({state: "detached"});
  await page.goForward();
  expect(await valueIn(page)).toBe(value);
  await page.keyboard.press("Escape");

  await page.getByRole("button", {name: /^Groups/}).click();
  await page.locator(".menu:popover-open button:disabled").first().waitFor();
  await page.getByRole("button", {name: "Settings"}).click();
  await expect
    .poll(() => page.getByLabel("Reference format").locator("option:enabled").allTextContents())
    .toHaveLength(1);
  await page.getByRole("spinbutton", {name: "Resamples"}).fill("1");
  await page.keyboard.press("Enter");
  expect(page.url()).toContain("resamples=100");

  await page.getByRole("button", {name: /^Formats/}).click();
  await page.getByRole("button", {name: /^Only separate/i}).click();
  await settled(page);
  const drawn = await page
    .locator("#figure-gain .chart [data-estimate]")
    .evaluateAll((marks) => marks.map((mark) => mark.ariaLabel));
  const models = new Set(drawn.map((name) => /model-\w/.exec(name)[0]));
  await page.getByRole("button", {name: `Models ${models.size} of 8`}).waitFor();
  await page.getByRole("button", {name: "Settings"}).click();
  expect(await page.getByLabel("Reference format").inputValue()).toBe("separate");
});

test("on a phone, a bad address offers Reset in sight, a link finds its heading, and a number of the home page reopens", async () => {
  const page = await open("ratings/ratings.html?preset=nonsense", {viewport: {width: 390, height: 800}});
  expect(await settled(page)).toContain("no preset");
  expect(await page.getByRole("button", {name: "Try again"}).count()).toBe(0);
  const reset = page.getByRole("button", {name: "Reset"});
  const {x, width} = await reset.boundingBox();
  expect(x + width).toBeLessThan(390);
  await reset.click();
  expect(new URL(page.url()).search).toBe("");

  const heading = await page.locator("main h2[id]").last().getAttribute("id");
  await page.goto(new URL(`${PAGE}#${heading}`, new URL("..", page.url())).href);
  await settled(page);
  const top = () => page.locator(`#${heading}`).evaluate((element) => element.getBoundingClientRect().top);
  await expect.poll(async () => Math.abs((await top()) - 400)).toBeLessThan(400);

  await page.locator("#observablehq-sidebar-toggle").click();
  await page.locator("#observablehq-sidebar a").first().click();
  await page.locator("main button.number").first().click();
  const value = await valueIn(page);
  await page.reload();
  expect(await valueIn(page)).toBe(value);
});

test("the reader narrows to a number's rows, searches the prompts, and sets an item side by side, all from the keyboard", async () => {
  const page = await open("ratings/ratings-recorded.html");
  await settled(page);
  const mark = page.locator('.chart [aria-label*="smollm2-360m"]').first();
  const [, n] = /n = (\d+)/.exec(await mark.getAttribute("aria-label"));
  await mark.dispatchEvent("click");
  await page.getByRole("button", {name: "Search and read these rows"}).press("Enter");
  const reader = page.locator("dialog.row-reader");
  await reader.getByText(`Rows 1–20 of ${n}`).waitFor();

  // Only the prompts, which no table holds, have these words.
  await page.keyboard.type('"how BELIEVABLE"');
  await reader.locator("[aria-busy=false] mark", {hasText: "How believable"}).first().waitFor();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight"]) await page.keyboard.press(key);
  await reader.getByText(`Rows 21–40 of ${n}`).waitFor();
  const item = await reader.locator(".opener").nth(1).textContent();
  await page.keyboard.press("Enter");
  await page.reload();
  await reader.getByRole("heading", {name: item}).waitFor();
  expect(await reader.locator(".item").textContent()).toMatch(/smollm2-135m.*smollm2-360m/s);
  await page.goBack();
  await reader.getByText(`Rows 21–40 of ${n}`).waitFor();
  expect(await reader.getByRole("searchbox").inputValue()).toBe('"how BELIEVABLE"');
  await page.keyboard.press("Escape");
  await expect.poll(() => new URL(page.url()).search).toBe("");
});
