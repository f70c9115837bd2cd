import {html} from "htl";
import {describeView} from "../../publish/describe-view.js";
import {formatCount, plural} from "../../study/format.js";
import {isDefaultView} from "../../study/view.js";
import {listed} from "../../tables/input-error.js";
import {readerButton} from "../reader/opening.js";
import type {Session} from "../session.js";
import {filterMenu} from "./filter-menu.js";
import {settingsMenu} from "./settings-menu.js";

export function statusText({status, view, analysis, wording, local}: Session): string {
  if (status.phase === "failed") return status.message;
  if (status.phase === "computing") return "Recomputing in your browser…";
  if (status.phase !== "done")
    return isDefaultView(view) && !local ? "Showing the build's estimates. Loading the rows…" : "Loading the rows…";
  const time = `in ${status.seconds.toFixed(status.seconds < 1 ? 2 : 1)} s`;
  if (!status.agreement)
    return `Recomputed ${plural(analysis.estimates.length, "estimate")} for your view ${time}${local ? `, ${local.note}` : ""}.`;
  const {total, differing} = status.agreement;
  if (differing.length === 0)
    return `Recomputed in your browser ${time}: all ${formatCount(total)} estimates agree with the build.`;
  const measures = [...new Set(differing.map((one) => wording.label(one, "measure")))];
  return `${formatCount(differing.length)} of ${plural(total, "estimate")} differ from the build's (${listed(measures, 3)}). The page shows your browser's.`;
}

/** The filters and settings, and what the page is doing. It stays in view. */
export function toolbar(session: Session): HTMLElement {
  const filters = session.study.filters.filter(({column}) => session.built.levels[column].length > 1);
  const reset = html`<button type="button" class="quiet" onclick=${() => session.show({})}>Reset</button>`;
  const retry = html`<button type="button" class="quiet" onclick=${() => session.show(session.view)}>Try again</button>`;
  const text = html`<span role="status">`;
  const progress = html<HTMLProgressElement>`<progress aria-label="Recomputation">`;
  // The menus do not print, so this says what they are set to.
  const chosen = html`<span class="print-only">`;
  const state = html`<div class="status">${text}${retry}${chosen}</div>`;
  session.watch(() => {
    const {status, view} = session;
    const message = statusText(session);
    if (text.textContent !== message) text.textContent = message;
    const agrees = status.phase === "done" && status.agreement && status.agreement.differing.length === 0;
    state.dataset.state = status.phase === "done" && status.agreement ? (agrees ? "agrees" : "differs") : status.phase;
    chosen.textContent = isDefaultView(view) ? "" : ` Shown under: ${describeView(view)}.`;
    reset.hidden = isDefaultView(view) && status.phase !== "failed";
    retry.hidden = status.phase !== "failed" || session.isUnreadable;
    progress.hidden = status.phase === "done" || status.phase === "failed";
    progress.value = status.phase === "computing" ? status.done : 0;
  });
  return html`<div class="toolbar study-toolbar" role="region" aria-label="Filters and settings">
    <div class="controls">${filters.map((filter) => filterMenu(session, filter))}${settingsMenu(session)}</div>
    <div class="actions">${reset}${readerButton("Read the rows")}</div>
    ${state}${progress}
  </div>`;
}
