import {html} from "htl";
import type {Facet, FoundRows, RowQuery} from "../../engine/row-index.js";
import {formatCount} from "../../study/format.js";
import type {RowWords} from "./row-words.js";
import {narrow} from "./state.js";

/** A factor with more levels lists those with most rows. A search finds the rest. */
const MOST_OPTIONS = 200;

function choiceOf(
  name: string,
  label: string,
  options: [value: string | undefined, text: string][],
  chosen?: string,
): HTMLElement {
  const choose = ({target}: Event): void => narrow(name, options[(target as HTMLSelectElement).selectedIndex][0]);
  return html`<label class=${chosen === undefined ? null : "changed"}>${label}<select name=${name} onchange=${choose}>${options.map(
    ([value, text]) => html`<option value=${value} selected=${value === chosen}>${text}</option>`,
  )}</select></label>`;
}

/** Offers only the levels that would leave some rows, each with how many. */
function levelChoice({column, levels = []}: Facet, chosen: string | undefined, words: RowWords): HTMLElement | null {
  if (levels.length < 2 && chosen === undefined) return null;
  const counts = new Map(
    levels
      .filter(([, rows]) => rows > 0)
      .sort(([, a], [, b]) => b - a)
      .slice(0, MOST_OPTIONS),
  );
  if (chosen !== undefined) counts.set(chosen, levels.find(([level]) => level === chosen)?.[1] ?? 0);
  const offered = [...counts.keys()].sort(words.compare(column));
  const options = offered.map((level): [string, string] => [
    level,
    `${words.level(column, level)} (${formatCount(counts.get(level) ?? 0)})`,
  ]);
  return choiceOf(`is.${column}`, words.name(column), [[undefined, "All"], ...options], chosen);
}

function rangeChoice(column: string, bounds: readonly number[] = [], words: RowWords): HTMLElement {
  const box = (end: string, bound: number): HTMLElement =>
    html`<input type="number" step="any" name="${end}.${column}" placeholder=${end} aria-label="${words.name(column)} ${end}"
      value=${Number.isFinite(bound) ? bound : ""}
      onchange=${({target}: Event) => narrow(`${end}.${column}`, (target as HTMLInputElement).value || undefined)}>`;
  return html`<div class="range ${bounds.length > 0 ? "changed" : ""}">${words.name(column)}
    <span>${box("from", bounds[0])}${box("to", bounds[1])}</span></div>`;
}

/** A control for the text that is searched, and one for each factor and outcome. */
export function narrowingControls(
  {facets, texts}: FoundRows,
  {searchIn, is, between}: RowQuery,
  words: RowWords,
): Node {
  const chosenText = texts.find((column) => column === searchIn);
  const places = texts.map((column): [string, string] => [column, words.name(column)]);
  const own = <Value>(record: Record<string, Value> = {}, column: string): Value | undefined =>
    Object.hasOwn(record, column) ? record[column] : undefined;
  return html.fragment`${texts.length > 1 ? choiceOf("in", "Search in", [[undefined, "All text"], ...places], chosenText) : null}
    ${facets.map((facet) =>
      facet.levels
        ? levelChoice(facet, own(is, facet.column), words)
        : rangeChoice(facet.column, own(between, facet.column), words),
    )}`;
}
