import {html} from "htl";
import type {Entry} from "../../engine/entry.js";
import {checkClaims} from "../../publish/claims/check.js";
import {checkBlocks} from "../../publish/paper/check.js";
import type {Manuscript} from "../../publish/paper/manuscript.js";
import {tallyNumbers} from "../../publish/paper/report.js";
import {type Checked, NUMBER_VERDICTS} from "../../publish/paper/verdict.js";
import {loadStudy} from "../../studies/registry.js";
import {plural} from "../../study/format.js";
import {messageOf} from "../../tables/input-error.js";
import {analyse, startDatabase} from "../browser/data-client.js";
import {fetchClaims, fetchManifest, fetchManuscript} from "../browser/site-data.js";
import {problemView} from "./message.js";
import {originBadge} from "./origin.js";
import {blockView} from "./paper-view.js";

const MEANINGS = {
  confirmed: "the estimate rounds to it",
  wrong: "the data give another value",
  ambiguous: "it is not clear which estimate is meant",
  "not linked": "nothing near it names an estimate",
};
/** The page is drawn at least this often while the numbers are marked. */
const SLICE_MS = 30;

/** The manuscript at once, and its verdicts as soon as the estimates have been recomputed. None comes from the build. */
export async function paperPage(): Promise<Node> {
  try {
    const [manuscript, manifest] = await Promise.all([fetchManuscript(), fetchManifest()]);
    if (!manuscript) return html`<p class="muted">This project names no manuscript.</p>`;
    startDatabase();
    const entries = manifest.entries.map(({entry}) => entry);
    const origins = new Map(entries.map(({origin}) => [origin.kind, origin]));
    const status = html`<div class="status" role="status" data-state="computing">Recomputing in your browser…</div>`;
    const article = html`<article class="manuscript">${manuscript.blocks.map((block) => blockView(block))}</article>`;
    const next = html`<button type="button" hidden onclick=${() => showNext(article)}>Next in doubt</button>`;
    mark(manuscript, entries, article).then(
      (checked) => {
        const has = (verdict: string): boolean => checked.some((one) => one.verdict === verdict);
        status.dataset.state = has("wrong") ? "differs" : "agrees";
        status.textContent = `Checked ${plural(checked.length, "number")} in your browser: ${tallyNumbers(checked)}.`;
        next.textContent = `Next ${has("wrong") ? "wrong" : "ambiguous"} number`;
        next.hidden = !has("wrong") && !has("ambiguous");
      },
      (error) => {
        status.dataset.state = "failed";
        status.textContent = `${messageOf(error)} Reload the page to try again.`;
      },
    );
    return html`<div>
      <ul class="paper-key">${NUMBER_VERDICTS.map(
        (verdict) =>
          html`<li><span class="printed" data-verdict=${verdict}>${verdict}</span> ${MEANINGS[verdict]}</li>`,
      )}</ul>
      <div class="toolbar">${[...origins.values()].map(originBadge)} ${next}${status}</div>
      ${article}
    </div>`;
  } catch (error) {
    return problemView(error);
  }
}

async function mark(manuscript: Manuscript, entries: Entry[], article: HTMLElement): Promise<Checked[]> {
  const analysed = [];
  for (const entry of entries)
    analysed.push({entry, study: await loadStudy(entry), analysis: await analyse(entry, {})});
  const quoting = (await fetchClaims()).filter(({says}) => says);
  const [views, all] = [[...article.children], [] as Checked[][]];
  let drawn = performance.now();
  for (const checked of checkBlocks(manuscript, analysed, await checkClaims(quoting, entries, analyse))) {
    if (checked.length > 0) views[all.length].replaceWith(blockView(manuscript.blocks[all.length], checked));
    all.push(checked);
    if (performance.now() - drawn < SLICE_MS) continue;
    await new Promise((resolve) => setTimeout(resolve));
    drawn = performance.now();
  }
  return all.flat();
}

function showNext(article: HTMLElement): void {
  const marks = (verdict: string): HTMLElement[] => [
    ...article.querySelectorAll<HTMLElement>(`button[data-verdict=${verdict}]`),
  ];
  const all = marks("wrong").length > 0 ? marks("wrong") : marks("ambiguous");
  const at = Number(article.dataset.shown ?? 0);
  article.dataset.shown = String((at + 1) % all.length);
  all[at].scrollIntoView({block: "center"});
  all[at].focus();
}
