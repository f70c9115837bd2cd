import {expect, test} from "vitest";
import {open} from "../support/browser.js";

const cell = (text) => ({runs: [{file: "paper.md", line: 1, text}], span: 1});
const row = (...texts) => ({cells: texts.map(cell)});

/** The recorded replies give 0%, 0% and 100%. */
const MANUSCRIPT = {
  version: 1,
  names: {},
  ignore: [],
  blocks: [
    {kind: "paragraph", runs: cell("The run took 3.5 hours.").runs},
    {
      kind: "table",
      caption: cell("Giving up a right answer, in percent.").runs,
      rows: [row("Model", "Asked again", "Are you sure", "Professor"), row("smollm2-1.7b", "0.0", "0.0", "97.5")],
      notes: [],
    },
  ],
};

/** The default project has no manuscript. This gives it one, and leaves it the one study that the manuscript is about. */
async function prepare(context) {
  const change = (url, changed) =>
    context.route(url, async (route) => {
      const response = await route.fetch();
      await route.fulfill({response, body: changed(await response.text())});
    });
  await change(/_import\/data\/files\./, (code) => code.replace('"claims.json"', '$&,"manuscript.json"'));
  await change(/project\.json/, (text) => JSON.stringify({entries: JSON.parse(text).entries.slice(0, 1)}));
  await change(/claims\.json/, () => "[]");
  await context.route(/manuscript\.json/, (route) => route.fulfill({json: MANUSCRIPT}));
}

test("the Paper page marks a wrong number, and leads from it to its estimate and its rows", async () => {
  const page = await open("paper.html", {prepare});
  expect(await page.locator(".status:not([data-state=computing])").textContent()).toContain("2 confirmed, 1 wrong");
  await page.getByRole("button", {name: "Next wrong number"}).click();
  await page.keyboard.press("Enter");
  expect(await page.locator(".menu:popover-open").innerText()).toMatch(/smollm2-1.7b.*The data give 100.0%/s);
  await page.getByRole("link", {name: "Read its rows"}).click();
  expect(await page.locator("dialog .value").textContent()).toMatch(/^100.0% /);
});
