import {html} from "htl";
import type {Origin} from "../manifest.js";

const NAMES: Record<Origin["kind"], string> = {
  recorded: "Recorded data",
  imported: "Imported data",
  simulated: "Simulated data",
};

export function originBadge({kind, about}: Origin): HTMLElement {
  return html`<span class="badge ${kind}" title=${about}>${NAMES[kind]}</span>`;
}

export function originNote(origin: Origin): HTMLElement {
  return html`<p class="origin">${originBadge(origin)} ${origin.about}</p>`;
}
