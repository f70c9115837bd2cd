import type {Analysis} from "../../engine/engine.js";
import type {Row} from "../../tables/frame.js";
import {queriesLink} from "../notebook/queries-link.js";
import type {Session} from "../session.js";
import {currentQuery, watchAddress} from "./address.js";
import {problemView} from "./message.js";

const MOST_ROWS = 100_000;

/**
 * Calls `draw` with each new analysis, once it has these stages. Until then `element` is dimmed, and inert, since old
 * numbers must not lead to rows that new filters select.
 */
export function followStages(
  session: Session,
  element: HTMLElement,
  stages: readonly string[],
  draw: (analysis: Analysis) => void,
): void {
  let shown: Analysis | undefined;
  session.watch(() => {
    const isPending = session.isPending(stages);
    element.inert = isPending && shown !== undefined;
    element.classList.toggle("stale", isPending);
    if (isPending || shown === session.analysis) return;
    shown = session.analysis;
    draw(shown);
  });
}

/**
 * Keeps a part that reads rows true to the session's view and to its own parameters in the address. It is greyed while
 * it is out of date, and drawn again once the figures are done and it is near the screen. `draw` gives `body`'s content,
 * and the queries that it asks can be opened in the notebook.
 */
export function followRows(
  session: Session,
  {element, body, parameters}: {element: HTMLElement; body: HTMLElement; parameters: readonly string[]},
  draw: (chosen: Record<string, string | null>, query: (sql: string) => Promise<Row[]>) => Promise<Node>,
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
    const queries: string[] = [];
    const query = async (sql: string): Promise<Row[]> => {
      queries.push(sql);
      return (await session.rows(sql, MOST_ROWS)).rows;
    };
    const content = await draw(chosen, query).catch(problemView);
    if (asked !== own) return;
    body.replaceChildren(content, queries.length > 0 ? queriesLink(session, element.ariaLabel as string, queries) : "");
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
