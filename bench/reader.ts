import {writeFileSync} from "node:fs";
import {join} from "node:path";
import {csvFormat} from "d3-dsv";
import type {Page} from "playwright-core";
import {Random} from "../src/stats/random.js";
import {scratchFolder, withSite} from "./support/site.js";
import {medians, report, SEED} from "./support/timing.js";

const [MODELS, CONDITIONS, ITEMS] = [5, 4, 5000];
const WORDS_IN_TEXT = 80;

/** 100,000 replies, no two alike, to 20,000 prompts. Made-up words have English's commonest letters, and Zipf's frequencies. */
function simulate(random: Random): {words: string[]; rows: Record<string, string | number>[]} {
  const words = Array.from({length: 5000}, () =>
    Array.from({length: 2 + random.integer(8)}, () => random.pick("eeettaaooiinnsshrdlcum")).join(""),
  );
  const text = (): string =>
    Array.from({length: WORDS_IN_TEXT}, () => words[Math.floor(words.length ** random.uniform()) - 1]).join(" ");
  const prompts = Array.from({length: CONDITIONS * ITEMS}, text);
  const rows = Array.from({length: MODELS * prompts.length}, (_, row) => ({
    model: `model-${Math.floor(row / prompts.length)}`,
    condition: `condition-${row % CONDITIONS}`,
    item: Math.floor((row % prompts.length) / CONDITIONS),
    correct: Number(random.chance(0.7)),
    prompt: prompts[row % prompts.length],
    reply: text(),
  }));
  return {words, rows};
}

/** Seconds from running `action` in the page until the frame after the reader's answer. It is text, so that no loader adds to it. */
function answerTime(page: Page, action: string): Promise<number> {
  return page.evaluate(`new Promise((done) => {
    const $ = (selector) => document.querySelector(selector);
    const set = (selector, value, type) => Object.assign($(selector), {value}).dispatchEvent(new Event(type));
    const start = performance.now();
    ${action};
    new MutationObserver((_, observer) => {
      if (!$(".row-reader > [aria-busy=false]")) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
    }).observe(document.body, {subtree: true, attributeFilter: ["aria-busy"]});
  })`);
}

/** What a reader waits for in the reader of rows. Each search's count is checked against a plain scan. */
export async function run(): Promise<void> {
  const {words, rows} = simulate(new Random(SEED));
  const trials = join(scratchFolder(), "trials.csv");
  writeFileSync(trials, csvFormat(rows));
  const design = {
    item: "item",
    factors: ["model", "condition"],
    outcomes: {correct: "correct"},
    show: ["prompt", "reply"],
  };
  await withSite([{study: "experiment", sources: {trials}, design}], async ({url, browser}) => {
    const page = await browser.newPage({viewport: {width: 1280, height: 900}});
    await page.goto(`${url}experiment/experiment.html`);
    await page.locator("[data-state=agrees]").waitFor({timeout: 300_000});
    report(
      "Opening the reader, which reads all the text once",
      await answerTime(page, `$(".toolbar [aria-haspopup=dialog]").click()`),
    );
    const search = async (...terms: string[]): Promise<number> => {
      const seconds = await answerTime(page, `set(".search-bar input", "${terms.join(" ").toUpperCase()}", "input")`);
      const expected = rows.filter(({prompt, reply}) =>
        terms.every((term) => `${prompt} ${reply}`.includes(term)),
      ).length;
      const shown = /of ([\d,]+)/.exec(await page.locator(".row-reader .pager").innerText())?.[1] ?? "0";
      if (Number(shown.replaceAll(",", "")) !== expected)
        throw new Error(`"${terms}" found ${shown} rows, and not ${expected}.`);
      return seconds;
    };
    const waits = await medians(5, {
      "A word that no text has": (round) => search(`eatx${"abcde"[round]}`),
      "A rare word": (round) => search(words.filter(({length}) => length > 5)[2000 + round]),
      "Two common words": (round) => search(words[round], words[10 + round]),
      "Choosing a model": (round) => answerTime(page, `set("[name='is.model']", "model-${round}", "change")`),
      "The next page": () => answerTime(page, `$("[aria-label='Next rows']").click()`),
      "One item side by side": () => answerTime(page, `$(".opener").click()`),
      "Back to all rows": async () => {
        await answerTime(page, `$(".row-reader .item").parentNode.firstChild.click()`);
        return answerTime(page, `$(".scope button").click()`);
      },
    });
    for (const [work, seconds] of Object.entries(waits)) report(work, seconds);
  });
}
