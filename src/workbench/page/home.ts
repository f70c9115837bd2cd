import {html} from "htl";
import {captionOf, countsOf} from "../../publish/caption.js";
import {type Headline, pagePath} from "../../publish/manifest.js";
import {loadStudy} from "../../studies/registry.js";
import {groupBy} from "../../study/group.js";
import type {Study} from "../../study/study.js";
import {fetchManifest, fetchManifestSoFar} from "../browser/site-data.js";
import {notebookLink} from "../notebook/link.js";
import {Session} from "../session.js";
import {ChartView} from "./chart-view.js";
import {followEstimates, sentenceView} from "./estimate-links.js";
import {frontMatter} from "./front-matter.js";
import {problemView} from "./message.js";
import {figureHead} from "./origin.js";

interface Card {
  headline: Headline;
  study: Study;
}

const addressOf = ({headline}: Card): string => `./${pagePath(headline.entry)}.html`;

function cardView(card: Card, isFeatured: boolean): HTMLElement {
  const {entry, analysis, figure: id, finding} = card.headline;
  const session = new Session(card.study, {...card.headline, levels: {}});
  const {wording} = session;
  const figure = card.study.figures[id];
  const chart = (): Node => {
    const view = new ChartView(figure.chart, figure.title);
    view.show(analysis.estimates, wording);
    return html.fragment`${view.element}<p class="caption">${captionOf(figure, analysis.estimates, analysis, wording)}</p>
      <div class="more">${notebookLink(session, id)}</div>`;
  };
  const title = html`<a class="figure-title" href=${addressOf(card)}>${isFeatured ? card.study.question : entry.title}</a>`;
  const element = html`<article class="headline ${isFeatured ? "featured" : ""}">
    ${figureHead(title, entry.origin)}
    <p class="finding">${finding ? sentenceView(finding, wording) : figure.whenAbsent}</p>
    ${finding && isFeatured ? chart() : null}
    <p class="origin">${finding && !isFeatured ? countsOf(analysis.estimates, wording) : null} ${entry.origin.about}</p>
  </article>`;
  return followEstimates(element, session);
}

function waysIn(featured: Card): HTMLElement {
  return html`<nav class="ways-in" aria-label="Ways in">
    <a href=${addressOf(featured)}><strong>Read a study</strong>Your browser recomputes every number, and each leads to the rows behind it.</a>
    <a href="./compare.html"><strong>Drop your results</strong>Evaluation logs or a table of scores become means, intervals and tests.
      They stay on your machine.</a>
    <a href="#start-a-project"><strong>Start a project</strong>Go from a list of questions to a checked paper and an appendix like this one.</a>
  </nav>`;
}

/** Real data first. */
async function cardsOf(entries: Headline[]): Promise<Card[]> {
  const cards = await Promise.all(
    entries.map(async (headline) => ({headline, study: await loadStudy(headline.entry)})),
  );
  const isSimulated = ({headline}: Card): number => Number(headline.entry.origin.kind === "simulated");
  return cards.sort((a, b) => isSimulated(a) - isSimulated(b));
}

function moreResults(cards: Card[]): Node {
  const sections = [...groupBy(cards, ({study}) => study.question)].map(
    ([question, own]) =>
      html`<section class="study"><h3>${question}</h3>${own.map((card) => cardView(card, false))}</section>`,
  );
  return html.fragment`${sections.length > 0 ? html`<h2>More results</h2>` : null}${sections}`;
}

/** For a preview that is still starting. */
function resultsToCome(featured: Card): Node {
  const notice = html`<p class="origin" role="status">The other studies are being analysed, and will appear here.</p>`;
  void fetchManifest()
    .then(({entries}) => cardsOf(entries.filter(({entry}) => entry.name !== featured.headline.entry.name)))
    .then(moreResults, problemView)
    .then((results) => notice.replaceWith(results));
  return notice;
}

/** The project's title, its first real finding, the ways in, and then the headline of each other entry by its question. */
export async function homePage(): Promise<Node> {
  try {
    const {entries, pending, ...paper} = await fetchManifestSoFar();
    const [featured, ...others] = await cardsOf(pending ? entries.slice(0, 1) : entries);
    const rest = pending ? resultsToCome(featured) : moreResults(others);
    return html.fragment`${frontMatter(paper)}${cardView(featured, true)}${waysIn(featured)}${rest}`;
  } catch (error) {
    return problemView(error);
  }
}
