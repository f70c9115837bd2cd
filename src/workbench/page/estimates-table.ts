import {html} from "htl";
import type {Wording} from "../../charts/wording.js";
import type {Estimate} from "../../study/estimate.js";
import {remarksOn} from "../../study/estimate.js";
import {columnWords, formatCount, formatInterval, formatP} from "../../study/format.js";
import {estimateButton} from "./estimate-links.js";

/** One table for each measure. */
export function estimatesTables(estimates: readonly Estimate[], wording: Wording): HTMLElement[] {
  return wording.groups(estimates, "measure").map(({label, estimates}) => {
    const measure = wording.measureOf(estimates[0]);
    const keys = [...new Set(estimates.flatMap(({by}) => Object.keys(by)))];
    const remark = (one: Estimate): string => [formatP(one), one.reason, remarksOn(one)].filter(Boolean).join("; ");
    const hasRemarks = estimates.some(remark);
    return html`<div class="scroll" tabindex="0" role="group" aria-label=${label}><table>
      <caption><strong>${label}</strong>: ${measure.formula}</caption>
      <thead><tr>
        ${keys.map((key) => html`<th>${columnWords(key)}</th>`)}
        <th class="numeric">estimate</th><th class="numeric">${measure.interval ?? "95% interval"}</th><th class="numeric">${measure.counts}</th>
        ${hasRemarks ? html`<th>notes</th>` : null}
      </tr></thead>
      <tbody>${estimates.map(
        (one) => html`<tr>
          ${keys.map((key) => html`<td>${wording.label(one, key)}</td>`)}
          <td class="numeric">${estimateButton(one, wording)}</td>
          <td class="numeric">${formatInterval(one, measure)}</td>
          <td class="numeric">${formatCount(one.n)}</td>
          ${hasRemarks ? html`<td>${remark(one)}</td>` : null}
        </tr>`,
      )}</tbody>
    </table></div>`;
  });
}
