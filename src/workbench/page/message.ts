import {html} from "htl";
import {messageOf} from "../../tables/input-error.js";

export function problemView(error: unknown): HTMLElement {
  return html`<p class="problem" role="alert">${messageOf(error)}</p>`;
}
