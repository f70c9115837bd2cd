import {html} from "htl";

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
