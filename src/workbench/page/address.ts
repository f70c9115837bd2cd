/** The page's query string, which holds all of a reader's state. */

let isFrozen = false;

/** For while dropped files are shown: a server sees the address, so nothing from them may get into it. */
export function freezeAddress(frozen: boolean): void {
  isFrozen = frozen;
}

export function currentQuery(): URLSearchParams {
  return new URLSearchParams(isFrozen ? "" : location.search);
}

/** A step is one that the Back button undoes. */
export function writeQuery(query: URLSearchParams, {isStep}: {isStep: boolean}): void {
  const url = new URL(location.href);
  if (isFrozen || String(query) === String(url.searchParams)) return;
  url.search = String(query);
  history[isStep ? "pushState" : "replaceState"](null, "", url);
}

/** For a widget's own state, such as the row that it shows. Undefined removes it. */
export function writeParameter(name: string, value: string | undefined): void {
  const query = currentQuery();
  if (value === undefined) query.delete(name);
  else query.set(name, value);
  writeQuery(query, {isStep: false});
}

/** For the target of the address's #fragment, which arrives after the browser has looked. It is followed as the page grows. */
export function scrollOnArrival(element: Element): void {
  const observer = new ResizeObserver(() => {
    element.closest("details")?.toggleAttribute("open", true);
    element.scrollIntoView();
  });
  observer.observe(document.body);
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, () => observer.disconnect(), {once: true});
}
