import {html} from "htl";
import {queryFromView} from "../../publish/url-state.js";
import type {Estimate} from "../../study/estimate.js";
import {SITE_ROOT} from "../browser/site.js";
import type {Session} from "../session.js";
import {leaveSettings} from "./local-settings.js";

/** Study pages load this file, so it must not import the editor or the cells. */

const NOTEBOOK = new URL("notebook.html", SITE_ROOT);

export const SUBJECT_PREFIX = "subject.";

export function notebookLink(session: Session, figure: string): HTMLElement {
  return linkTo(session, {figure});
}

/** For a fragility check's figure. A specification curve has a `subject`: the estimate that it follows. */
export function checkLink(session: Session, check: string, subject?: Estimate): HTMLElement {
  const keys = subject ? Object.entries({measure: subject.measure, ...subject.by}) : [];
  return linkTo(session, {check, ...Object.fromEntries(keys.map(([key, value]) => [SUBJECT_PREFIX + key, value]))});
}

/** The link names the figure and the view, and carries no code. */
function linkTo(session: Session, target: Record<string, string>): HTMLElement {
  const link = html<HTMLAnchorElement>`<a class="open-in-notebook" hidden=${session.entry.isDropped}>Open in notebook</a>`;
  let local: Session["local"];
  const query = new URLSearchParams({study: session.entry.name, ...target});
  session.watch(() => {
    if (!session.local) query.delete("local");
    else if (session.local !== local) query.set("local", leaveSettings(session.entry.name, session.local.settings));
    local = session.local;
    link.href = `${NOTEBOOK}?${queryFromView(session.view, query)}`;
  });
  return link;
}
