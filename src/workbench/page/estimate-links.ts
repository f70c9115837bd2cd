import {html} from "htl";
import {LINKED, link, linkedEstimate} from "../../charts/marks.js";
import type {Wording} from "../../charts/wording.js";
import {type Estimate, isShortfall} from "../../study/estimate.js";
import {asPrinted, type Sentence} from "../../study/sentence.js";
import type {Session} from "../session.js";
import {followEvidence, showEvidence} from "./evidence.js";

/** An estimate's value, as a button. Within `followEstimates` it leads to the rows. */
export function estimateButton(estimate: Estimate, wording: Wording): HTMLElement {
  return link(html`<button type="button" class="number">${wording.value(estimate)}</button>`, estimate);
}

export function sentenceView(finding: Sentence, wording: Wording): (string | HTMLElement)[] {
  const sentence = asPrinted(finding, wording.study.measures);
  // A line may break after a button, which would put a comma at the start of the next.
  const signAfter = (at: number): string => {
    const [own, next] = [sentence[at], sentence[at + 1]];
    return typeof own === "object" && typeof next === "string" ? (/^[.,;:)]+/.exec(next)?.[0] ?? "") : "";
  };
  return sentence.map((part, at) => {
    if (isShortfall(part)) return html`<small>${part}</small>`;
    if (typeof part === "string") return part.slice(signAfter(at - 1).length);
    return html`<span class="unbroken">${estimateButton(part, wording)}${signAfter(at)}</span>`;
  });
}

let tooltip: HTMLElement | undefined;

function hideTooltip(): void {
  tooltip?.remove();
}

function showTooltip(target: EventTarget | null, wording: Wording): void {
  hideTooltip();
  const estimate = linkedEstimate(target);
  if (!estimate) return;
  tooltip = document.body.appendChild(html`<div class="tooltip" aria-hidden="true">
    <div class="muted">${wording.name(estimate)}</div>
    <strong>${wording.valueAndInterval(estimate)}</strong>
    <div class="muted">${wording.support(estimate)}</div>
  </div>`);
  const mark = ((target as Element).closest(LINKED) as Element).getBoundingClientRect();
  const {offsetWidth, offsetHeight} = tooltip;
  const left = Math.max(8, Math.min(mark.left + (mark.width - offsetWidth) / 2, innerWidth - offsetWidth - 24));
  const top = mark.top > offsetHeight + 80 ? mark.top - offsetHeight - 8 : mark.bottom + 8;
  Object.assign(tooltip.style, {left: `${left + scrollX}px`, top: `${top + scrollY}px`});
}

/** Gives every mark and number inside `element` its tooltip, and opens its rows when it is chosen. `check` is the check that made them. */
export function followEstimates<Root extends HTMLElement>(element: Root, session: Session, check?: string): Root {
  followEvidence();
  for (const type of ["pointerover", "focusin"]) {
    element.addEventListener(type, ({target}) => showTooltip(target, session.wording));
  }
  for (const type of ["pointerleave", "focusout"]) element.addEventListener(type, hideTooltip);
  element.addEventListener("keydown", ({key}) => key === "Escape" && hideTooltip());
  element.addEventListener("click", ({target}) => {
    const estimate = linkedEstimate(target);
    if (!estimate) return;
    hideTooltip();
    showEvidence(session, estimate, check);
  });
  return element;
}
