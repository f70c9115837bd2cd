import {html} from "htl";
import {EXCHANGES_COLUMN, exchangeIds} from "../../study/exchange.js";
import {formatCount} from "../../study/format.js";
import type {Row} from "../../tables/frame.js";
import type {Session} from "../session.js";
import {exchangesButton} from "./exchange-view.js";
import {problemView} from "./message.js";

const PAGE_SIZE = 50;

function cellView(value: Row[string]): HTMLElement {
  if (typeof value === "number")
    return html`<td class="numeric" title=${value}>${Number(value.toPrecision(12)).toLocaleString("en-US", {maximumFractionDigits: 6, useGrouping: false})}</td>`;
  return html`<td><div class="text">${value}</div></td>`;
}

/** A query that joins two rows may number their columns, as `exchanges_2`. */
function namesExchanges(column: string): boolean {
  return column.replace(/_\d+$/, "") === EXCHANGES_COLUMN;
}

function exchangesCell({entry}: Session, value: Row[string]): HTMLElement {
  const ids = exchangeIds(value);
  return html`<td>${ids.length > 0 ? exchangesButton(entry.name, ids) : null}</td>`;
}

/** The rows of a query over the study's tables, a page at a time. */
export function rowsTable(session: Session, query: string): HTMLElement {
  const range = html`<span role="status">Loading the rows…</span>`;
  const body = html`<div class="scroll" tabindex="0" role="group" aria-label="Rows">`;
  let offset = 0;
  const [previous, next] = [-PAGE_SIZE, PAGE_SIZE].map(
    (step) =>
      html<HTMLButtonElement>`<button type="button" disabled onclick=${() => turnTo(offset + step)}>${step < 0 ? "Previous" : "Next"}</button>`,
  );
  async function turnTo(start: number): Promise<void> {
    offset = start;
    try {
      const {columns: all, rows, total} = await session.rows(query, PAGE_SIZE, start);
      // First, so that it is in sight however wide the table is.
      const linked = session.entry.responses ? all.filter(namesExchanges) : [];
      const columns = all.filter((column) => !namesExchanges(column));
      const end = start + rows.length;
      range.textContent =
        total === 0 ? "No rows" : `Rows ${formatCount(start + 1)}–${formatCount(end)} of ${formatCount(total)}`;
      [previous.disabled, next.disabled] = [start === 0, end >= total];
      const isNumeric = (column: string): boolean => rows.some((row) => typeof row[column] === "number");
      body.replaceChildren(html`<table>
        <thead><tr>${linked.map((column) => html`<th>${column}</th>`)}${columns.map((column) => html`<th class=${isNumeric(column) ? "numeric" : null}>${column}</th>`)}</tr></thead>
        <tbody>${rows.map((row) => html`<tr>${linked.map((column) => exchangesCell(session, row[column]))}${columns.map((column) => cellView(row[column]))}</tr>`)}</tbody>
      </table>`);
    } catch (error) {
      range.textContent = "";
      body.replaceChildren(problemView(error));
    }
  }
  void turnTo(0);
  return html`<div class="rows">${body}<div class="pager">${range}${previous}${next}</div></div>`;
}
