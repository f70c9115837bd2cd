import {html} from "htl";
import type {Session} from "../session.js";
import {queryFromView} from "../url-state.js";

/** Study pages load this file, so it imports nothing else of the notebook. */

// Framework serves this module from _import/workbench/notebook/, however deep the page that uses it lies.
const NOTEBOOK = new URL("../../../notebook.html", import.meta.url);

/** The link names the figure and the view, and carries no code. */
export function notebookLink(session: Session, figure: string): HTMLElement {
  const link = html<HTMLAnchorElement>`<a class="open-in-notebook">Open in notebook</a>`;
  session.watch(() => {
    link.href = `${NOTEBOOK}?${queryFromView(session.view, new URLSearchParams({study: session.entry.name, figure}))}`;
  });
  return link;
}
