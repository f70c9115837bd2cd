import {html} from "htl";
import {stepFocus} from "./focus.js";

/** A button with a panel that opens under it. `fill` makes its content each time, and `until` aborts as it closes. */
export function menu(button: HTMLButtonElement, name: string, fill: (until: AbortSignal) => Node): HTMLElement {
  const panel = html`<div class="menu" popover role="group" aria-label=${name}>`;
  let opening: AbortController | undefined;
  panel.addEventListener("beforetoggle", (event) => {
    opening?.abort();
    if ((event as ToggleEvent).newState !== "open") return;
    opening = new AbortController();
    panel.replaceChildren(fill(opening.signal));
    const {left, bottom} = button.getBoundingClientRect();
    const isAbove = bottom > 0.7 * innerHeight;
    Object.assign(panel.style, {
      left: `min(${Math.max(8, left)}px, calc(100vw - var(--menu-width) - 24px))`,
      top: isAbove ? "auto" : `${bottom + 6}px`,
      bottom: isAbove ? `${innerHeight - bottom + button.offsetHeight + 6}px` : "auto",
      maxHeight: `${(isAbove ? bottom - button.offsetHeight : innerHeight - bottom) - 24}px`,
    });
  });
  const span = html`<span>${button}${panel}</span>`;
  span.addEventListener("keydown", (event) => {
    const isField = (event.target as Element).matches("select, input:not([type=checkbox])");
    if (!panel.matches(":popover-open") || isField) return;
    stepFocus(event, [...panel.querySelectorAll<HTMLElement>(":is(button, input, select):enabled, a[href]")]);
  });
  button.popoverTargetElement = panel;
  return span;
}
