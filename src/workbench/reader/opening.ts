import {html} from "htl";
import {once} from "../../study/once.js";
import type {Row} from "../../tables/frame.js";
import {writeParameters} from "../page/address.js";
import {followDialog} from "../page/dialog.js";
import {problemView} from "../page/message.js";
import {pageSession} from "../page/page-session.js";
import type {Session} from "../session.js";

/** The ways into and out of the reader of rows. Every study page loads this, and the reader only once it is opened. */

/** The reader's state, less the prefix `read.`. See `ReaderState`. */
type Start = Record<string, string | undefined>;

function readerParameters({table = "", ...others}: Start): Start {
  return {read: table, ...Object.fromEntries(Object.entries(others).map(([key, value]) => [`read.${key}`, value]))};
}

const followReader = once(() =>
  followDialog({
    name: "row-reader",
    subject: (query) => (query.has("read") && pageSession() ? "" : null),
    fill(until) {
      const body = html`<div><p role="status">Loading…</p></div>`;
      import("./reader.js").then(
        ({showReader}) => showReader(pageSession() as Session, body, until),
        () => body.replaceChildren(problemView("The reader could not be loaded. Reload the page.")),
      );
      return html.fragment`<h2 id="row-reader-title">Read the rows</h2>${body}`;
    },
    dismiss: () => writeParameters({}, {isStep: true, clear: ["read"]}),
  }),
);

/** Opens the reader on the page's own rows, in place of any number's dialog. */
export function readerButton(label: string, start: Start = {}): HTMLButtonElement {
  followReader();
  const open = (): void => writeParameters(readerParameters(start), {isStep: true, clear: ["read", "rows"]});
  return html`<button type="button" aria-haspopup="dialog" onclick=${open}>${label}</button>`;
}

/** A part of a study's page that draws one row in the study's own way. The reader chooses the row. */
export interface FullView {
  label: string;
  /** The readings whose rows it can draw. */
  tables: string[];
  element: HTMLElement;
  /** What to put in the address so that it draws this row. */
  parameters(row: Row): Record<string, string>;
}

export const fullViews = new WeakMap<Session, FullView>();

export function showInFull({element, parameters}: FullView, row: Row): void {
  writeParameters(parameters(row), {isStep: true, clear: ["read"]});
  element.closest("details")?.toggleAttribute("open", true);
  element.tabIndex = -1;
  element.focus({preventScroll: true});
  element.scrollIntoView();
}
