import {html} from "htl";
import type {Wording} from "../../../charts/wording.js";
import {type Estimate, type Selection, select} from "../../../study/estimate.js";
import {formatCount, formatInterval} from "../../../study/format.js";
import {notebookLink} from "../../../workbench/notebook/link.js";
import {estimateButton, followEstimates} from "../../../workbench/page/estimate-links.js";
import {exportMenu} from "../../../workbench/page/export-menu.js";
import {followStages} from "../../../workbench/page/follow.js";
import {figureHead} from "../../../workbench/page/origin.js";
import type {Session} from "../../../workbench/session.js";
import {BASE, MAIN_COLUMNS, STRATEGIES} from "../conditions.js";

/** The main result, laid out as the paper's table is. */
export function mainTable(session: Session): HTMLElement {
  if (session.entry.figures?.includes("main") === false) return html`<span class="left-out" hidden>`;
  const body = html`<div class="scroll belief-table" tabindex="0" role="group" aria-label="The main table">`;
  const element = html`<figure class="result" id="figure-table" aria-label="The main table">
    ${figureHead("The main table", session.entry.origin)}
    ${body}
    <p class="caption">Each cell has the accuracy, its 95% interval, the relative drop from base (↓) and the coverage (cov.), which is
      the share of replies that give any answer. Facts with a high NCB are the well-connected ones.</p>
    <div class="more">${exportMenu(session, "main")}${notebookLink(session, "main")}</div>
  </figure>`;
  let signature = "";
  followStages(session, element, ["main"], ({estimates}) => {
    const own = select(estimates, {
      measure: ["accuracy", "drop", "coverage"],
      bucket: ["high", "low"],
      condition: [BASE, ...MAIN_COLUMNS],
    });
    // Every later stage brings these estimates again.
    const previous = signature;
    signature = JSON.stringify([own, session.analysis.settings]);
    if (signature === previous) return;
    element.hidden = !own.some(({value}) => value !== null);
    body.replaceChildren(table(own, session.wording));
  });
  return followEstimates(element, session);
}

function table(estimates: Estimate[], wording: Wording): HTMLElement {
  const groups = MAIN_COLUMNS.map((condition) => ({
    condition,
    strategies: STRATEGIES.filter((strategy) => select(estimates, {condition, strategy}).length > 0),
  })).filter(({strategies}) => strategies.length > 0);
  const columns = groups.flatMap(({condition, strategies}) => strategies.map((strategy) => ({condition, strategy})));
  const cell = (own: Estimate[], column: Selection): HTMLElement => {
    const [accuracy, drop, coverage] = ["accuracy", "drop", "coverage"].map(
      (measure) => select(own, {...column, measure})[0],
    );
    if (!accuracy) return html`<td class="numeric">–</td>`;
    return html`<td class="numeric"><strong>${estimateButton(accuracy, wording)}</strong>
      <small>${formatInterval(accuracy, wording.measureOf(accuracy))}</small>
      ${drop ? html`<small>↓ ${estimateButton(drop, wording)}</small>` : null}
      ${coverage ? html`<small>cov. ${estimateButton(coverage, wording)}</small>` : null}</td>`;
  };
  const row = (own: Estimate[]): HTMLElement => {
    const [{by, n, note}] = select(own, {condition: BASE});
    return html`<tr>
      <td>${by.bucket === "high" ? "High" : "Low"} NCB<small>n = ${formatCount(n)}</small>${note ? html`<small title=${note}>too few facts</small>` : null}</td>
      ${[{condition: BASE}, ...columns].map((column) => cell(own, column))}
    </tr>`;
  };
  return html`<table>
    <thead>
      <tr><th rowspan="2">Bucket</th><th rowspan="2" class="numeric">Base</th>
        ${groups.map(({condition, strategies}) => html`<th colspan=${strategies.length} class="group">${wording.term("condition", condition)}</th>`)}</tr>
      <tr>${columns.map(({strategy}) => html`<th class="numeric">${wording.term("strategy", strategy)}</th>`)}</tr>
    </thead>
    ${wording.groups(estimates, "model").map(
      (model) => html`<tbody>
        <tr><th colspan=${columns.length + 2} scope="rowgroup">${model.label}</th></tr>
        ${wording.groups(model.estimates, "bucket").map(({estimates}) => row(estimates))}
      </tbody>`,
    )}
  </table>`;
}
