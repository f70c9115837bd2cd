import {html} from "htl";
import {formatCount} from "../../study/format.js";
import {problemView} from "./message.js";

/** Fills `body` a page at a time. `load` gives the page that starts at a row, and how many rows there are in all. */
export function pager(
  body: HTMLElement,
  {size, unit}: {size: number; unit: string},
  load: (start: number) => Promise<{content: Node; total: number}>,
): {controls: Node; turnTo(start: number): Promise<void>} {
  const range = html`<span role="status">Loading…</span>`;
  let [offset, requests] = [0, 0];
  const step = (label: string, by: number): HTMLButtonElement =>
    html`<button type="button" disabled onclick=${() => turnTo(offset + by)}>${label}</button>`;
  const [previous, next] = [step("Previous", -size), step("Next", size)];
  async function turnTo(start: number): Promise<void> {
    offset = start;
    const request = ++requests;
    const {content, total} = await load(start).catch((error) => ({content: problemView(error), total: undefined}));
    if (request !== requests) return;
    body.replaceChildren(content);
    range.textContent = total === undefined ? "" : rangeText(unit, start, size, total);
    if (total !== undefined) [previous.disabled, next.disabled] = [start === 0, start + size >= total];
  }
  return {controls: html.fragment`${range}${previous}${next}`, turnTo};
}

/** "Rows 1–50 of 1,350" */
export function rangeText(unit: string, start: number, size: number, total: number): string {
  if (total === 0) return `No ${unit.toLowerCase()}`;
  return `${unit} ${formatCount(start + 1)}–${formatCount(Math.min(total, start + size))} of ${formatCount(total)}`;
}
