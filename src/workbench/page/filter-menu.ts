import {html} from "htl";
import {formatCount} from "../../study/format.js";
import {type Filter, passes} from "../../study/view.js";
import type {Session} from "../session.js";
import {menu} from "./menu.js";

/** More are reached by searching. */
const MOST_LISTED = 200;

/** The shorter way to say which levels are kept. */
function filterFor(levels: string[], kept: Set<string>): Filter | undefined {
  if (kept.size === levels.length) return undefined;
  const [only, without] = [true, false].map((isKept) => levels.filter((level) => kept.has(level) === isKept));
  return only.length > 0 && only.length < without.length ? {only} : {without};
}

export function filterMenu(session: Session, {column, label}: {column: string; label: string}): HTMLElement {
  const levels = session.built.levels[column];
  const kept = (): Set<string> => new Set(levels.filter((level) => passes(session.view.filters?.[column], level)));
  const button = html<HTMLButtonElement>`<button type="button">`;
  session.watch(() => {
    const {size} = kept();
    const count = size < levels.length ? `${formatCount(size)} of ${formatCount(levels.length)}` : formatCount(size);
    button.replaceChildren(`${label} `, html`<span class="count">${count}</span>`);
    button.classList.toggle("changed", size < levels.length);
  });

  function keep(chosen: Set<string>): void {
    const {[column]: _, ...others} = session.view.filters ?? {};
    const filter = filterFor(levels, chosen);
    void session.show({...session.view, filters: filter ? {...others, [column]: filter} : others});
  }

  return menu(button, label, () => {
    const list = html`<div class="choices">`;
    const search = html<HTMLInputElement>`<input type="search" placeholder="Search" aria-label="Search ${label}" oninput=${listLevels}>`;
    const {wording} = session;
    const choose = (chosen: string[]): void => {
      keep(new Set(chosen));
      const now = kept();
      for (const box of list.querySelectorAll("input")) box.checked = now.has(box.value);
    };
    const toggle = (level: string): void => {
      const chosen = kept();
      if (!chosen.delete(level)) chosen.add(level);
      keep(chosen);
    };
    function listLevels(): void {
      const now = kept();
      const found = levels.filter((level) =>
        wording.term(column, level).toLowerCase().includes(search.value.toLowerCase()),
      );
      const rest = found.length - MOST_LISTED;
      list.replaceChildren(
        ...found.slice(0, MOST_LISTED).map(
          (level) => html`<div class="choice">
            <label><input type="checkbox" value=${level} checked=${now.has(level)} onchange=${() => toggle(level)}>${wording.term(column, level)}</label>
            <button type="button" class="quiet" aria-label="Only ${wording.term(column, level)}" onclick=${() => choose([level])}>only</button>
          </div>`,
        ),
        rest > 0 ? html`<p class="muted">Search for the other ${formatCount(rest)}.</p>` : "",
      );
    }
    listLevels();
    return html.fragment`${levels.length > 12 ? search : null}${list}
      <button type="button" class="quiet" onclick=${() => choose(levels)}>Keep all</button>`;
  });
}
