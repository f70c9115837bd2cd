import type {Browser} from "playwright-core";
import {medians, report} from "./timing.js";

// Text, because a TypeScript loader would add helpers that the page does not have.
const WATCH = `window.tasks = [];
new PerformanceObserver((list) => tasks.push(...list.getEntries().map(({duration}) => duration / 1000)))
  .observe({type: "longtask"})`;
const IS_DRAWN = `document.querySelector("[data-state=done]") && !document.querySelector(".result:not(.absent) .chart[aria-busy=true]")`;

/** Opens a study's page, and leaves out three models in turn with the mouse. */
export async function reportLongestTask(browser: Browser, url: string): Promise<void> {
  const page = await browser.newPage({viewport: {width: 1280, height: 900}});
  await page.goto(url);
  await page.locator("[data-state=agrees]").waitFor({timeout: 0});
  await page.getByRole("button", {name: /^Models/}).click();
  await page.evaluate(WATCH);
  const {longest} = await medians(3, {
    longest: async (round) => {
      await page.evaluate("tasks.length = 0");
      await page.locator(".menu:visible input[type=checkbox]").nth(round).uncheck();
      await page.waitForFunction(IS_DRAWN, undefined, {polling: 500});
      return page.evaluate<number>("Math.max(0, ...tasks)");
    },
  });
  report("A model left out: the longest main-thread task, 0 if under 50 ms", longest);
  await page.close();
}
