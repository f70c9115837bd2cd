import {html} from "htl";
import type {Entry} from "../../engine/entry.js";
import type {ModelRecord} from "../../engine/shortfall.js";
import {formatCount} from "../../study/format.js";
import {exchangesButton} from "./exchange-view.js";

/** For an entry that collects, how each model's calls ended. */
export function responseCounts({name, responses}: Entry): HTMLElement[] {
  if (!responses) return [];
  const line = ({name: model, revision, outcomes, pending, failures}: ModelRecord): HTMLElement => {
    const counts = Object.entries({...outcomes, "not collected yet": pending})
      .filter(([, count]) => count > 0)
      .map(([outcome, count]) => `${formatCount(count)} ${outcome}`);
    const examples = failures.length > 0 ? exchangesButton(name, failures, "Show failed replies") : null;
    return html`<li>${model}${revision && ` (${revision})`}: ${counts.join(", ")} ${examples}</li>`;
  };
  return [
    html`<section class="responses">
      <p>Model calls. <span class="muted">The rows are parsed from their replies.</span></p>
      <ul>${responses.map(line)}</ul>
    </section>`,
  ];
}
