import {html} from "htl";
import type {Entry} from "../../engine/entry.js";
import {sum} from "../../stats/vectors.js";
import type {Exclusion} from "../../study/estimate.js";
import {formatCount} from "../../study/format.js";
import type {Session} from "../session.js";
import {exchangesButton} from "./exchange-view.js";
import {callCounts} from "./provenance-view.js";
import {rowsTable} from "./rows-table.js";

function reasonList(excluded: readonly Omit<Exclusion, "table">[]): Node | null {
  if (excluded.length === 0) return null;
  return html`<ul>${excluded.map(({reason, count}) => html`<li>${formatCount(count)} left out: ${reason}</li>`)}</ul>`;
}

/** For an entry that collects, how each model's calls ended. */
function responseCounts({name, responses}: Entry): Node | string {
  if (!responses) return "";
  const lines = responses.map((model) => {
    const examples = model.failures.length > 0 ? exchangesButton(name, model.failures, "Show failed replies") : null;
    return html`<li>${model.name}${model.revision && ` (${model.revision})`}: ${callCounts(model)} ${examples}</li>`;
  });
  return html`<section class="responses"><p>The rows were read from the replies to these calls.</p><ul>${lines}</ul></section>`;
}

/** Each table's rows: read, left out by reason, and used. */
export function rowCounts(session: Session): HTMLElement {
  const element = html`<div class="row-counts">`;
  let shown = "";
  session.watch(() => {
    const {entry, study, analysis, view} = session;
    const signature = JSON.stringify([analysis.excluded, view.filters]);
    if (signature === shown) return;
    shown = signature;
    const tables = entry.tables.filter(
      ({name, read}) => read > 0 || analysis.excluded.some(({table}) => table === name),
    );
    const sections = tables.map(({name, read}) => {
      const excluded = analysis.excluded.filter(({table}) => table === name);
      const used = excluded.reduce((left, {count}) => left - count, read);
      const details = html<HTMLDetailsElement>`<details><summary>Show the rows</summary></details>`;
      details.addEventListener("toggle", () => details.append(rowsTable(session, `FROM ${name}`)), {once: true});
      return html`<section>
        <p><code>${name}</code> ${formatCount(read)} read, ${formatCount(used)} used.
          <span class="muted">${study.tables[name].description}</span></p>
        ${reasonList(excluded)}
        ${details}
      </section>`;
    });
    const unread = analysis.excluded.filter(({table}) => !tables.some(({name}) => name === table));
    const reasons = [...new Set(unread.map(({reason}) => reason))].map((reason) => ({
      reason,
      count: sum(unread.flatMap((one) => (one.reason === reason ? one.count : []))),
    }));
    if (reasons.length > 0) {
      sections.push(
        html`<section><p>Other rows were set aside as the files were read.</p>${reasonList(reasons)}</section>`,
      );
    }
    element.replaceChildren(responseCounts(entry), ...sections);
  });
  return element;
}
