import {html} from "htl";
import {claimYaml} from "../../publish/claims/to-yaml.js";
import type {Estimate} from "../../study/estimate.js";
import type {Session} from "../session.js";

/** Shows the YAML as well, because a page on plain HTTP may not write to the clipboard. */
export function copyClaimButton({entry, wholeView, wording}: Session, estimate: Estimate): HTMLElement | null {
  if (estimate.value === null) return null;
  const yaml = claimYaml(entry.name, wholeView, estimate, wording.measureOf(estimate));
  const status = html`<span role="status" class="muted">`;
  const text = html`<pre hidden tabindex="0">${yaml}</pre>`;
  const copy = async (): Promise<void> => {
    const advice = "under claims: in recount.yaml, and say where the paper prints it.";
    text.hidden = false;
    try {
      await navigator.clipboard.writeText(yaml);
      status.textContent = `Copied. Paste it ${advice}`;
    } catch {
      getSelection()?.selectAllChildren(text);
      status.textContent = `Copy this ${advice}`;
    }
  };
  return html`<div class="copy-claim"><button type="button" onclick=${copy}>Copy as claim</button> ${status}${text}</div>`;
}
