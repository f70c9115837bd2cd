import {html} from "htl";
import type {Origin} from "../../engine/entry.js";
import {KIND_NAMES} from "../../publish/manifest.js";

export function originBadge({kind, about}: Origin): HTMLElement {
  return html`<span class="badge ${kind}" title=${about}>${KIND_NAMES[kind]}</span>`;
}

export function originNote(origin: Origin): HTMLElement {
  return html`<p class="origin">${originBadge(origin)} ${origin.about}</p>`;
}

/** The line over a figure: its title, and the kind of data that it shows. */
export function figureHead(title: string | Node, origin: Origin): HTMLElement {
  const name = typeof title === "string" ? html`<span class="figure-title">${title}</span>` : title;
  return html`<div class="figure-head">${name}${originBadge(origin)}</div>`;
}
