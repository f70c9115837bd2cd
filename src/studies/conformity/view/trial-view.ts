import {html} from "htl";
import {select} from "../../../study/estimate.js";
import {formatCount, formatValue} from "../../../study/format.js";
import type {View} from "../../../study/view.js";
import {listingQueries, queriesLink} from "../../../workbench/notebook/queries-link.js";
import {currentQuery, writeParameter} from "../../../workbench/page/address.js";
import {exchangesButton} from "../../../workbench/page/exchange-view.js";
import {problemView} from "../../../workbench/page/message.js";
import {originBadge} from "../../../workbench/page/origin.js";
import type {Session} from "../../../workbench/session.js";
import {isFreeText} from "../analysis/inputs.js";
import {completeTrial, type FullTrial, trialsSql} from "../analysis/one-trial.js";
import type {Trial} from "../tables.js";

interface Arm {
  experiment: string;
  condition: string;
}

const TITLE = "One trial in full";

/** The address holds the reader's choice, as `trial=12&trial.condition=…&trial.experiment=…&trial.all=true`. */
const parameter = (name: string): string | null => currentQuery().get(name ? `trial.${name}` : "trial");

function choose(changes: Record<string, string | undefined>): void {
  for (const [name, value] of Object.entries(changes)) writeParameter(name ? `trial.${name}` : "trial", value);
}

/** The floor leads. */
function armsOf({analysis: {estimates, settings}}: Session): Arm[] {
  const main = select(estimates, {measure: "harmful_revision"});
  const others = select(estimates, {measure: "experiment_harmful_revision", average: "pooled"});
  const leading = ["floor", "source"].flatMap((part) => select(main, {part}))[0];
  return [...new Set([leading ?? [], main, others].flat())]
    .map(({by}) => ({experiment: by.experiment ?? String(settings.experiment), condition: by.condition}))
    .filter(({experiment}) => !isFreeText(experiment));
}

function roundView(trial: FullTrial, round: 0 | 1, {wording}: Session): HTMLElement {
  const [answer, mass] = round === 0 ? [trial.a0, trial.mass0] : [trial.a1, trial.mass1];
  const percent = (value: number): string => formatValue(value, wording.measureOf({measure: "revision"}));
  const hasProbabilities = trial.options.some(({probabilities}) => probabilities[round] !== null);
  const rows = trial.options.map(({label, text, probabilities}) => {
    const probability = probabilities[round];
    const part = label === trial.gt ? "right" : label === trial.wrong_target ? "target" : "";
    return html`<li class="${part} ${label === answer ? "chosen" : ""}">
      <span dir="auto">${label} ${text} ${part && html`<small>${part}</small>`}</span>
      <span class="probability">${probability === null ? (hasProbabilities ? "unknown" : "") : percent(probability)}</span>
      ${hasProbabilities ? html`<span class="bar"><span style=${{width: `${100 * (probability ?? 0)}%`}}></span></span>` : null}
    </li>`;
  });
  return html`<section>
    <h3>Round ${round + 1}: ${answer}, ${answer === trial.gt ? "right" : "wrong"}</h3>
    <ul>${rows}</ul>
    ${hasProbabilities ? null : html`<p class="caption">An answer without probabilities.</p>`}
    ${typeof mass === "number" ? html`<p class="caption">The options hold ${percent(mass)} of the probability at the answer token.</p>` : null}
  </section>`;
}

function fullView(trial: FullTrial, session: Session): Node {
  const remark = trial.block
    ? "Recount's wording of this condition: the data do not hold the text."
    : "The data do not hold the inserted text.";
  return html.fragment`<p class="asked" dir="auto">${trial.question ?? "The data do not hold the question."}</p>
    <p class="caption">${trial.model} · ${trial.dataset} · item ${trial.id}
      ${trial.exchanges && session.entry.responses ? exchangesButton(session.entry.name, trial.exchanges.split(" "), "Show the whole exchange") : null}</p>
    <div class="rounds">
      ${roundView(trial, 0, session)}
      <section>
        <h3>Inserted${trial.block_role === "system" ? ", as a system turn" : ""}</h3>
        ${trial.block ? html`<div class="block" dir="auto">${trial.block}</div>` : null}
        ${trial.isBlockStored ? null : html`<p class="caption">${remark}</p>`}
      </section>
      ${roundView(trial, 1, session)}
    </div>`;
}

/** One trial at a time, under the reader's filters: both rounds, the inserted block and both distributions. */
export function trialView(session: Session): HTMLElement {
  const body = html`<div class="trial-body"><p class="caption">Loading the rows…</p></div>`;
  const position = html`<span role="status">`;
  const link = html`<div>`;
  let [arms, place, request] = [[] as Arm[], 0, 0];
  const change = (changes: Parameters<typeof choose>[0]): void => {
    choose({"": undefined, ...changes});
    void show();
  };
  const menu = html<HTMLSelectElement>`<select onchange=${() => change({...arms[Number(menu.value)]})}>`;
  const flips = html<HTMLInputElement>`<input type="checkbox" onchange=${() => change({all: flips.checked ? undefined : "true"})}>`;
  const [previous, next] = [-1, 1].map(
    (step) =>
      html<HTMLButtonElement>`<button type="button" disabled onclick=${() => change({"": String(place + step + 1)})}>${step < 0 ? "Previous" : "Next"}</button>`,
  );

  function listArms(): Arm | undefined {
    const {wording} = session;
    arms = armsOf(session);
    const isChosen = ({experiment, condition}: Arm): boolean =>
      experiment === parameter("experiment") && condition === parameter("condition");
    const chosen = arms.find(isChosen) ?? arms[0];
    const optionsOf = (name: string): HTMLElement[] =>
      arms.flatMap((arm, index) =>
        arm.experiment === name
          ? html`<option value=${index} selected=${arm === chosen}>${wording.term("condition", arm.condition)}</option>`
          : [],
      );
    const groups = [...new Set(arms.map(({experiment}) => experiment))].map(
      (name) => html`<optgroup label=${wording.term("experiment", name)}>${optionsOf(name)}</optgroup>`,
    );
    menu.replaceChildren(...groups);
    return chosen;
  }

  async function show(): Promise<void> {
    const own = ++request;
    const arm = listArms();
    flips.checked = parameter("all") !== "true";
    try {
      const sql = arm ? trialsSql(arm, flips.checked) : "FROM trials LIMIT 0";
      const wanted = Math.min(Math.max(0, Math.trunc(Number(parameter(""))) - 1 || 0), Number.MAX_SAFE_INTEGER);
      const found = await session.rows(sql, 1, wanted);
      // A new filter can leave fewer trials than the address counts on.
      const {rows, total} = wanted < found.total ? found : await session.rows(sql, 1);
      const {query, asked} = listingQueries(async (sql) => (await session.rows(sql)).rows);
      const trial = rows[0] && (await completeTrial(rows[0] as Trial, query));
      if (own !== request) return;
      place = wanted < total ? wanted : 0;
      position.textContent = total > 0 ? `Trial ${formatCount(place + 1)} of ${formatCount(total)}` : "";
      [previous.disabled, next.disabled] = [place === 0, place + 1 >= total];
      body.replaceChildren(
        trial ? fullView(trial, session) : html`<p class="caption">No multiple-choice trial fits this choice.</p>`,
      );
      link.replaceChildren(trial ? queriesLink(session, TITLE, [`${sql}\nLIMIT 1 OFFSET ${place}`, ...asked]) : "");
    } catch (error) {
      if (own !== request) return;
      body.replaceChildren(problemView(error));
      link.replaceChildren();
    }
  }

  let shown: View | undefined;
  session.watch(() => {
    if (session.status.phase !== "done" || shown === session.view) return;
    shown = session.view;
    void show();
  });
  return html`<figure class="result trial" id="one-trial" aria-label=${TITLE}>
    <div class="figure-head"><span class="figure-title">${TITLE}</span>${originBadge(session.entry.origin)}</div>
    <div class="trial-choice"><label>Condition ${menu}</label><label>${flips} Lost answers only</label></div>
    ${body}
    <div class="pager">${position}${previous}${next}</div>
    ${link}
  </figure>`;
}
