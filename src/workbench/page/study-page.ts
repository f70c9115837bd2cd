import {html} from "htl";
import {figuresOf} from "../../publish/manifest.js";
import {OwnFiles} from "../drop/own-files.js";
import {Session} from "../session.js";
import {figureView} from "./figure-view.js";
import {fragilityView} from "./fragility.js";
import {problemView} from "./message.js";
import {originNote} from "./origin.js";
import {showSession} from "./page-session.js";
import {rowCounts} from "./row-counts.js";
import {opensPage, summaryView} from "./summary-view.js";
import {toolbar} from "./toolbar.js";

/** As in styles/article.css. */
const EMPTIED = ":is(section, .fold):has(.left-out):not(:has(.result))";

/** The parts that a study's Markdown page sets between its paragraphs. */
export interface StudyPage {
  /** The title, the data's origin, the leading figure, a summary of the findings, and the toolbar. */
  header(): Node;
  /** A `<section>` or a fold whose figures the entry's `figures:` all leaves out is hidden, with its prose. */
  figure(id: string): Node;
  /** All of the entry's figures but the one that the header shows. */
  figures(): Node;
  /** The specification curve and the study's own checks, each run on request. */
  fragility(): Node;
  /** Rows read, used and left out. */
  rows(): Node;
  /** A part that only this study has. */
  widget(make: (session: Session) => Node): Node;
}

export function headerOf(session: Session, files: OwnFiles): Node {
  const {study, entry} = session;
  return html.fragment`<header class="study-head">
    <h1>${entry.title}</h1>
    <p class="question">${study.question}</p>
    ${study.paper && html`<p class="credit">Method after <a href=${study.paper.url}>${study.paper.citation}</a>.</p>`}
    ${originNote(entry.origin)}${files.invitation()}
  </header>${summaryView(session)}${toolbar(session)}`;
}

/** The style sheet hides the sections that hold only left-out figures, and the table of contents follows it. */
function chosenFigure(session: Session, id: string): Node {
  setTimeout(() => {
    for (const link of document.querySelectorAll<HTMLAnchorElement>("#observablehq-toc li > a")) {
      const heading = document.getElementById(decodeURIComponent(link.hash.slice(1)));
      (link.parentElement as HTMLElement).hidden = Boolean(heading?.closest(EMPTIED));
    }
  });
  if (session.entry.figures?.includes(id) === false) return html`<span class="left-out" hidden>`;
  if (!opensPage(session, id)) return figureView(session, id);
  return html`<a class="result drawn-above" href="#figure-${id}">↑ ${session.study.figures[id].title}</a>`;
}

function allFigures(session: Session): Node {
  const others = figuresOf(session.study, session.entry).filter(([id]) => !opensPage(session, id));
  return html.fragment`${others.map(([id]) => figureView(session, id))}`;
}

export async function studyPage(name: string): Promise<StudyPage> {
  const session = await Session.open(name).catch(problemView);
  if (!(session instanceof Session)) {
    const nothing = (): Node => new Text();
    return {
      header: () => session,
      figure: nothing,
      figures: nothing,
      fragility: nothing,
      rows: nothing,
      widget: nothing,
    };
  }
  document.title = document.title.replace(/^[^|]*?(?= \||$)/, () => session.entry.title);
  showSession(session);
  const files = new OwnFiles(session.study, session);
  const widget: StudyPage["widget"] = (make) => files.slot(make);
  return {
    header: () => widget((shown) => headerOf(shown, files)),
    figure: (id) => widget((shown) => chosenFigure(shown, id)),
    figures: () => widget(allFigures),
    fragility: () => widget(fragilityView),
    rows: () => widget(rowCounts),
    widget,
  };
}
