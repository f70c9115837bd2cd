import type {Session} from "../session.js";
import {currentQuery, watchAddress} from "./address.js";
import {problemView} from "./message.js";

/**
 * Keeps a part that reads rows true to the session's view and to its own parameters in the address. It is greyed while
 * it is out of date, and drawn again once the figures are done and it is near the screen. `draw` gives `body`'s content.
 */
export function followRows(
  session: Session,
  {element, body, parameters}: {element: HTMLElement; body: HTMLElement; parameters: readonly string[]},
  draw: (chosen: Record<string, string | null>) => Promise<Node>,
): void {
  let asked: {address: string; signal: AbortSignal} | undefined;
  let isNear = false;
  const follow = async (): Promise<void> => {
    const chosen = Object.fromEntries(parameters.map((name) => [name, currentQuery().get(name)]));
    const own = {address: JSON.stringify(chosen), signal: session.signal};
    if (asked?.address === own.address && asked.signal === own.signal) return;
    // Drawn once unseen, for a reader who prints the page without scrolling.
    const isWanted = isNear || !body.hasChildNodes();
    asked = undefined;
    element.classList.add("stale");
    body.inert = true;
    if (session.status.phase !== "done" || !isWanted) return;
    asked = own;
    const content = await draw(chosen).catch(problemView);
    if (asked !== own) return;
    body.replaceChildren(content);
    element.classList.remove("stale");
    body.inert = false;
  };
  session.watch(follow);
  watchAddress(follow);
  const onSight = (entries: IntersectionObserverEntry[]): void => {
    isNear = entries[entries.length - 1].isIntersecting;
    void follow();
  };
  new IntersectionObserver(onSight, {rootMargin: "1000px"}).observe(element);
}
