import {html} from "htl";
import {EXCHANGES_COLUMN, exchangeIds} from "../../study/exchange.js";
import type {Row} from "../../tables/frame.js";
import type {Session} from "../session.js";
import {exchangesButton} from "./exchange-view.js";
import {pager} from "./pager.js";

const PAGE_SIZE = 50;

function cellView(value: Row[string]): HTMLElement {
  if (typeof value !== "number") return html`<td><div class="text">${value}</div></td>`;
  const text = Number(value.toPrecision(12)).toLocaleString("en-US", {maximumFractionDigits: 6, useGrouping: false});
  return html`<td class="numeric" title=${value}>${text}</td>`;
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
  const body = html`<div class="scroll" tabindex="0" role="group" aria-label="Rows">`;
  const {controls, turnTo} = pager(body, {size: PAGE_SIZE, unit: "Rows"}, async (start) => {
    const {columns: all, rows, total} = await session.rows(query, PAGE_SIZE, start);
    // Exchanges come first, so that they are in sight however wide the table is.
    const columns = [
      ...(session.entry.responses ? all.filter(namesExchanges) : []),
      ...all.filter((column) => !namesExchanges(column)),
    ];
    const head = (column: string): Node =>
      html`<th class=${rows.some((row) => typeof row[column] === "number") ? "numeric" : null}>${column}</th>`;
    const cells = (row: Row): Node[] =>
      columns.map((column) => (namesExchanges(column) ? exchangesCell(session, row[column]) : cellView(row[column])));
    const content = html`<table>
      <thead><tr>${columns.map(head)}</tr></thead><tbody>${rows.map((row) => html`<tr>${cells(row)}</tr>`)}</tbody>
    </table>`;
    return {content, total};
  });
  void turnTo(0);
  return html`<div class="rows">${body}<div class="pager">${controls}</div></div>`;
}
