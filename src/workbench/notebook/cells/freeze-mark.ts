import {attempt} from "../documents/store.js";

/**
 * Code that freezes the page would freeze it again in every tab that opened the notebook, and could never be mended. So
 * a mark is stored for as long as a cell's code holds the page. A frozen page cannot remove it.
 */

let key: string | undefined;
let hasMarked = false;

/** Marks this notebook from now on, and says whether it has left a page frozen. */
export function watchForFreezes(notebook: string): boolean {
  const own = `recount-notebook-running ${location.pathname} ${notebook}`;
  key = own;
  return attempt(() => localStorage.getItem(own) !== null) ?? false;
}

/** Without storage this does nothing, and no notebook is saved that could freeze the page again. */
export function markHolding(isHolding: boolean): void {
  // A tab that holds nothing leaves another's mark alone.
  if (isHolding === hasMarked) return;
  hasMarked = isHolding;
  attempt(() => key && (isHolding ? localStorage.setItem(key, "") : localStorage.removeItem(key)));
}
