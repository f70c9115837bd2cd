import {once} from "../../study/once.js";

/**
 * The page's query string, which holds all of a reader's state. Controls write to it, and every part that shows the
 * state watches it, so a click, Back and a reload all take one path.
 */

const listeners = new Set<() => void>();

/** Stands in for the query string while that is hidden. Each step of the history keeps a copy as its state. */
let hidden: {id: number; query: string} | undefined;

function announce(): void {
  for (const listener of listeners) listener();
}

const followHistory = once(() => {
  addEventListener("popstate", ({state}) => {
    if (hidden && state?.id === hidden.id) hidden = state;
    // A link to a heading makes a step with no state.
    else if (hidden) history.replaceState(hidden, "");
    announce();
  });
});

/** Calls `listener` now, and after every change until `until` aborts. */
export function watchAddress(listener: () => void, until?: AbortSignal): void {
  if (until?.aborted) return;
  followHistory();
  listeners.add(listener);
  until?.addEventListener("abort", () => listeners.delete(listener));
  listener();
}

/** For a reader's own data: a server sees the address, so nothing from them may get into it. Hiding starts with no state. */
export function hideAddress(isHidden: boolean): void {
  if (!isHidden && !hidden) return;
  hidden = isHidden ? {id: Date.now(), query: ""} : undefined;
  history.replaceState(hidden ?? null, "");
  announce();
}

export function currentQuery(): URLSearchParams {
  return new URLSearchParams(hidden?.query ?? location.search);
}

/** A step is one that the Back button undoes. */
export function writeQuery(query: URLSearchParams, {isStep}: {isStep: boolean}): void {
  if (String(query) === String(currentQuery())) return;
  const url = new URL(location.href);
  if (hidden) hidden = {...hidden, query: String(query)};
  else url.search = String(query);
  history[isStep ? "pushState" : "replaceState"](hidden ?? null, "", url);
  announce();
}

/** A part's own state: the parameter `name`, and those that start with `name.`. */
export function parametersOf(name: string, query = currentQuery()): URLSearchParams {
  return new URLSearchParams([...query].filter(([key]) => key === name || key.startsWith(`${name}.`)));
}

/** Undefined removes a parameter. So does naming its part in `clear`. */
export function writeParameters(
  values: Record<string, string | undefined>,
  {isStep = false, clear = []}: {isStep?: boolean; clear?: string[]} = {},
): void {
  const query = currentQuery();
  for (const name of clear) for (const key of parametersOf(name).keys()) query.delete(key);
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) query.delete(name);
    else query.set(name, value);
  }
  writeQuery(query, {isStep});
}

/** Figures arrive after the browser has looked for the #fragment. So its target is kept in view until the reader moves. */
export const followFragment = once(() => {
  const observer = new ResizeObserver(() => {
    const target = document.getElementById(new URLSearchParams(`id=${location.hash.slice(1)}`).get("id") as string);
    target?.closest("details")?.toggleAttribute("open", true);
    target?.scrollIntoView();
  });
  observer.observe(document.body);
  addEventListener("hashchange", () => observer.observe(document.body));
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => observer.disconnect());
});
