import * as Inputs from "@observablehq/inputs";
import {html} from "htl";
import {plural} from "../../study/format.js";
import {InputError} from "../../tables/input-error.js";
import {columnsOf, isRows, rowsOf, textOf} from "./data/rows.js";

/** Six significant digits, so that a small p-value does not read as 0. The title has all of it. */
function cellView(value: unknown): HTMLElement {
  const isFraction = typeof value === "number" && !Number.isInteger(value);
  const text = isFraction ? Number(Math.abs(value) < 1e5 ? value.toPrecision(6) : value.toFixed(1)) : textOf(value);
  return html`<span title=${textOf(value)}>${text}</span>`;
}

/** Rows, estimates or an Arquero table, sorted by whichever heading the reader chooses. */
export function table(value: unknown): HTMLElement {
  const rows = rowsOf(value);
  if (Array.isArray(rows) && rows.length === 0)
    return html`<div class="result-table"><p class="row-total">No rows</p></div>`;
  if (!isRows(rows)) throw new InputError("table() takes an array of objects, one for each row.");
  const columns = columnsOf(rows);
  const format = Object.fromEntries(columns.map((column) => [column, cellView]));
  const form = Inputs.table(rows, {columns, format, select: false, layout: "auto", rows: 9.5});
  for (const heading of form.querySelectorAll<HTMLElement>("th[title]")) {
    heading.tabIndex = 0;
    heading.addEventListener("keydown", ({key}) => key === "Enter" && heading.click());
  }
  return html`<div class="result-table">${form}<p class="row-total">${plural(rows.length, "row")}</p></div>`;
}

/** A table for anything that has rows, and otherwise the value itself. */
export function tabulated(value: unknown): unknown {
  const rows = rowsOf(value);
  return isRows(rows) ? table(rows) : value;
}
