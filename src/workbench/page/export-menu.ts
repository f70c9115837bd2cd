import {html} from "htl";
import type {Session} from "../session.js";
import {menu} from "./menu.js";
import {problemView} from "./message.js";

/** Saves a figure as the reader sees it. The code that writes files loads when the menu first opens. */
export function exportMenu(session: Session, id: string): HTMLElement {
  return menu(html`<button type="button" class="quiet">Export</button>`, "Export", () => {
    const panel = html`<div class="exports">`;
    import("./export-choices.js").then(
      ({exportChoices}) => panel.append(exportChoices(session, id)),
      (error) => panel.append(problemView(error)),
    );
    return panel;
  });
}
