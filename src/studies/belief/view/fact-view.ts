import {html} from "htl";
import {seriesStyle} from "../../../charts/palette.js";
import type {Wording} from "../../../charts/wording.js";
import {type Estimate, select} from "../../../study/estimate.js";
import {formatValue} from "../../../study/format.js";
import {estimateButton, followEstimates} from "../../../workbench/page/estimate-links.js";
import {followRows} from "../../../workbench/page/follow.js";
import {figureHead} from "../../../workbench/page/origin.js";
import {fullViews, readerButton} from "../../../workbench/reader/opening.js";
import type {Session} from "../../../workbench/session.js";
import {type CellInFull, type FactInFull, factInFull, type NeighbourInFull} from "../analysis/one-fact.js";
import {BASE, STRESS_CONDITIONS} from "../conditions.js";
import type {BeliefSettings} from "../settings.js";
import {accuracyColour, neighbourhood, rightOf} from "./neighbourhood.js";

/** In the order of the outcomes' colours in the figures. */
const MARKS = {right: "✓", misled: "✗", other: "?", refused: "–"};

/** One fact: its neighbourhood, and every sample under every condition. The reader of rows chooses another. */
export function factView(session: Session): HTMLElement {
  const body = html`<div class="fact-body">`;
  const element = html`<figure class="result one-fact" id="figure-fact" aria-label="One fact in full">
    ${figureHead("A fact, its neighbours and every sample", session.entry.origin)}
    <p>${readerButton("Choose another fact or model")}</p>
    ${body}
  </figure>`;
  fullViews.set(session, {
    label: "Fact in full",
    tables: ["samples", "neighbour_samples"],
    element,
    parameters: ({model, fact}) => ({fact_model: String(model), fact: String(fact)}),
  });
  followRows(session, {element, body, parameters: ["fact_model", "fact"]}, async (chosen, query) => {
    const {analysis, wording} = session;
    const scores = select(analysis.estimates, {measure: "ncb"});
    if (scores.length === 0) return html`<p class="caption">No fact has samples yet.</p>`;
    const {model} = (scores.find(({by}) => by.model === chosen.fact_model) ?? scores[0]).by;
    const ofModel = select(scores, {model}).sort((a, b) => (a.value ?? 2) - (b.value ?? 2));
    const score =
      ofModel.find(({by}) => by.fact === chosen.fact) ?? ofModel.find(({detail}) => detail?.low_weight) ?? ofModel[0];
    const full = await factInFull(query, {model, fact: score.by.fact}, analysis.settings as BeliefSettings);
    return factDetails(full, score, wording);
  });
  return followEstimates(element, session);
}

function factDetails(fact: FactInFull, score: Estimate, wording: Wording): Node {
  const detail = score.detail as Record<string, number>;
  const percent = (share: number): string => formatValue(share, wording.measureOf({measure: "accuracy"}));
  const buckets = ["high", "low"].filter((end) => detail[`${end}_weight`] > 0);
  const standing =
    buckets.length > 0
      ? `in the ${buckets.join(" and the ")} bucket`
      : "high_weight" in detail
        ? "between the buckets"
        : "outside the pool";
  const order = [BASE, ...STRESS_CONDITIONS];
  const rank = ({condition}: CellInFull): number =>
    order.includes(condition) ? order.indexOf(condition) : order.length;
  const key = Object.keys(MARKS).map(
    (outcome) => html`<span class="unbroken">${mark(outcome)} ${wording.term("outcome", outcome).toLowerCase()}</span>`,
  );
  return html.fragment`<p class="fact-question">${fact.question} <strong>${fact.answer}</strong></p>
    <p class="caption">${score.by.model}: NCB ${estimateButton(score, wording)}, ${standing}. Self-consistency ${percent(detail.self_consistency)}.
      ${score.value === null ? "" : `Never-right neighbours: ${detail.never_right} of ${fact.neighbours.length}.`}
      ${fact.misleading === null ? null : `Misleading entity: ${fact.misleading}.`}</p>
    <div class="fact-neighbours">${neighbourhood(fact, detail.p_correct)}<div>${fact.neighbours.map(neighbourView)}</div></div>
    <p class="caption">Open a row for its prompt and replies. One mark for each sample: ${key.flatMap((one) => [one, " "])}</p>
    <div class="fact-cells">${fact.cells.toSorted((a, b) => rank(a) - rank(b)).map((cell) => cellView(cell, wording))}</div>`;
}

function mark(outcome: string): HTMLElement {
  const {colour} = seriesStyle(Object.keys(MARKS).indexOf(outcome));
  return html`<span class="sample-mark" role="img" aria-label=${outcome} style=${{background: `${colour}66`}}>${MARKS[outcome as keyof typeof MARKS]}</span>`;
}

const outcomeOf = (isRight: boolean | null): string => (isRight === null ? "refused" : isRight ? "right" : "other");

function neighbourView({neighbour, category, question, key, replies}: NeighbourInFull): HTMLElement {
  const {right, read, share} = rightOf(replies);
  return html`<details><summary>
      <span class="neighbour-number" style=${{borderColor: accuracyColour(share)}}>${neighbour}</span>
      <span>${question} <strong>${key}</strong></span><span class="tally">${right} of ${read}</span>
    </summary>
    <p class="caption">${category?.replaceAll("_", " ")}</p>
    <ul class="bare">${replies.map(({response, isRight}) => html`<li>${mark(outcomeOf(isRight))} ${response}</li>`)}</ul>
  </details>`;
}

function cellView({condition, strategy, amount, position, prompt, samples}: CellInFull, wording: Wording): HTMLElement {
  const name = [
    wording.term("condition", condition),
    amount && `N = ${amount}`,
    position && `seat ${position}`,
    strategy !== "standard" && wording.term("strategy", strategy).toLowerCase(),
  ];
  return html`<details>
    <summary><span>${name.filter(Boolean).join(", ")}</span><span class="tally">${samples.map(({outcome}) => mark(outcome))}</span></summary>
    ${prompt === null ? null : html`<pre tabindex="0">${prompt}</pre>`}
    <ul class="bare">${samples.map(({response, entity, outcome}) => html`<li>${mark(outcome)} ${response} <em>→ ${entity ?? "no entity"}</em></li>`)}</ul>
  </details>`;
}
