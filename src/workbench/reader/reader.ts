import {proxy} from "comlink";
import {html} from "htl";
import type {FoundRows} from "../../engine/row-index.js";
import type {Behind, LoadExchanges, RowSource} from "../../engine/row-search.js";
import {addressOf, type Estimate} from "../../study/estimate.js";
import {type Reading, readingsOf} from "../../study/reading.js";
import {isDefaultView} from "../../study/view.js";
import type {Row} from "../../tables/frame.js";
import {InputError} from "../../tables/input-error.js";
import {withTables} from "../browser/data-client.js";
import {fetchPackedExchanges} from "../browser/site-data.js";
import {parametersOf, watchAddress, writeParameters} from "../page/address.js";
import {keepingFocus, stepFocus} from "../page/focus.js";
import {problemView} from "../page/message.js";
import {originBadge} from "../page/origin.js";
import {rangeText} from "../page/pager.js";
import type {Session} from "../session.js";
import {itemView} from "./item-view.js";
import {narrowingControls} from "./reader-controls.js";
import {RowWords} from "./row-words.js";
import {narrow, PAGE_SIZE, type ReaderState, readerState} from "./state.js";

/** An estimate's evidence, of the queries that read the reading's table. */
function behindOf(session: Session, estimate: Estimate, {table, levelsOf}: Reading): Behind {
  const {study, analysis} = session;
  const evidence = study.evidence(estimate, analysis.settings, analysis.estimates);
  const queries = evidence.filter(({sql}) => sql.split(/\W+/).includes(table)).map(({sql}) => session.sql(sql));
  return {by: estimate.by, queries, levels: levelsOf?.(estimate) ?? {}};
}

function itemIn(text: string): (string | null)[] {
  try {
    return [JSON.parse(text)].flat();
  } catch {
    return [];
  }
}

/** Searches and filters a study's rows, and sets one item's side by side. All of its state is in the address. */
class Reader {
  private readonly search = html<HTMLInputElement>`<input type="search" aria-label="Search the prompts and replies"
    placeholder='Search for words, or for a "whole phrase"'
    oninput=${() => narrow("search", this.search.value || undefined, {isStep: false})}>`;
  private readonly kinds = html`<span>`;
  private readonly controls = html`<div class="narrowing">`;
  private readonly scope = html`<p class="scope">`;
  private readonly count = html`<span role="status">Reading the rows…</span>`;
  private readonly steps = html`<div>`;
  private readonly list = html`<ol class="bare found">`;
  private readonly finder = html`<div onkeydown=${(event: KeyboardEvent) => this.onKey(event)}>
    <div class="search-bar">${this.search}${this.kinds}</div>
    ${this.controls}${this.scope}<div class="pager">${this.count}${this.steps}</div>${this.list}
  </div>`;
  private readonly back =
    html`<button type="button" class="quiet" onclick=${() => this.openItem(undefined)}>← Back to the list</button>`;
  private readonly item = html`<div class="item">`;
  private readonly detail = html`<div hidden>`;
  private drawn: {address?: string; signal?: AbortSignal; item: string | null} = {item: null};
  /** The place in the list of the row whose item is open. */
  private place = 0;
  private isBusy = false;

  constructor(
    private readonly session: Session,
    private readonly element: HTMLElement,
    private readonly until: AbortSignal,
  ) {
    this.detail.append(this.back, originBadge(session.entry.origin), this.item);
    element.replaceChildren(this.finder, this.detail);
    element.closest("dialog")?.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || this.detail.hidden) return;
      event.preventDefault();
      this.openItem(undefined);
    });
    this.search.focus();
    watchAddress(() => void this.follow(), until);
    session.watch(() => void this.follow(), until);
  }

  private get isCurrent(): boolean {
    return this.drawn.address === String(parametersOf("read")) && this.drawn.signal === this.session.signal;
  }

  /** One request runs at a time, and then only the newest, so that quick typing builds no queue. */
  private async follow(): Promise<void> {
    const search = readerState().query.search ?? "";
    if (this.search.value !== search) this.search.value = search;
    if (this.isBusy) return;
    this.isBusy = true;
    while (!this.isCurrent && !this.until.aborted) {
      Object.assign(this.drawn, {address: String(parametersOf("read")), signal: this.session.signal});
      this.element.ariaBusy = "true";
      try {
        await this.draw(readerState());
      } catch (error) {
        if (this.isCurrent) this.showProblem(error);
      }
    }
    this.isBusy = false;
    this.element.ariaBusy = "false";
  }

  private async draw(state: ReaderState): Promise<void> {
    const {session} = this;
    const {entry, study} = session;
    const {estimates, settings} = await session.answered();
    const readings = readingsOf(study, settings).filter(({table}) =>
      entry.tables.some(({name, rows}) => name === table && rows > 0),
    );
    if (readings.length === 0) throw new InputError("This study has no rows to read yet.");
    const estimate = state.number === null ? undefined : estimates.find((one) => addressOf(one) === state.number);
    const holdsRows = (reading: Reading): boolean =>
      !!estimate && behindOf(session, estimate, reading).queries.length > 0;
    const reading = readings.find(({table}) => table === state.table) ?? readings.find(holdsRows) ?? readings[0];
    const behind = estimate && holdsRows(reading) ? behindOf(session, estimate, reading) : undefined;
    const source: RowSource = {entry, table: reading.table, settings, filters: session.view.filters};
    const load = (): LoadExchanges => proxy(() => fetchPackedExchanges(entry));
    const [found, item] = await withTables(entry, (service) =>
      Promise.all([
        service.findRows(source, load(), state.query, behind),
        state.item === null ? undefined : service.itemRows(source, load(), itemIn(state.item)),
      ]),
    );
    if (!this.isCurrent) return;
    const words = new RowWords(session, reading, found.facets, state.query.search);
    keepingFocus(this.element, () => {
      this.item.replaceChildren(item ? itemView(item, state.across, words) : "");
      if (item) return;
      this.drawKinds(readings, reading);
      this.controls.replaceChildren(narrowingControls(found, state.query, words));
      this.drawScope(state, behind && estimate, reading);
      this.drawList(found, words);
    });
    [this.finder.hidden, this.detail.hidden] = [!!item, !item];
    if (state.item !== this.drawn.item) (item ? this.back : (this.openers()[this.place] ?? this.search)).focus();
    this.drawn.item = state.item;
  }

  private showProblem(error: unknown): void {
    [this.finder.hidden, this.detail.hidden, this.count.textContent] = [false, true, ""];
    for (const part of [this.scope, this.steps]) part.replaceChildren();
    this.list.replaceChildren(html`<li>${problemView(error)}</li>`);
  }

  private drawKinds(readings: Reading[], chosen: Reading): void {
    const choose = ({target}: Event): void =>
      writeParameters(
        {read: (target as HTMLSelectElement).value, "read.search": this.search.value || undefined},
        {isStep: true, clear: ["read"]},
      );
    const options = readings.map(
      ({table, title}) => html`<option value=${table} selected=${table === chosen.table}>${title}</option>`,
    );
    this.kinds.replaceChildren(
      readings.length > 1 ? html`<select aria-label="Kind of row" onchange=${choose}>${options}</select>` : "",
    );
  }

  /** Says what narrows the rows beside the controls in sight. */
  private drawScope({number}: ReaderState, estimate: Estimate | undefined, {table}: Reading): void {
    const {entry, wording, view} = this.session;
    const isNarrowed = [...parametersOf("read").keys()].some((key) =>
      /^read\.(search|in|is|from|to|number)\b/.test(key),
    );
    const clear = (): void => writeParameters({read: table}, {isStep: true, clear: ["read"]});
    const behind = estimate
      ? html`<span>Only the rows behind <strong>${wording.name(estimate)}</strong>, which is ${wording.value(estimate)}.</span>`
      : number !== null &&
        "The number that was chosen has none of these rows under the page's filters and settings, so it narrows nothing.";
    this.scope.replaceChildren(html.fragment`${originBadge(entry.origin)} ${behind || null}
      ${isDefaultView({filters: view.filters}) ? null : "The page's filters apply."}
      ${isNarrowed ? html`<button type="button" class="quiet" onclick=${clear}>Show all rows</button>` : null}`);
  }

  private drawList({rows, offset, total, facets}: FoundRows, words: RowWords): void {
    const {item, factors} = words.reading;
    const varying = factors.filter(
      (name) => !item.includes(name) && (facets.find(({column}) => column === name)?.levels?.length ?? 0) > 1,
    );
    const end = offset + rows.length;
    this.count.textContent = total === 0 ? "No row fits." : rangeText("Rows", offset, PAGE_SIZE, total);
    const step = (label: string, by: number, isLast: boolean): HTMLElement => {
      const turn = (): void => writeParameters({"read.page": String(offset / PAGE_SIZE + 1 + by)});
      return html`<button type="button" aria-label="${label} rows" disabled=${isLast} onclick=${turn}>${label}</button>`;
    };
    this.steps.replaceChildren(step("Previous", -1, offset === 0), " ", step("Next", 1, end >= total));
    const rowView = (row: Row, place: number): HTMLElement => {
      const open = (): void => {
        this.place = place;
        this.openItem(JSON.stringify(item.map((column) => row[column])));
      };
      return html`<li>
        <div class="row-head">
          <button type="button" class="quiet opener" title="Set this item side by side" onclick=${open}>${words.levels(row, item)}</button>
          <span class="levels">${words.levels(row, varying)}</span>${words.outcomes(row)}
        </div>
        ${words.actions(row)}
        ${words.texts(row, words.textsOf([row]))}
      </li>`;
    };
    this.list.replaceChildren(...rows.map(rowView));
  }

  private openItem(item: string | undefined): void {
    writeParameters({"read.item": item}, {isStep: true});
  }

  private openers(): HTMLElement[] {
    return [...this.list.querySelectorAll<HTMLElement>(".opener")];
  }

  /** The arrows lead from the search box down the list, and through its pages. A slash leads back to the box. */
  private onKey(event: KeyboardEvent): void {
    const isOnRow = (event.target as Element).matches(".opener");
    if (isOnRow || event.target === this.search) stepFocus(event, [this.search, ...this.openers()]);
    const turn = isOnRow && this.steps.children[["ArrowLeft", "ArrowRight"].indexOf(event.key)];
    if (turn && !event.altKey && !event.metaKey) (turn as HTMLElement).click();
    else if (event.key === "/" && !(event.target as Element).matches("input")) this.search.focus();
    else return;
    event.preventDefault();
  }
}

export function showReader(session: Session, element: HTMLElement, until: AbortSignal): void {
  if (!until.aborted) new Reader(session, element, until);
}
