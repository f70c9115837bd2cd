import {queryFromView, viewFromQuery} from "../../publish/url-state.js";
import type {Session} from "../session.js";
import {currentQuery, followFragment, hideAddress, watchAddress, writeQuery} from "./address.js";

let shown: {session?: Session; ending: AbortController} | undefined;

/** The session that the page's address speaks of. A page that only quotes studies has none. */
export function pageSession(): Session | undefined {
  return shown?.session;
}

/** Makes a session the page's own, and keeps its view and the address the same, in both directions. */
export function showSession(session: Session | undefined): void {
  shown?.ending.abort();
  shown = {session, ending: new AbortController()};
  hideAddress(session?.entry.isDropped ?? false);
  followFragment();
  if (!session) return;
  const {signal} = shown.ending;
  let agreed =
    session.status.phase === "built" || session.isUnreadable ? undefined : String(queryFromView(session.view));
  watchAddress(() => {
    try {
      const view = viewFromQuery(session.study, currentQuery());
      if (String(queryFromView(view)) === agreed) return;
      agreed = String(queryFromView(view));
      void session.show(view);
    } catch (error) {
      agreed = undefined;
      session.fail(error);
    }
  }, signal);
  session.watch(() => {
    if (session.isUnreadable || String(queryFromView(session.view)) === agreed) return;
    agreed = String(queryFromView(session.view));
    writeQuery(queryFromView(session.view, currentQuery()), {isStep: true});
  }, signal);
}
