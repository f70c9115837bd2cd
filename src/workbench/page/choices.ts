import type {Analysis} from "../../engine/engine.js";
import {passes, type View} from "../../study/view.js";
import type {Row} from "../../tables/frame.js";
import {getOrAdd} from "../../tables/get-or-add.js";
import {isInputError} from "../../tables/input-error.js";
import {sqlName} from "../../tables/sql.js";
import type {Session} from "../session.js";

/** What the toolbar's menus may offer. The study itself is asked, so that no rule of its analysis is written twice. */

export const GREYED = "Greyed choices cannot be analysed under the other filters and settings.";

/** Runs `work` once for each view, after the figures have had the workers. Its signal aborts with the view or `until`. */
export function onEachView(session: Session, work: (signal: AbortSignal) => Promise<void>, until?: AbortSignal): void {
  let started: AbortSignal | undefined;
  session.watch(() => {
    if (session.status.phase !== "done" || started === session.signal) return;
    started = session.signal;
    // Without its answer the menu offers everything, and the status line reports a choice that fails.
    work(AbortSignal.any(until ? [started, until] : [started])).catch(() => {});
  }, until);
}

/** The settings that a view would be analysed with, or undefined if the study refuses it. No estimate is computed. */
export async function tryView(
  session: Session,
  view: View,
  signal: AbortSignal,
): Promise<Analysis["settings"] | undefined> {
  try {
    return (await session.under(view).analyse({part: {stages: []}, signal})).settings;
  } catch (error) {
    if (isInputError(error)) return undefined;
    throw error;
  } finally {
    signal.throwIfAborted();
  }
}

const combinations = new WeakMap<Session, Map<string, Promise<Row[]>>>();

/** The pairs of two columns' values that occur, over the tables that have both. Undefined where none has. */
function pairsOf(session: Session, column: string, other: string): Promise<Row[]> | undefined {
  const queries = Object.entries(session.study.tables)
    .filter(([, {row}]) => Object.hasOwn(row.shape, column) && Object.hasOwn(row.shape, other))
    .map(
      ([table]) =>
        `SELECT DISTINCT ${sqlName(column)}::VARCHAR AS own, ${sqlName(other)}::VARCHAR AS other FROM ${sqlName(table)}`,
    );
  if (queries.length === 0) return undefined;
  const sql = queries.join(" UNION ");
  const known = getOrAdd(combinations, session, () => new Map());
  return getOrAdd(known, sql, async () => (await session.under({}).rows(sql, Number.MAX_SAFE_INTEGER)).rows);
}

/** A filter's values that the other filters leave with no rows. */
export async function emptyLevels(session: Session, column: string): Promise<Set<string>> {
  const empty = new Set<string>();
  for (const [other, filter] of Object.entries(session.view.filters ?? {})) {
    const pairs = (other === column ? undefined : await pairsOf(session, column, other)) ?? [];
    const left = new Set(
      pairs.flatMap((pair) => (pair.other === null || passes(filter, String(pair.other)) ? [pair.own] : [])),
    );
    for (const {own} of pairs) if (own !== null && !left.has(own)) empty.add(String(own));
  }
  return empty;
}
