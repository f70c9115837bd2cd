import {html} from "htl";
import {NUMBER_VERDICTS} from "../../publish/paper/verdict.js";
import {startDatabase, withTables} from "../browser/data-client.js";
import {fetchClaims, fetchManifest, fetchManuscript} from "../browser/site-data.js";
import {checkStatus, problemView} from "./message.js";
import {originBadge} from "./origin.js";
import {blockView} from "./paper-view.js";

const MEANINGS = {
  confirmed: "the estimate rounds to it",
  wrong: "the data give another value",
  ambiguous: "it is not clear which estimate is meant",
  "not linked": "nothing near it names an estimate",
};
/** The page answers the reader between each lot of this many paragraphs and tables. */
const BLOCKS_AT_ONCE = 100;

/** The manuscript at once, and its verdicts as soon as the estimates have been recomputed. None comes from the build. */
export async function paperPage(): Promise<Node> {
  try {
    const [manuscript, manifest, claims] = await Promise.all([fetchManuscript(), fetchManifest(), fetchClaims()]);
    if (!manuscript) return html`<p class="muted">This project names no manuscript.</p>`;
    startDatabase();
    const entries = manifest.entries.map(({entry}) => entry);
    const origins = new Map(entries.map(({origin}) => [origin.kind, origin]));
    const views = manuscript.blocks.map((block) => blockView(block));
    const article = html`<article class="manuscript">${views}</article>`;
    const inDoubt = html`<span>`;
    const status = checkStatus("Recomputing in your browser…", async () => {
      for (const entry of entries) await withTables(entry, async () => {}, {needsText: false});
      const {marks, text} = await startDatabase().connection.call((service) =>
        service.checkPaper({manuscript, entries, claims}),
      );
      for (const [place, own] of marks.entries()) {
        if (own.length > 0) views[place].replaceWith(blockView(manuscript.blocks[place], own));
        if (place % BLOCKS_AT_ONCE === 0) await new Promise((resolve) => setTimeout(resolve));
      }
      const [wrong, ambiguous] = ["wrong", "ambiguous"].map((verdict) => stepper(article, verdict));
      inDoubt.append(wrong ?? ambiguous ?? "");
      return {agrees: !wrong, text};
    });
    return html`<div>
      <ul class="bare paper-key">${NUMBER_VERDICTS.map(
        (verdict) =>
          html`<li><span class="printed" data-verdict=${verdict}>${verdict}</span> ${MEANINGS[verdict]}</li>`,
      )}</ul>
      <div class="toolbar">${[...origins.values()].map(originBadge)} ${inDoubt}${status}</div>
      ${article}
    </div>`;
  } catch (error) {
    return problemView(error);
  }
}

/** A button that leads to each number with this verdict in turn, if there is any. */
function stepper(article: HTMLElement, verdict: string): HTMLElement | undefined {
  const numbers = article.querySelectorAll<HTMLElement>(`button[data-verdict=${verdict}]`);
  let shown = 0;
  const showNext = (): void => {
    const number = numbers[shown++ % numbers.length];
    number.scrollIntoView({block: "center"});
    number.focus();
  };
  return numbers.length > 0
    ? html`<button type="button" onclick=${showNext}>Next ${verdict} number</button>`
    : undefined;
}
