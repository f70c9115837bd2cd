import {html} from "htl";

/** A button with a panel that opens under it. `fill` makes the panel's content each time it opens. */
export function menu(button: HTMLButtonElement, name: string, fill: () => Node): HTMLElement {
  const panel = html`<div class="menu" popover role="group" aria-label=${name}>`;
  panel.addEventListener("beforetoggle", (event) => {
    if ((event as ToggleEvent).newState !== "open") return;
    panel.replaceChildren(fill());
    const {left, bottom} = button.getBoundingClientRect();
    const isAbove = bottom > 0.7 * innerHeight;
    Object.assign(panel.style, {
      left: `min(${Math.max(8, left)}px, calc(100vw - var(--menu-width) - 24px))`,
      top: isAbove ? "auto" : `${bottom + 6}px`,
      bottom: isAbove ? `${innerHeight - bottom + button.offsetHeight + 6}px` : "auto",
      maxHeight: `${(isAbove ? bottom - button.offsetHeight : innerHeight - bottom) - 24}px`,
    });
  });
  button.popoverTargetElement = panel;
  return html`<span>${button}${panel}</span>`;
}
