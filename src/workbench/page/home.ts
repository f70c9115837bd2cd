import {html} from "htl";
import {captionOf} from "../../publish/caption.js";
import {type Headline, pagePath} from "../../publish/manifest.js";
import {loadStudy} from "../../studies/registry.js";
import {groupBy} from "../../study/group.js";
import {fetchManifest} from "../browser/site-data.js";
import {notebookLink} from "../notebook/link.js";
import {Session} from "../session.js";
import {ChartView} from "./chart-view.js";
import {followEstimates, sentenceView} from "./estimate-links.js";
import {frontMatter} from "./front-matter.js";
import {problemView} from "./message.js";
import {originBadge} from "./origin.js";

function headlineView(
  session: Session,
  {entry, analysis, figure: id, finding}: Headline,
  hasChart: boolean,
): HTMLElement {
  const {wording} = session;
  const figure = session.study.figures[id];
  const chart = (): Node => {
    const view = new ChartView(figure.chart, figure.title);
    view.show(analysis.estimates, wording);
    return html.fragment`${view.element}<p class="caption">${captionOf(figure, analysis.estimates, analysis, wording)}</p>
      <div class="more">${notebookLink(session, id)}</div>`;
  };
  const card = html`<article class="headline">
    <div class="figure-head"><h3><a href="./${pagePath(entry)}.html">${entry.title}</a></h3>${originBadge(entry.origin)}</div>
    <p class="finding">${finding ? sentenceView(finding, wording) : figure.whenAbsent}</p>
    ${finding && hasChart ? chart() : null}
  </article>`;
  return followEstimates(card, session);
}

/** The project's title, then each study's question with the headline of each of its data sets. */
export async function homePage(): Promise<Node> {
  try {
    const {entries, ...paper} = await fetchManifest();
    const loaded = await Promise.all(
      entries.map(async (headline) => ({headline, study: await loadStudy(headline.entry)})),
    );
    const sections = [...groupBy(loaded, ({study}) => study.question)].map(([question, own]) => {
      const cards = own.map(({headline, study}, index) =>
        headlineView(new Session(study, {...headline, levels: {}}), headline, index === 0),
      );
      return html`<section class="study"><h2>${question}</h2>${cards}</section>`;
    });
    return html.fragment`${frontMatter(paper)}${sections}`;
  } catch (error) {
    return problemView(error);
  }
}
