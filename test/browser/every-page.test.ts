import axe from "axe-core";
import {globSync} from "tinyglobby";
import {expect, test} from "vitest";
import {STUDY_IDS} from "../../src/studies/registry.js";
import {open, settled, site} from "../support/browser.js";

test.each(globSync("**/*.html", {cwd: site.folder, ignore: ["_file/**"]}).sort())(
  "%s opens under a sub-path with no error, no outside request and no serious barrier",
  async (path) => {
    const page = await open(path);
    await page.locator("h1").first().waitFor();
    if (STUDY_IDS.includes(path.split("/")[0])) {
      expect(await settled(page)).toMatch(/all [\d,]+ estimates agree with the build/);
      expect(await page.locator(".result .chart svg").count()).toBeGreaterThan(0);
    }
    await page.waitForFunction(() => !document.querySelector("observablehq-loading"));
    expect(await page.locator(".observablehq--error, .problem").allTextContents()).toEqual([]);
    expect(await page.locator("main").innerText()).not.toMatch(/\bNaN\b|\[object /);
    await page.evaluate(axe.source);
    const {violations} = await page.evaluate("axe.run({resultTypes: ['violations']})");
    const serious = violations.filter(({impact}) => impact === "serious" || impact === "critical");
    expect(serious.map(({id, nodes}) => `${id}: ${nodes[0].html.slice(0, 200)}`)).toEqual([]);
  },
);
