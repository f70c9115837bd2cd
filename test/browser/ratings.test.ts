import {expect, test} from "vitest";
import {analyseInPage} from "../../scripts/page-analysis.js";
import {open, settled} from "../support/browser.js";
import {expectReference, referenceAnswers} from "../support/ratings.js";

const PAGE = "ratings/ratings.html";
const seven = referenceAnswers("default-project-seed-7");
const markOf = (page, name) => page.locator(`#figure-gain .chart [aria-label*="${name}"]`);
const percent = ({est}) => `${est < 0 ? "−" : "+"}${Math.abs(est).toFixed(2)}%`;

test("Chromium matches the reference with another fold seed", async () => {
  const page = await open("");
  await page.locator(".headline .chart svg").first().waitFor();
  expectReference(
    "default-project-seed-7",
    (await analyseInPage(page, "ratings", {preset: "as-published", settings: {seed: 7}})).estimates,
    744,
  );
});

test("figures show before the database has loaded, and a failed load can be tried again", async () => {
  const page = await open(PAGE, {
    prepare: (context) => context.route("**/*.parquet*", (route) => route.fulfill({status: 404})),
  });
  expect(await settled(page)).toMatch(/\.parquet could not be loaded \(HTTP 404\)/);
  expect(await page.locator(".result .chart svg").count()).toBeGreaterThanOrEqual(10);
  page.problems.length = 0;
  await page.context().unrouteAll();
  await page.getByRole("button", {name: "Try again"}).click();
  expect(await settled(page)).toMatch(/all 1,796 estimates agree/);
});

test("a stored estimate that the rows do not give is reported, and replaced", async () => {
  const falsify = async (route) => {
    const results = await (await route.fetch()).json();
    results.analysis.estimates[0].value = 99;
    await route.fulfill({json: results});
  };
  const page = await open(PAGE, {prepare: (context) => context.route("**/results.json*", falsify)});
  expect(await settled(page)).toMatch(/^1 of 1,796 estimates differ from the build's/);
  expect(await page.locator("#figure-gain").innerText()).not.toContain("99.00%");
});

test("controls recompute, the newest request wins, and the address holds the state", async () => {
  const page = await open(PAGE);
  await settled(page);
  await page.getByRole("button", {name: "Settings"}).click();
  for (const [label, value] of [
    ["Resamples", "100000"],
    ["Fold seed", "3"],
    ["Resamples", "200"],
    ["Fold seed", "7"],
  ]) {
    await page.getByRole("spinbutton", {name: label}).fill(value);
    await page.getByRole("spinbutton", {name: label}).press("Enter");
  }
  await page.getByRole("button", {name: "Models 8"}).click();
  await page.getByRole("checkbox", {name: "model-a"}).uncheck();
  await page.keyboard.press("Escape");
  expect(await settled(page)).toMatch(/for your view/);
  expect(new URL(page.url()).search).toBe("?set.resamples=200&set.seed=7&without.model=model-a");

  const expectView = async () => {
    await settled(page);
    const gain = percent(seven.models["model-h"].increment.main.fixed.gain);
    expect(await markOf(page, "model-h · Main · Straight").getAttribute("aria-label")).toContain(gain);
    expect(await page.locator("#figure-screening .caption").textContent()).toContain("200 resamples");
  };
  await expectView();
  expect(await markOf(page, "model-a").count()).toBe(0);
  await page.goBack();
  await expect.poll(() => markOf(page, "model-a").count()).toBe(2);
  await page.reload();
  await expectView();
  await page.getByRole("button", {name: "Reset"}).click();
  expect(await settled(page)).toMatch(/agree with the build/);
  expect(new URL(page.url()).search).toBe("");
});

test("the keyboard leads from a mark to its rows and their SQL, and a link reopens them", async () => {
  const page = await open(`${PAGE}?only.wave=2&set.resamples=100`);
  await settled(page);
  await page.locator('#figure-gain .chart [tabindex="0"]').focus();
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  const expectRows = async () => {
    const dialog = page.getByRole("dialog");
    await dialog.getByText("Rows 1–50 of 1,112").waitFor();
    expect(await dialog.locator("section pre").first().textContent()).toMatch(/"wave" = '2'.*model = 'model-b'/s);
  };
  await expectRows();
  await page.reload();
  await expectRows();
});

test("a bad address says what is wrong, and no figure claims to answer it", async () => {
  const page = await open(`${PAGE}?without.model=<b>z</b>`);
  expect(await settled(page)).toContain('No row has the model "<b>z</b>"');
  expect(await page.locator("figure.result:not(.stale)").count()).toBe(0);
});

test("on a dark phone nothing is wider than the screen", async () => {
  const page = await open(`${PAGE}?set.resamples=100`, {viewport: {width: 390, height: 800}, colorScheme: "dark"});
  await settled(page);
  const outside = await page.evaluate(() =>
    [...document.querySelectorAll("main p, .chart text")]
      .filter((part) => part.getBoundingClientRect().right > innerWidth)
      .map((part) => part.textContent),
  );
  expect(outside).toEqual([]);
});
