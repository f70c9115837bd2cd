const STEPS: Record<string, number> = {ArrowDown: 1, ArrowUp: -1};

/** Lets the up and down arrows move the focus along a list. From outside it, down leads to the first. */
export function stepFocus(event: KeyboardEvent, stops: readonly HTMLElement[]): void {
  const next = stops[stops.indexOf(event.target as HTMLElement) + STEPS[event.key]];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

/** Redrawing replaces the controls, so the keyboard goes back to the one that has the same name, or else nearby. */
export function keepingFocus(root: HTMLElement, draw: () => void): void {
  const active = root.contains(document.activeElement) ? document.activeElement : null;
  const controls = (): HTMLElement[] => [...root.querySelectorAll<HTMLElement>(":is(select, button, input):enabled")];
  const nameOf = (control: Element): string | null => control.getAttribute("name") ?? control.ariaLabel;
  const alike = (control: Element): HTMLElement[] =>
    controls().filter(({className}) => className === control.className);
  const place = active ? alike(active).indexOf(active as HTMLElement) : 0;
  draw();
  if (!active || active.isConnected) return;
  const named = nameOf(active) && controls().find((control) => nameOf(control) === nameOf(active));
  (named || (alike(active)[place] ?? alike(active).at(-1) ?? controls().at(-1)))?.focus({preventScroll: true});
}
