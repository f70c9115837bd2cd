import {html} from "htl";
import {formatCount} from "../../study/format.js";
import type {Study} from "../../study/study.js";
import {type Filter, passes, type View} from "../../study/view.js";
import type {Session} from "../session.js";
import {emptyLevels, GREYED, onEachView, tryView} from "./choices.js";
import {menu} from "./menu.js";

/** More are reached by searching. */
const MOST_LISTED = 200;
/** In a list up to this long, the study is asked about every choice. A longer one has a search box. */
const MOST_TRIED = 12;

/** The shorter way to say which levels are kept. */
function filterFor(levels: string[], kept: readonly string[]): Filter | undefined {
  if (kept.length === levels.length) return undefined;
  const chosen = new Set(kept);
  const [only, without] = [true, false].map((isKept) => levels.filter((level) => chosen.has(level) === isKept));
  return only.length > 0 && only.length < without.length ? {only} : {without};
}

export function filterMenu(session: Session, {column, label}: Study["filters"][number]): HTMLElement {
  const levels = session.built.levels[column];
  const isKept = (level: string): boolean => passes(session.view.filters?.[column], level);
  const toggled = (level: string): string[] => levels.filter((one) => isKept(one) !== (one === level));
  const button = html<HTMLButtonElement>`<button type="button">`;
  /** The levels that other filters leave with no rows. They are neither counted nor offered. */
  let empty = new Set<string>();
  let refreshMenu = (): void => {};
  const usedCount = (): number => levels.filter((level) => isKept(level) && !empty.has(level)).length;

  function refresh(): void {
    const size = usedCount();
    const count = size < levels.length ? `${formatCount(size)} of ${formatCount(levels.length)}` : formatCount(size);
    button.replaceChildren(`${label} `, html`<span class="count">${count}</span>`);
    button.classList.toggle("changed", size < levels.length);
    refreshMenu();
  }
  session.watch(refresh);
  onEachView(session, async (signal) => {
    const found = await emptyLevels(session, column);
    signal.throwIfAborted();
    empty = found;
    refresh();
  });

  function viewKeeping(kept: readonly string[]): View {
    const {[column]: _, ...others} = session.view.filters ?? {};
    const filter = filterFor(levels, kept);
    return {...session.view, filters: filter ? {...others, [column]: filter} : others};
  }
  const keep = (kept: readonly string[]): void => void session.show(viewKeeping(kept));

  return menu(button, label, (until) => {
    const {wording} = session;
    const list = html`<div class="choices">`;
    const hint = html`<p class="muted">${GREYED}</p>`;
    const search = html<HTMLInputElement>`<input type="search" placeholder="Search" aria-label="Search ${label}" oninput=${listLevels}>`;
    const all = html<HTMLButtonElement>`<button type="button" class="quiet" onclick=${() => keep(levels)}>Keep all</button>`;
    /** The views that the study has refused, as JSON. */
    const refused = new Set<string>();
    const isRefused = (kept: string[]): boolean => refused.size > 0 && refused.has(JSON.stringify(viewKeeping(kept)));

    function listLevels(): void {
      const found = levels.filter((level) =>
        wording.term(column, level).toLowerCase().includes(search.value.toLowerCase()),
      );
      const rest = found.length - MOST_LISTED;
      list.replaceChildren(
        ...found.slice(0, MOST_LISTED).map(
          (level) => html`<div class="choice">
            <label><input type="checkbox" value=${level} onchange=${() => keep(toggled(level))}>${wording.term(column, level)}</label>
            <button type="button" class="quiet" aria-label="Only ${wording.term(column, level)}" onclick=${() => keep([level])}>only</button>
          </div>`,
        ),
        rest > 0 ? html`<p class="muted">Search for the other ${formatCount(rest)}.</p>` : "",
      );
      refreshMenu();
    }

    refreshMenu = (): void => {
      const isLast = usedCount() === 1;
      for (const choice of list.querySelectorAll(".choice")) {
        const box = choice.querySelector("input") as HTMLInputElement;
        const only = choice.querySelector("button") as HTMLButtonElement;
        const level = box.value;
        box.checked = isKept(level) && !empty.has(level);
        box.disabled = empty.has(level) || (box.checked && isLast) || (refused.size > 0 && isRefused(toggled(level)));
        only.disabled = empty.has(level) || isRefused([level]);
      }
      all.disabled = isRefused(levels);
      hint.hidden = !list.querySelector(":disabled") && !all.disabled;
    };

    async function tryChoices(signal: AbortSignal): Promise<void> {
      const works = async (kept: string[]): Promise<boolean> => {
        const view = viewKeeping(kept);
        if (await tryView(session, view, signal)) return true;
        refused.add(JSON.stringify(view));
        refreshMenu();
        return false;
      };
      const isShort = levels.length <= MOST_TRIED;
      const toggles = isShort ? levels : usedCount() <= MOST_TRIED ? levels.filter(isKept) : [];
      for (const level of toggles) await works(toggled(level));
      await works(levels);
      // In a long list, one level that can stand alone speaks for the rest.
      for (const level of levels.slice(0, MOST_LISTED)) if ((await works([level])) && !isShort) break;
    }

    listLevels();
    onEachView(session, tryChoices, until);
    return html.fragment`${levels.length > MOST_TRIED ? search : null}${list}${all}${hint}`;
  });
}
