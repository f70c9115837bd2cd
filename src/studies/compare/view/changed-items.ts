import {html} from "htl";
import type {Analysis} from "../../../engine/engine.js";
import {formatCount} from "../../../study/format.js";
import type {Row} from "../../../tables/frame.js";
import {problemView} from "../../../workbench/page/message.js";
import type {Session} from "../../../workbench/session.js";
import {NO_CHANGE} from "../inference.js";
import {type Change, pairsSql} from "../pairs-sql.js";
import type {CompareSettings} from "../settings.js";

const PAGE_SIZE = 10;
const NAMES: Record<Change, string> = {
  changed: "Items that changed",
  higher: "Higher under the treatment",
  lower: "Lower under the treatment",
  all: "All paired items",
};

const scoreText = (score: Row[string]): string => String(Number(Number(score).toPrecision(4))).replace("-", "−");
const passage = (name: string, text: Row[string]): HTMLElement | null =>
  text === null ? null : html`<div class="passage ${name}" tabindex="0" role="group" aria-label=${name}>${text}</div>`;

function pairView(pair: Row, arms: CompareSettings): HTMLElement {
  const sharesInput = pair.baseline_input === pair.treatment_input;
  const sides = (["baseline", "treatment"] as const).map((side) => {
    const isHigher = Number(pair.difference) * (side === "baseline" ? -1 : 1) > NO_CHANGE;
    const samples = Number(pair[`${side}_samples`]);
    return html`<div class=${isHigher ? "side higher" : "side"}>
      <p><span>${arms[side]}</span><strong>${scoreText(pair[`${side}_score`])}${samples > 1 ? html`<span class="muted"> (mean of ${samples})</span>` : null}</strong></p>
      ${sharesInput ? null : passage("input", pair[`${side}_input`])}${passage("reply", pair[`${side}_reply`])}
    </div>`;
  });
  return html`<article class="pair">
    <h3>${[pair.task, pair.group].flatMap((name) => (name === null ? [] : html`<span class="muted">${name} · </span>`))}${pair.item}</h3>
    ${sharesInput ? passage("input", pair.baseline_input) : null}
    <div class="sides">${sides}</div>
    ${pair.target === null ? null : html`<div class="expected"><span class="muted">Target</span>${passage("target", pair.target)}</div>`}
  </article>`;
}

/** The two arms' replies side by side, a page at a time. */
export function changedItems(session: Session): HTMLElement {
  const select = html<HTMLSelectElement>`<select aria-label="Which items" onchange=${() => turnTo(0)}>${Object.entries(NAMES).map(([change, name]) => html`<option value=${change}>${name}</option>`)}</select>`;
  const range = html`<span role="status">`;
  const list = html`<div>`;
  let offset = 0;
  let request = 0;
  const [previous, next] = [-PAGE_SIZE, PAGE_SIZE].map(
    (step) =>
      html<HTMLButtonElement>`<button type="button" disabled onclick=${() => turnTo(offset + step)}>${step < 0 ? "Previous" : "Next"}</button>`,
  );
  async function turnTo(start: number): Promise<void> {
    offset = start;
    const own = ++request;
    const settings = session.analysis.settings as CompareSettings;
    try {
      const {rows, total} = await session.rows(pairsSql(settings, select.value as Change), PAGE_SIZE, start);
      if (own !== request) return;
      const end = start + rows.length;
      range.textContent =
        total === 0 ? "None" : `${formatCount(start + 1)}–${formatCount(end)} of ${formatCount(total)}`;
      [previous.disabled, next.disabled] = [start === 0, end >= total];
      list.replaceChildren(...rows.map((pair) => pairView(pair, settings)));
    } catch (error) {
      if (own === request) list.replaceChildren(problemView(error));
    }
  }
  const element = html`<section class="changed-items"><div class="pager">${select}${range}${previous}${next}</div>${list}</section>`;
  let shown: Analysis | undefined;
  session.watch(() => {
    element.inert = session.isPending(["comparison"]);
    if (element.inert || shown === session.analysis) return;
    shown = session.analysis;
    void turnTo(0);
  });
  return element;
}
