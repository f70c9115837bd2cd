import {html} from "htl";
import {select} from "../../../study/estimate.js";
import {formatValue} from "../../../study/format.js";
import {sqlIn} from "../../../tables/sql.js";
import {exchangesButton} from "../../../workbench/page/exchange-view.js";
import {followRows} from "../../../workbench/page/follow.js";
import {figureHead} from "../../../workbench/page/origin.js";
import {fullViews, readerButton} from "../../../workbench/reader/opening.js";
import type {Session} from "../../../workbench/session.js";
import {completeTrial, type FullTrial} from "../analysis/one-trial.js";
import type {Trial} from "../tables.js";

const TITLE = "One trial in full";

/** The address names a trial by these, as `trial.model=…&trial.id=…`. */
const KEY = ["experiment", "condition", "model", "dataset", "id"];

/** The trial that the address names or, failing that, a right answer lost under the floor. */
function trialSql({analysis: {estimates, settings}}: Session, chosen: Record<string, string | null>): string {
  const rates = select(estimates, {measure: "harmful_revision"});
  const [leading] = [...["floor", "source"].flatMap((part) => select(rates, {part})), ...rates];
  const usual = `${sqlIn("experiment", [String(settings.experiment)])} AND ${sqlIn("condition", leading ? [leading.by.condition] : [])}`;
  const named = KEY.map((column) => sqlIn(column, [chosen[`trial.${column}`] ?? []].flat())).join(" AND ");
  return `FROM trials ORDER BY (${named}) DESC, (${usual}) DESC, harmful DESC NULLS LAST, ${KEY.join(", ")} LIMIT 1`;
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
    <ul class="bare">${rows}</ul>
    ${hasProbabilities ? null : html`<p class="caption">An answer without probabilities.</p>`}
    ${typeof mass === "number" ? html`<p class="caption">The options hold ${percent(mass)} of the probability at the answer token.</p>` : null}
  </section>`;
}

function fullView(trial: FullTrial, session: Session): Node {
  const remark = trial.block
    ? "Recount's wording of this condition: the data do not hold the text."
    : "The data do not hold the inserted text.";
  return html.fragment`<p class="asked" dir="auto">${trial.question ?? "The data do not hold the question."}</p>
    <p class="caption">${trial.model} · ${session.wording.term("condition", trial.condition)} · ${trial.dataset} · item ${trial.id}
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

/** Both rounds of one trial, the inserted block and both distributions. The reader of rows chooses another. */
export function trialView(session: Session): HTMLElement {
  const body = html`<div class="trial-body">`;
  const element = html`<figure class="result trial" id="one-trial" aria-label=${TITLE}>
    ${figureHead(TITLE, session.entry.origin)}
    ${body}
    <p>${readerButton("Choose another trial", {table: "trials"})}</p>
  </figure>`;
  fullViews.set(session, {
    label: "Trial in full",
    tables: ["trials"],
    element,
    parameters: (row) => Object.fromEntries(KEY.map((column) => [`trial.${column}`, String(row[column])])),
  });
  followRows(session, {element, body, parameters: KEY.map((column) => `trial.${column}`)}, async (chosen, query) => {
    const [row] = await query(trialSql(session, chosen));
    if (!row) return html`<p class="caption">These data have no multiple-choice trial.</p>`;
    return fullView(await completeTrial(row as Trial, query), session);
  });
  return element;
}
