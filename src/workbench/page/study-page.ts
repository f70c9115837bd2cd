import {html} from "htl";
import {queryFromView, viewFromQuery} from "../../publish/url-state.js";
import {isDefaultView} from "../../study/view.js";
import {OwnFiles} from "../drop/own-files.js";
import {Session} from "../session.js";
import {currentQuery, writeQuery} from "./address.js";
import {restoreEvidence} from "./evidence.js";
import {figureView} from "./figure-view.js";
import {fragilityView} from "./fragility.js";
import {problemView} from "./message.js";
import {originNote} from "./origin.js";
import {rowCounts} from "./row-counts.js";
import {toolbar} from "./toolbar.js";

/** The parts that a study's Markdown page sets between its paragraphs. */
export interface StudyPage {
  /** The title, the data's origin and the toolbar. */
  header(): Node;
  figure(id: string): Node;
  /** The specification curve and the study's own checks, each run on request. */
  fragility(): Node;
  /** Rows read, used and left out. */
  rows(): Node;
  /** A part that only this study has. */
  widget(make: (session: Session) => Node): Node;
}

/** Keeps the session's view and the page's address the same, in both directions. */
async function followAddress(session: Session): Promise<void> {
  let applied: string | undefined;
  const read = async (): Promise<void> => {
    try {
      const view = viewFromQuery(session.study, currentQuery());
      // A link to a heading is a step in the history too.
      if (String(queryFromView(view)) === applied) return;
      applied = String(queryFromView(view));
      const shown = session.show(view);
      if (!isDefaultView(view)) await shown;
      restoreEvidence(session);
    } catch (error) {
      applied = undefined;
      session.fail(error);
    }
  };
  addEventListener("popstate", read);
  let {view} = session;
  session.watch(() => {
    const isNew = view !== session.view && session.status.phase !== "failed";
    view = session.view;
    if (!isNew || String(queryFromView(view)) === applied) return;
    applied = String(queryFromView(view));
    writeQuery(queryFromView(view, currentQuery()), {isStep: true});
  });
  await read();
}

export function headerOf(session: Session, files: OwnFiles): Node {
  const {study, entry} = session;
  return html.fragment`<header class="study-head">
    <h1>${entry.title}</h1>
    <p class="question">${study.question}</p>
    ${study.paper && html`<p class="credit">Method after <a href=${study.paper.url}>${study.paper.citation}</a>.</p>`}
    ${originNote(entry.origin)}${files.invitation()}
  </header>${toolbar(session)}`;
}

export async function studyPage(name: string): Promise<StudyPage> {
  try {
    const session = await Session.open(name);
    document.title = document.title.replace(/^[^|]*?(?= \||$)/, () => session.entry.title);
    void followAddress(session);
    const files = new OwnFiles(session.study, session);
    const widget: StudyPage["widget"] = (make) => files.slot(make);
    return {
      header: () => widget((shown) => headerOf(shown, files)),
      figure: (id) => widget((shown) => figureView(shown, id)),
      fragility: () => widget(fragilityView),
      rows: () => widget(rowCounts),
      widget,
    };
  } catch (error) {
    const nothing = (): Node => new Text();
    return {header: () => problemView(error), figure: nothing, fragility: nothing, rows: nothing, widget: nothing};
  }
}
