/**
 * Code that freezes the page would freeze it again on every reload, and could never be mended. So the tab keeps a mark
 * while cells are at work. A page that closes normally removes it; a frozen one cannot.
 */
const KEY = `recount-notebook-running ${location.pathname}`;

export function markRunning(isRunning: boolean): void {
  try {
    if (isRunning) sessionStorage.setItem(KEY, "");
    else sessionStorage.removeItem(KEY);
  } catch {
    // Without storage, no notebook is saved that could freeze the page again.
  }
}

export function hasFrozen(): boolean {
  try {
    return sessionStorage.getItem(KEY) !== null;
  } catch {
    return false;
  }
}
