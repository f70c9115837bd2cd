import {html} from "htl";
import {SITE_ROOT} from "../browser/site.js";
import type {Session} from "../session.js";
import {queryFromView} from "../url-state.js";
import {leaveSettings} from "./local-settings.js";

/** Study pages load this file, so it must not import the editor or the cells. */

const NOTEBOOK = new URL("notebook.html", SITE_ROOT);

/** The link names the figure and the view, and carries no code. */
export function notebookLink(session: Session, figure: string): HTMLElement {
  const link = html<HTMLAnchorElement>`<a class="open-in-notebook" hidden=${session.entry.isDropped}>Open in notebook</a>`;
  let local: Session["local"];
  const query = new URLSearchParams({study: session.entry.name, figure});
  session.watch(() => {
    if (!session.local) query.delete("local");
    else if (session.local !== local) query.set("local", leaveSettings(session.entry.name, session.local.settings));
    local = session.local;
    link.href = `${NOTEBOOK}?${queryFromView(session.view, query)}`;
  });
  return link;
}
