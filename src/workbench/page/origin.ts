import {html} from "htl";
import type {Origin} from "../../engine/entry.js";
import {KIND_NAMES} from "../../publish/manifest.js";

export function originBadge({kind, about}: Origin): HTMLElement {
  return html`<span class="badge ${kind}" title=${about}>${KIND_NAMES[kind]}</span>`;
}

export function originNote(origin: Origin): HTMLElement {
  return html`<p class="origin">${originBadge(origin)} ${origin.about}</p>`;
}
