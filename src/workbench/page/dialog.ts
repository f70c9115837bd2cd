import {html} from "htl";
import {currentQuery, watchAddress} from "./address.js";

/** Opens a modal that its button, Escape or a click outside closes. `content` has a heading with the id `NAME-title`. */
export function showDialog(name: string, content: Node): HTMLDialogElement {
  const dialog = html<HTMLDialogElement>`<dialog class=${name} aria-labelledby=${`${name}-title`}>
    <form method="dialog"><button class="close">Close</button></form>
    ${content}
  </dialog>`;
  dialog.addEventListener("click", ({target, offsetX, offsetY}) => {
    const isOutside = offsetX < 0 || offsetY < 0 || offsetX > dialog.offsetWidth || offsetY > dialog.offsetHeight;
    if (target === dialog && isOutside) dialog.close();
  });
  dialog.addEventListener("close", () => dialog.remove());
  document.body.appendChild(dialog).showModal();
  return dialog;
}

export interface AddressedDialog {
  name: string;
  /** What the address asks the dialog to show, or null. It opens anew when this changes. */
  subject(query: URLSearchParams): string | null;
  /** `until` aborts as the dialog closes. */
  fill(until: AbortSignal): Node;
  /** Takes the subject out of the address, when the reader closes the dialog. */
  dismiss(): void;
}

/** A dialog that is open exactly while the address names it, so that Back, Forward and reload need no code of their own. */
export function followDialog({name, subject, fill, dismiss}: AddressedDialog): void {
  let open: {subject: string; dialog: HTMLDialogElement; ending: AbortController} | undefined;
  watchAddress(() => {
    const asked = subject(currentQuery());
    if (asked === (open?.subject ?? null)) return;
    open?.ending.abort();
    open?.dialog.close();
    open?.dialog.remove();
    open = undefined;
    if (asked === null) return;
    const ending = new AbortController();
    open = {subject: asked, dialog: showDialog(name, fill(ending.signal)), ending};
    open.dialog.addEventListener("close", dismiss, {signal: ending.signal});
  });
}
