import axe from "axe-core";
import {globSync} from "tinyglobby";
import {expect, test} from "vitest";
import {STUDY_IDS} from "../../src/studies/registry.js";
import {open, settled, site} from "../support/browser.js";

/** The labels that leave their chart or run into each other. It runs in the page. */
function misplacedLabels() {
  return [...document.querySelectorAll(".chart > svg")].flatMap((svg) => {
    const frame = svg.getBoundingClientRect();
    const labels = [...svg.querySelectorAll("text")].map((text) => ({text, box: text.getBoundingClientRect()}));
    const overlap = (a, b) =>
      Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
    return labels
      .filter(
        ({box}, index) =>
          box.left < frame.left - 1 ||
          box.right > frame.right + 1 ||
          labels.slice(0, index).some((other) => overlap(box, other.box)),
      )
      .map(({text}) => `${svg.ariaLabel}: ${text.textContent}`);
  });
}

test.each(globSync("**/*.html", {cwd: site.folder, ignore: ["_file/**"]}).sort())(
  "%s opens under a sub-path with no error, no outside request, no clipped label and no serious barrier",
  async (path) => {
    const page = await open(path);
    await page.locator("h1").first().waitFor();
    if (STUDY_IDS.includes(path.split("/")[0])) {
      expect(await settled(page)).toMatch(/all [\d,]+ estimates agree with the build/);
      expect(await page.locator(".result .chart svg").count()).toBeGreaterThan(0);
    }
    await page.waitForFunction(() => !document.querySelector("observablehq-loading"));
    // The checks below must see what is off screen too.
    await page.addStyleTag({content: "* {content-visibility: visible !important}"});
    expect(await page.locator(".observablehq--error, .problem").allTextContents()).toEqual([]);
    expect(await page.locator("main").innerText()).not.toMatch(/\bNaN\b|\[object /);
    // A figure is dimmed until its rows have come, which would count as too little contrast.
    await page.waitForFunction(() =>
      [...document.querySelectorAll("figure")].every(
        (figure) => !figure.checkVisibility() || getComputedStyle(figure).opacity === "1",
      ),
    );
    await page.evaluate(axe.source);
    const {violations} = await page.evaluate("axe.run({resultTypes: ['violations']})");
    const serious = violations.filter(({impact}) => impact === "serious" || impact === "critical");
    expect(serious.map(({id, nodes}) => `${id}: ${nodes[0].html.slice(0, 200)}`)).toEqual([]);
    expect(await page.evaluate(misplacedLabels)).toEqual([]);
    await page.setViewportSize({width: 390, height: 800});
    await page.waitForFunction(() =>
      [...document.querySelectorAll(".chart > svg")].every(
        (svg) => !svg.checkVisibility() || Number(svg.getAttribute("width")) < 390,
      ),
    );
    expect(await page.evaluate(misplacedLabels)).toEqual([]);
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await page.emulateMedia({media: "print"});
    expect(await page.locator("button:not(.number):visible, .chart:empty:visible").count()).toBe(0);
  },
);
