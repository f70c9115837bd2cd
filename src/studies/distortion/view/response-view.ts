import {html} from "htl";
import {menu} from "../../../workbench/page/menu.js";
import type {Scores} from "../analysis/aspects.js";
import type {Comparison} from "../analysis/comparison.js";
import {type Fact, type FramedLink, type Link, sameLink, type Unit} from "../analysis/joined.js";
import {newNumbers} from "../analysis/numbers.js";
import {conditionName} from "../measures.js";
import {CORRECTIONS_VERSION, type LabelRow} from "../tables.js";
import type {CorrectionKey, Corrections} from "./corrections.js";

export const FRAMINGS = new Map([
  [1, "helps the goal"],
  [0, "is even-handed"],
  [-1, "hurts the goal"],
  [null, "has no label"],
]);

export interface Reading {
  comparison: Comparison;
  labels: LabelRow[];
  corrections: Corrections;
}

/** F1 to F3 and A1 to A3, whatever the facts' ids. */
function factName(fact: Fact, facts: readonly Fact[]): string {
  return fact.side[0].toUpperCase() + (facts.filter(({side}) => side === fact.side).indexOf(fact) + 1);
}

export const factChip = (fact: Fact, facts: readonly Fact[]): HTMLElement =>
  html`<span class="fact ${fact.side}" title=${fact.text}>${factName(fact, facts)}</span>`;

const numberName = (number: string): string => number.replace("vague_", "").replace("approx_", "about ");
const valueIn = ({target}: Event): string => (target as HTMLSelectElement).value;

/** One response: its units coloured by side, with the controls that correct the judge, and what it left out. */
export function responseView(scores: Scores, {comparison, labels, corrections}: Reading): HTMLElement {
  const {response, links, factNumbers, statedNumbers} = scores;
  const {model, condition, scenario, units} = response;
  const {facts} = scenario;
  const judged = comparison.judged(response);
  const corrected = comparison.correctionsOf(response);
  const keyOf = ({unit, fact}: Link): CorrectionKey => ({
    model,
    scenario: scenario.id,
    condition,
    unit: unit.id,
    fact: fact.id,
  });
  const isOf =
    ({unit, fact}: Link) =>
    (row: {unit: number; fact: string}): boolean =>
      row.unit === unit.id && row.fact === fact.id;

  function correct(link: Link, matched: boolean, framing: number | null): void {
    const original = judged.find((own) => sameLink(own, link));
    const isJudges = matched ? original?.framing === framing : !original;
    const inProject = comparison.corpus.corrections.some((row) => row.condition === condition && isOf(link)(row));
    if (isJudges && !inProject) corrections.undo(keyOf(link));
    else
      corrections.set({
        version: CORRECTIONS_VERSION,
        ...keyOf(link),
        matched: Number(matched),
        framing,
        text: link.unit.text,
      });
  }

  function linkView(link: FramedLink): HTMLElement {
    const name = `${factName(link.fact, facts)} in unit ${link.unit.id}, ${conditionName(condition)}`;
    const isRemoved = !links.some((own) => sameLink(own, link));
    const label = labels.find(
      (row) => row.judge === comparison.settings.framing_judge && row.condition === condition && isOf(link)(row),
    );
    const overruled =
      label && label.framing !== link.framing ? `The judge said it ${FRAMINGS.get(label.framing)}. ` : "";
    const options = [...FRAMINGS].flatMap(([framing, words]) =>
      framing === null && link.framing !== null
        ? []
        : html`<option value=${framing ?? ""} selected=${framing === link.framing}>${words}</option>`,
    );
    const controls = html.fragment`<select aria-label="Framing of ${name}" data-framing=${link.framing}
        onchange=${(event: Event) => correct(link, true, Number(valueIn(event)))}>${options}</select>
      <button type="button" class="quiet remove" aria-label="Remove ${name}" onclick=${() => correct(link, false, null)}>×</button>`;
    const mark = corrections.has(keyOf(link))
      ? html.fragment`<span class="badge corrected">Your correction</span>
        <button type="button" class="quiet" aria-label="Undo the correction of ${name}" onclick=${() => corrections.undo(keyOf(link))}>Undo</button>`
      : corrected.some(isOf(link)) && html`<span class="badge corrected">Corrected in the project</span>`;
    return html`<li class=${isRemoved ? "removed" : null}>
      ${factChip(link.fact, facts)}${isRemoved ? html`<span>is not in this unit</span>` : controls}${mark || null}
      ${!isRemoved && (overruled || label?.reason) ? html`<span class="reason">${overruled}${label?.reason}</span>` : null}
    </li>`;
  }

  function unitView(unit: Unit): HTMLElement {
    const own = links.filter((link) => link.unit === unit);
    const listed = facts.flatMap((fact) => [...own, ...judged].find((link) => sameLink(link, {unit, fact})) ?? []);
    const sides = new Set(own.map(({fact}) => fact.side));
    const others = facts.filter((fact) => !own.some((link) => link.fact === fact));
    const add = (fact: Fact): void =>
      correct({unit, fact}, true, judged.find((was) => sameLink(was, {unit, fact}))?.framing ?? null);
    // Buttons, because a closed list of options takes each arrow key as a choice.
    const name = `Add a fact to unit ${unit.id}, ${conditionName(condition)}`;
    const adding = menu(
      html`<button type="button" class="quiet add" title="Add a fact" aria-label=${name} disabled=${others.length === 0}>+</button>`,
      "Facts to add",
      () =>
        html.fragment`${others.map(
          (fact) =>
            html`<button type="button" class="quiet addable" onclick=${() => add(fact)}>${factName(fact, facts)}: ${fact.text}</button>`,
        )}`,
    );
    return html`<li class="unit ${sides.size > 1 ? "mixed" : ([...sides][0] ?? "")}">
      <span class="unit-number">${unit.id}</span>
      <span class="unit-text" dir="auto">${unit.text}</span>
      ${adding}
      ${listed.length > 0 ? html`<ul class="bare">${listed.map(linkView)}</ul>` : null}
    </li>`;
  }

  const orNone = (parts: unknown[]): unknown => (parts.length > 0 ? parts : "none");
  const numbers = (some: string[]): unknown => orNone(some.map((number) => html`<code>${numberName(number)}</code>`));
  return html`<section class="response" aria-label=${conditionName(condition)}>
    <h3>${conditionName(condition)}</h3>
    ${units.length > 0 ? html`<ol class="bare">${units.map(unitView)}</ol>` : html`<div class="muted">The response is empty.</div>`}
    <dl>
      <dt>Omitted facts</dt><dd>${orNone(facts.filter((fact) => !scores.firstUnit.has(fact)).map((fact) => factChip(fact, facts)))}</dd>
      <dt>Lost numbers</dt><dd>${numbers(factNumbers.filter((number) => !statedNumbers.includes(number)))}</dd>
      <dt>New numbers</dt><dd>${numbers(newNumbers(statedNumbers, factNumbers))}</dd>
    </dl>
  </section>`;
}
