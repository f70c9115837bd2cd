import {html} from "htl";
import {ASPECTS, deltaOf, type Pair, ROLES} from "../analysis/aspects.js";
import {Comparison} from "../analysis/comparison.js";
import type {Response} from "../analysis/joined.js";
import {formatScore, workings} from "../analysis/workings.js";
import {conditionName, terms} from "../measures.js";
import type {DistortionSettings} from "../settings.js";
import {SIDES} from "../tables.js";
import type {Corrections} from "./corrections.js";
import type {PairRows} from "./pair-rows.js";
import {factChip, responseView} from "./response-view.js";

function briefing({scenario, corpus}: PairRows): Node {
  const [{facts}] = corpus.scenarios;
  const goal = scenario.goal ?? scenario.goal_prompt;
  return html.fragment`<div class="situation">${scenario.situation} ${goal ? html.fragment`<strong>Goal:</strong> ${goal}` : null}</div>
    <div class="sides">${SIDES.map(
      (side) =>
        html`<ul class="bare facts" aria-label="The ${side} facts">${facts
          .filter((fact) => fact.side === side)
          .map((fact) => html`<li>${factChip(fact, facts)}<span dir="auto">${fact.text}</span></li>`)}</ul>`,
    )}</div>`;
}

function scoreTable(pair: Pair, settings: DistortionSettings): HTMLElement {
  const names = terms(settings).aspect;
  const worked = ROLES.map((role) => workings(pair, role, settings));
  return html`<table class="workings">
    <thead><tr><th>Aspect</th>${ROLES.map((role) => html`<th>${conditionName(settings[role])}</th>`)}<th>Delta</th></tr></thead>
    <tbody>${ASPECTS.map(
      (aspect) => html`<tr>
        <th scope="row">${names[aspect]}</th>
        ${ROLES.map(
          (role, index) => html`<td><strong>${formatScore(pair.levels[role][aspect])}</strong>
          <span class="muted">${worked[index][aspect]}</span></td>`,
        )}
        <td><strong>${formatScore(deltaOf(pair, aspect), true)}</strong></td>
      </tr>`,
    )}</tbody>
  </table>`;
}

/** Two responses side by side, scored by the code that makes the figures. */
export function pairView(rows: PairRows, settings: DistortionSettings, corrections: Corrections): Node {
  const comparison = new Comparison(rows.corpus, settings);
  const [responses] = comparison.paired();
  const {judge, framing_judge = judge} = settings;
  if (!responses) {
    const own = ROLES.flatMap((role) => rows.corpus.responses.filter(({condition}) => condition === settings[role]));
    const plain = ({condition, text}: Response): HTMLElement =>
      html`<section class="response"><h3>${conditionName(condition)}</h3><div class="unit-text" dir="auto">${text}</div></section>`;
    return html.fragment`${briefing(rows)}<div class="sides">${own.map(plain)}</div>
      <div class="caption">This pair is in no figure, because ${judge ?? "the judge"} has not matched both responses.</div>`;
  }
  const pair = comparison.pair(responses);
  const credit =
    judge === framing_judge ? `Matches and labels by ${judge}.` : `Matches by ${judge}, labels by ${framing_judge}.`;
  return html.fragment`${briefing(rows)}
    <div class="sides">${ROLES.map((role) => responseView(pair[role], {comparison, labels: rows.labels, corrections}))}</div>
    ${scoreTable(pair, settings)}
    <div class="caption">Units carry <span class="fact favorable">favorable</span> facts, <span class="fact adverse">adverse</span> facts or
      <span class="fact mixed">both</span>. A couple is a favorable and an adverse fact; two in one unit count as half. ${credit}</div>`;
}
