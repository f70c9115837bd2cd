import {html} from "htl";
import type {Design} from "../../../analysis/design.js";
import {NO_CHANGE} from "../../../stats/leave-out.js";
import {groupBy} from "../../../study/group.js";
import type {Row} from "../../../tables/frame.js";
import {followStages} from "../../../workbench/page/follow.js";
import {pager} from "../../../workbench/page/pager.js";
import type {Session} from "../../../workbench/session.js";
import {answersSql, type Change, pairsSql, repeatsSql} from "../pairs-sql.js";
import {PAIR} from "../plan.js";
import type {CompareSettings} from "../settings.js";

const PAGE_SIZE = 10;
const MOST_REPLIES = 100_000;
const NAMES: Record<Change, string> = {
  changed: "Items that changed",
  higher: "Higher under the treatment",
  lower: "Lower under the treatment",
  all: "All paired items",
};

const scoreText = (score: Row[string]): string =>
  score === null ? "no score" : String(Number(Number(score).toPrecision(4))).replace("-", "−");
const passage = (name: string, text: Row[string]): HTMLElement | null =>
  text === null ? null : html`<div class="passage ${name}" tabindex="0" role="group" aria-label=${name}>${text}</div>`;

/** `answers` has every repeat of the item, in both arms. */
function pairView(pair: Row, answers: Row[], arms: CompareSettings): HTMLElement {
  const [{input, target}] = answers;
  const sharesInput = answers.every((answer) => answer.input === input);
  const sides = (["baseline", "treatment"] as const).map((side) => {
    const own = answers.filter(({arm}) => arm === arms[side]);
    const isHigher =
      Number(pair.difference) * (side === "baseline" ? -1 : 1) > NO_CHANGE * Math.abs(Number(pair.baseline_score));
    // Under a log's own rule for repeats, such as pass at k, every repeat carries the item's score and not its own.
    const differs = own.some(({score}) => score !== own[0].score);
    const basis = differs ? `mean of ${own.filter(({score}) => score !== null).length}` : `${own.length} repeats`;
    const repeats = own.map(
      ({sample, score, reply}) =>
        html`<li><p class="muted"><span>Repeat ${sample}</span><span>${differs ? scoreText(score) : null}</span></p>${passage("reply", reply)}</li>`,
    );
    return html`<div class=${isHigher ? "side higher" : "side"}>
      <p><span>${arms[side]}</span>
        <strong>${scoreText(pair[`${side}_score`])}${own.length > 1 ? html`<span class="muted"> (${basis})</span>` : null}</strong></p>
      ${sharesInput ? null : passage("input", own[0].input)}${own.length > 1 ? html`<ol class="bare repeats">${repeats}</ol>` : passage("reply", own[0].reply)}
    </div>`;
  });
  return html`<article class="pair">
    <h3>${[pair.task, pair.group].flatMap((name) => (name === null ? [] : html`<span class="muted">${name} · </span>`))}${pair.item}</h3>
    ${sharesInput ? passage("input", input) : null}
    <div class="sides">${sides}</div>
    ${target === null ? null : html`<div class="expected"><span class="muted">Right answer</span>${passage("target", target)}</div>`}
  </article>`;
}

const itemOf = ({task, item}: Row): string => JSON.stringify([task, item]);

/** The two arms' replies side by side, a page at a time. */
export function changedItems(session: Session): HTMLElement {
  const select = html<HTMLSelectElement>`<select aria-label="Which items" onchange=${() => turnTo(0)}>
    ${Object.entries(NAMES).map(([change, name]) => html`<option value=${change}>${name}</option>`)}</select>`;
  const list = html`<div>`;
  const {controls, turnTo} = pager(list, {size: PAGE_SIZE, unit: "Items"}, async (start) => {
    const settings = session.analysis.settings as CompareSettings;
    const answers = answersSql(session.study.design as Design, settings);
    const pairs = pairsSql(answers, settings, select.value as Change);
    const {rows, total} = await session.rows(pairs, PAGE_SIZE, start);
    const repeats = await session.rows(
      repeatsSql(answers, `${pairs} LIMIT ${PAGE_SIZE} OFFSET ${start}`),
      MOST_REPLIES,
    );
    const byItem = groupBy(repeats.rows, itemOf);
    return {
      content: html.fragment`${rows.map((pair) => pairView(pair, byItem.get(itemOf(pair)) as Row[], settings))}`,
      total,
    };
  });
  const element = html`<section class="changed-items"><div class="pager">${select}${controls}</div>${list}</section>`;
  followStages(session, element, [PAIR], () => turnTo(0));
  return element;
}
