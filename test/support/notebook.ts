import {toLink} from "../../src/workbench/notebook/documents/format.js";

export const linkTo = (cells) => `notebook.html#cells=${toLink(cells)}`;

/** Waits until no cell is at work and every chart is drawn. The runtime reacts to a change on the next frame. */
export async function idle(page) {
  await page.locator(".notebook").waitFor();
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await page.waitForFunction(() => !document.querySelector("main [aria-busy=true]"));
}

/** Replaces a cell's code and runs it. */
export async function rewrite(cell, source) {
  await cell.locator(".cm-content").fill(source);
  await cell.page().keyboard.press("Shift+Enter");
}

/** The text of each cell's editor. */
export function sources(page) {
  return page.$$eval(".cm-content", (editors) =>
    editors.map((editor) => (editor.querySelector(".cm-placeholder") ? "" : editor.textContent)),
  );
}

export async function choose(page, menu, item) {
  await page.getByRole("button", {name: menu, exact: true}).click();
  await page.getByRole("button", {name: item}).click();
}

export async function downloaded(page, item) {
  const [file] = await Promise.all([page.waitForEvent("download"), choose(page, "Share", item)]);
  await page.keyboard.press("Escape");
  return file;
}

/** What each mark of a chart stands for: its keys, value, interval and n. */
export function marksOf(figure) {
  return figure.locator(".chart [data-estimate]").evaluateAll((marks) => marks.map((mark) => mark.ariaLabel));
}
