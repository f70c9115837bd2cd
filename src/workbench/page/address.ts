/** The page's query string, which holds all of a reader's state. */

export function currentQuery(): URLSearchParams {
  return new URLSearchParams(location.search);
}

/** A step is one that the Back button undoes. */
export function writeQuery(query: URLSearchParams, {isStep}: {isStep: boolean}): void {
  const url = new URL(location.href);
  if (String(query) === String(url.searchParams)) return;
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
