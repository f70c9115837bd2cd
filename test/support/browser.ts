import {afterAll, expect, inject, onTestFinished} from "vitest";
import {launchChromium} from "../../scripts/chromium.js";

/** The default project, built: {folder, url}. */
export const site = inject("site");

let browser = null;
afterAll(async () => (await browser)?.close());

/**
 * Opens a page in a new browser profile. The test fails if the page throws, logs an error or asks another origin for
 * anything, unless it empties `page.problems` first. `prepare` gets the context before the page loads.
 */
export async function open(path, {prepare = async (_context) => {}, ...options} = {}) {
  browser ??= launchChromium();
  const context = await (await browser).newContext({viewport: {width: 1280, height: 900}, ...options});
  context.setDefaultTimeout(90_000);
  const url = new URL(path, site.url);
  const problems = [];
  context.on("weberror", (error) => problems.push(error.error().message));
  context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  context.on("request", (request) => {
    const {protocol, origin} = new URL(request.url());
    if (/^(http|ws)/.test(protocol) && origin !== url.origin) problems.push(`asked for ${request.url()}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  await prepare(context);
  const page = await context.newPage();
  await page.goto(url.href);
  return Object.assign(page, {problems});
}

/** Waits until a study page has finished computing and drawing, and gives its status line. */
export async function settled(page) {
  const status = page.locator(
    ".status:is([data-state=agrees], [data-state=differs], [data-state=done], [data-state=failed])",
  );
  await status.waitFor();
  await page.waitForFunction(() => !document.querySelector(".result:not(.absent, .stale) .chart[aria-busy=true]"));
  return status.getByRole("status").textContent();
}
