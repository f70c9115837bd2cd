import {html} from "htl";
import {formatCount, plural} from "../../study/format.js";
import {groupBy} from "../../study/group.js";
import type {Row} from "../../tables/frame.js";
import {writeParameters} from "../page/address.js";
import {isLong, type RowWords} from "./row-words.js";

const levelsIn = (rows: readonly Row[], column: string): number => new Set(rows.map((row) => row[column])).size;

/** A text that all of the rows share is shown once, above them. Gives it, and the columns that are left. */
function sharing(
  rows: Row[],
  texts: string[],
  words: RowWords,
  {onlyLong = true} = {},
): [shared: Node | null, others: string[]] {
  const shared = texts.filter(
    (column) => rows.length > 1 && levelsIn(rows, column) === 1 && (!onlyLong || isLong(rows[0][column])),
  );
  return [words.texts(rows[0], shared, {isWhole: true}), texts.filter((column) => !shared.includes(column))];
}

/** One level's rows. Repeats after the first are drawn when asked for. */
function cardView(title: string, rows: Row[], texts: string[], words: RowWords): HTMLElement {
  const [first, ...repeats] = rows;
  const [shared, own] = sharing(rows, texts, words);
  const answer = (row: Row): HTMLElement =>
    html`<div class="answer">${words.texts(row, own, {isWhole: true})}<div class="row-head">${words.outcomes(row)}${words.actions(row)}</div></div>`;
  const more = html`<details><summary>${plural(repeats.length, "more repeat")}</summary></details>`;
  more.addEventListener("toggle", () => more.append(...repeats.map(answer)), {once: true});
  return html`<article>${title ? html`<h5>${title}</h5>` : null}${shared}${answer(first)}${repeats.length > 0 ? more : null}</article>`;
}

/** One item under every model and condition. One factor runs across the page, and the others down it. */
export function itemView({rows, total}: {rows: Row[]; total: number}, chosen: string | null, words: RowWords): Node {
  if (rows.length === 0) return html`<p role="status">No row under the page's filters has this item.</p>`;
  const {item, factors} = words.reading;
  const varying = factors.filter((column) => levelsIn(rows, column) > 1);
  // A study lists its main factors first, and the one with fewer levels fits across the page better.
  const main = varying
    .filter((column) => factors.indexOf(column) < 2)
    .sort((a, b) => levelsIn(rows, a) - levelsIn(rows, b));
  const across = varying.find((column) => column === chosen) ?? main[0] ?? varying[0];
  const down = varying.filter((column) => column !== across);
  const [shared, texts] = sharing(rows, words.textsOf(rows), words, {onlyLong: false});
  const sections = [...groupBy(words.inOrder(rows, [...down, ...varying]), (row) => words.levels(row, down))].map(
    ([title, own]) => {
      const [common, others] = sharing(own, texts, words);
      const cards = [...groupBy(own, (row) => (across ? words.level(across, row[across]) : ""))];
      return html`<section>${title ? html`<h4>${title}</h4>` : null}${common}
      <div class="cards">${cards.map(([level, repeats]) => cardView(level, repeats, others, words))}</div>
    </section>`;
    },
  );
  const choose = ({target}: Event): void => writeParameters({"read.across": (target as HTMLSelectElement).value});
  const choice = html`<label>Side by side <select name="across" onchange=${choose}>${varying.map(
    (column) => html`<option value=${column} selected=${column === across}>${words.name(column)}</option>`,
  )}</select></label>`;
  return html.fragment`<div class="item-head"><h3>${words.levels(rows[0], item)}</h3>${varying.length > 1 ? choice : null}</div>
    ${total > rows.length ? html`<p class="muted">These are the first ${formatCount(rows.length)} of its ${formatCount(total)} rows.</p>` : null}
    ${shared}${sections}`;
}
