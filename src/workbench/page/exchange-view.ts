import {html} from "htl";
import type {Exchange} from "../../study/exchange.js";
import {formatCount} from "../../study/format.js";
import {fetchExchange} from "../browser/site-data.js";
import {showDialog} from "./dialog.js";
import {problemView} from "./message.js";

const OPEN_AT_FIRST = 2;

/** A button that opens the calls behind a row. Nothing is fetched until it is pressed. */
export function exchangesButton(entry: string, ids: readonly string[], label = "Show"): HTMLElement {
  const open = async (): Promise<void> => {
    const body = html`<div><p role="status">Loading…</p></div>`;
    const title = ids.length === 1 ? "The exchange" : `${formatCount(ids.length)} exchanges`;
    const dialog = showDialog("exchanges", html.fragment`<h2 id="exchanges-title">${title}</h2>${body}`);
    // Back takes away the rows that it belongs to.
    addEventListener("popstate", () => dialog.close(), {once: true});
    try {
      const exchanges = await Promise.all(ids.map((id) => fetchExchange(entry, id)));
      body.replaceChildren(...exchanges.map((exchange, index) => exchangeView(exchange, index < OPEN_AT_FIRST)));
    } catch (error) {
      body.replaceChildren(problemView(error));
    }
  };
  return html`<button type="button" class="show-exchanges" aria-haspopup="dialog" onclick=${open}>${label}</button>`;
}

export function turn(role: string, text: string, kind = ""): HTMLElement {
  return html`<div class="turn ${kind}"><span class="role">${role}</span><div class="said" dir="auto">${text}</div></div>`;
}

function exchangeView(exchange: Exchange, isOpen: boolean): HTMLElement {
  const {model, revision, reported, sample, time, outcome, usage, text} = exchange;
  const facts = [
    `${time.slice(0, 16).replace("T", " ")} UTC`,
    revision && `revision ${revision}`,
    reported && reported !== model && `reported as ${reported}`,
    `sample ${sample + 1}`,
    usage?.input !== undefined && `${formatCount(usage.input)} tokens in, ${formatCount(usage.output ?? 0)} out`,
    exchange.finish && `ended by ${exchange.finish}`,
  ];
  return html`<details class="exchange" open=${isOpen}>
    <summary><strong>${model}</strong> <span class="badge ${outcome}">${outcome}</span> <span class="gist">${text.slice(0, 200)}</span></summary>
    <p class="muted">${facts.filter(Boolean).join(" · ")}</p>
    ${exchange.messages.map(({role, content}) => turn(role, content))}
    ${exchange.thinking && turn("thinking", exchange.thinking)}
    ${exchange.objection ? turn(outcome, exchange.objection, "reply") : null}
    ${text || !exchange.objection ? turn("reply", text, "reply") : null}
    ${exchange.tokens?.length ? probabilitiesView(exchange.tokens) : null}
    <details><summary>Request parameters</summary><pre tabindex="0">${JSON.stringify(exchange.parameters, null, 2)}</pre></details>
  </details>`;
}

function probabilitiesView(tokens: NonNullable<Exchange["tokens"]>): HTMLElement {
  const spelled = (token: string): HTMLElement => html`<code>${JSON.stringify(token)}</code>`;
  const rows = tokens.map(
    ({token, alternatives}) => html.fragment`<dt>${spelled(token)}</dt>
      <dd>${alternatives.map(([other, probability]) => html`<span>${spelled(other)} ${probability}</span>`)}</dd>`,
  );
  return html`<details><summary>Token probabilities</summary><dl class="tokens">${rows}</dl></details>`;
}
