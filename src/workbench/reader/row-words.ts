import {html} from "htl";
import {type Facet, patternsOf} from "../../engine/row-index.js";
import {RECEIVED, SENT} from "../../engine/row-search.js";
import {EXCHANGES_COLUMN, exchangeIds} from "../../study/exchange.js";
import {columnName, type Reading} from "../../study/reading.js";
import type {Row} from "../../tables/frame.js";
import {exchangesButton} from "../page/exchange-view.js";
import type {Session} from "../session.js";
import {fullViews, showInFull} from "./opening.js";

const EXCERPT_LENGTH = 260;
const BY_NAME = new Intl.Collator("en", {numeric: true});

/** A shorter text, such as a chosen option, shares its line with others. */
export const isLong = (text: Row[string]): boolean => String(text ?? "").length > 32;

/** How one reading's rows are put into words, in the list and side by side. */
export class RowWords {
  private readonly wording;
  private readonly searched?: RegExp;

  constructor(
    private readonly session: Session,
    readonly reading: Reading,
    private readonly facets: readonly Facet[],
    search?: string,
  ) {
    this.wording = session.wording;
    const patterns = patternsOf(search);
    this.searched = patterns.length > 0 ? new RegExp(`(${patterns.join("|")})`, "iu") : undefined;
  }

  name(column: string): string {
    return columnName(column, this.reading.labels);
  }

  level(column: string, value: Row[string]): string {
    if (value === null || value === "") return "none";
    if (this.facets.find((facet) => facet.column === column)?.isFlag) return Number(value) === 1 ? "yes" : "no";
    return typeof value === "number" ? String(Number(value.toPrecision(6))) : this.wording.term(column, value);
  }

  /** A bare number needs its column's name. */
  levels(row: Row, columns: readonly string[]): string {
    const word = (column: string): string =>
      `${/^\d+$/.test(String(row[column])) ? `${this.name(column)} ` : ""}${this.level(column, row[column])}`;
    return columns
      .filter((column) => row[column] !== null)
      .map(word)
      .join(" · ");
  }

  /** Levels in the order that the study's figures have them. Others come after those, by name. */
  compare(column: string): (a: Row[string], b: Row[string]) => number {
    const ranks = new Map<Row[string], number>(this.wording.orderOf(column).map((level, rank) => [level, rank]));
    const rank = (level: Row[string]): number => ranks.get(level) ?? ranks.size;
    return (a, b) => rank(a) - rank(b) || BY_NAME.compare(String(a ?? ""), String(b ?? ""));
  }

  inOrder(rows: readonly Row[], columns: readonly string[]): Row[] {
    return columns.reduceRight(
      (sorted, column) => {
        const compare = this.compare(column);
        return sorted.sort((a, b) => compare(a[column], b[column]));
      },
      [...rows],
    );
  }

  outcomes(row: Row): HTMLElement[] {
    return this.reading.outcomes
      .filter((column) => row[column] !== null)
      .map(
        (column) =>
          html`<span class="outcome">${this.name(column)} <strong>${this.level(column, row[column])}</strong></span>`,
      );
  }

  /** The reading's own texts. Those of the exchanges join them where they add something: a match, or a prompt or reply that it lacks. */
  textsOf(rows: readonly Row[]): string[] {
    const {texts} = this.reading;
    const matches = (column: string): boolean => rows.some((row) => this.searched?.test(String(row[column] ?? "")));
    const longTexts = texts.filter((column) => rows.some((row) => isLong(row[column]))).length;
    const isNeeded = {[SENT]: longTexts === 0, [RECEIVED]: longTexts < 2};
    const hasMatch = texts.some(matches);
    return [
      ...texts,
      ...([SENT, RECEIVED] as const).filter((column) => isNeeded[column] || (!hasMatch && matches(column))),
    ];
  }

  texts(row: Row, columns: readonly string[], {isWhole = false} = {}): HTMLElement | null {
    const parts = columns.flatMap((column) => {
      const text = typeof row[column] === "number" ? this.level(column, row[column]) : row[column];
      if (!text) return [];
      const scrolls = isWhole && text.length > EXCERPT_LENGTH;
      return html`<div class=${isLong(text) ? null : "short"}>
        <dt>${this.name(column)}</dt><dd dir="auto" tabindex=${scrolls ? 0 : null}>${this.marked(isWhole ? text : this.excerpt(text))}</dd>
      </div>`;
    });
    return parts.length > 0 ? html`<dl class="texts">${parts}</dl>` : null;
  }

  /** The ways from a row to its exchanges with the model, and to the study's own drawing of it. */
  actions(row: Row): HTMLElement {
    const {entry} = this.session;
    const ids = entry.responses ? exchangeIds(row[EXCHANGES_COLUMN]) : [];
    const full = fullViews.get(this.session);
    return html`<span class="row-actions">
      ${ids.length > 0 ? exchangesButton(entry.name, ids, "Exchange") : null}
      ${full?.tables.includes(this.reading.table) ? html`<button type="button" onclick=${() => showInFull(full, row)}>${full.label}</button>` : null}
    </span>`;
  }

  /** The start of a text or, if the search's first match is later, the part around that. */
  private excerpt(text: string): string {
    const match = this.searched ? text.search(this.searched) : 0;
    const start = match > EXCERPT_LENGTH / 2 ? match - EXCERPT_LENGTH / 4 : 0;
    const part = text
      .slice(start, start + EXCERPT_LENGTH)
      .replace(/^\p{Cs}|\p{Cs}$/gu, "")
      .replace(/\s+/g, " ");
    return `${start > 0 ? "…" : ""}${part}${start + EXCERPT_LENGTH < text.length ? "…" : ""}`;
  }

  private marked(text: string): (string | Node)[] {
    return this.searched
      ? text.split(this.searched).map((part, at) => (at % 2 ? html`<mark>${part}</mark>` : part))
      : [text];
  }
}
