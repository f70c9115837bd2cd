import {html} from "htl";
import {addressOf, type Estimate} from "../../study/estimate.js";
import type {Session} from "../session.js";
import {currentQuery, writeParameter} from "./address.js";
import {copyClaimButton} from "./copy-claim.js";
import {showDialog} from "./dialog.js";
import {originBadge} from "./origin.js";
import {rowsTable} from "./rows-table.js";

const PARAMETER = "rows";

/** Opens an estimate's definition, the rows that it rests on and the SQL that selects them. */
export function showEvidence(session: Session, estimate: Estimate): void {
  const {study, wording, analysis, entry} = session;
  const measure = wording.measureOf(estimate);
  const facts = Object.entries({
    Definition: measure.formula,
    ...(estimate.lo !== null && {
      Interval: measure.interval ?? `95%${measure.resamples ? `, over ${measure.resamples}` : ""}`,
    }),
    ...estimate.detail,
  });
  const content = html.fragment`
    <h2 id="evidence-title">${measure.label}</h2>
    <p class="muted">${wording.keys(estimate)} ${originBadge(entry.origin)}</p>
    <p><strong class="value">${wording.valueAndInterval(estimate)}</strong> ${wording.support(estimate)}</p>
    <dl>${facts.map(([name, fact]) => html.fragment`<dt>${name.replaceAll("_", " ")}</dt><dd>${[fact].flat().join(", ")}</dd>`)}</dl>
    ${copyClaimButton(session, estimate)}
    ${study.evidence(estimate, analysis.settings, analysis.estimates).map(
      ({title, sql}) => html`<section>
        <h3>${title}</h3>
        ${rowsTable(session, sql)}
        <details open><summary>SQL</summary><pre tabindex="0">${session.sql(sql)}</pre></details>
      </section>`,
    )}
  `;
  showDialog("evidence", content).addEventListener("close", () => writeParameter(PARAMETER, undefined));
  writeParameter(PARAMETER, addressOf(estimate));
}

/** Opens the evidence that the page's address names, if any. */
export function restoreEvidence(session: Session): void {
  const address = currentQuery().get(PARAMETER);
  if (address === null || session.status.phase === "failed" || document.querySelector("dialog.evidence")) return;
  const estimate = session.analysis.estimates.find((one) => addressOf(one) === address);
  if (estimate) showEvidence(session, estimate);
}
