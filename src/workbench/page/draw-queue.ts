const waiting = new Map<Element, () => void>();

function distanceFromView(element: Element): number {
  const {top, bottom} = element.getBoundingClientRect();
  return Math.max(0, top - innerHeight, -bottom);
}

function drawNext(): void {
  const [[element, draw]] = [...waiting].sort(([a], [b]) => distanceFromView(a) - distanceFromView(b));
  waiting.delete(element);
  if (waiting.size > 0) setTimeout(drawNext);
  draw();
}

/** Draws one element per task, the nearest to the reader first, so that the page keeps answering. */
export function drawSoon(element: Element, draw: () => void): void {
  if (waiting.size === 0) setTimeout(drawNext);
  waiting.set(element, draw);
}
