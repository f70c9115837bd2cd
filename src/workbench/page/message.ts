import {html} from "htl";
import {messageOf} from "../../tables/input-error.js";

export function problemView(error: unknown): HTMLElement {
  return html`<p class="problem" role="alert">${messageOf(error)}</p>`;
}

/** The line in which a page of checks says how they are going, and then how they ended. */
export function checkStatus(
  first: string,
  check: (say: (progress: string) => void) => Promise<{agrees: boolean; text: string}>,
): HTMLElement {
  const line = html`<div class="status" role="status" data-state="computing">${first}</div>`;
  const show = (state: string, text: string): void => {
    [line.dataset.state, line.textContent] = [state, text];
  };
  check((progress) => show("computing", progress)).then(
    ({agrees, text}) => show(agrees ? "agrees" : "differs", text),
    (error) => show("failed", `${messageOf(error)} Reload the page to try again.`),
  );
  return line;
}
