import {html} from "htl";
import type {Entry} from "../../engine/entry.js";
import {checkClaims} from "../../publish/claims/check.js";
import {type Claim, type Judgement, tally} from "../../publish/claims/claim.js";
import {loadStudy} from "../../studies/registry.js";
import {plural} from "../../study/format.js";
import {messageOf} from "../../tables/input-error.js";
import {analyse} from "../browser/data-client.js";
import {fetchClaims, fetchManifest} from "../browser/site-data.js";
import {ClaimsTable} from "./claims-table.js";
import {problemView} from "./message.js";

/** Every claim, judged here as its analysis finishes. No verdict comes from the build. */
export async function claimsPage(): Promise<Node> {
  try {
    const [claims, manifest] = await Promise.all([fetchClaims(), fetchManifest()]);
    if (claims.length === 0) return html`<p class="muted">This project lists no claims.</p>`;
    const entries = manifest.entries.map(({entry}) => entry);
    const tables = new Map<string, ClaimsTable>();
    for (const entry of entries) {
      const own = claims.filter((claim) => claim.entry === entry.name);
      if (own.length > 0) tables.set(entry.name, new ClaimsTable(await loadStudy(entry), entry, own, "./"));
    }
    const status = html`<div class="status" role="status">`;
    void recompute(claims, entries, tables, status);
    return html`<div><div class="toolbar">${status}</div>${[...tables.values()].map(({element}) => element)}</div>`;
  } catch (error) {
    return problemView(error);
  }
}

async function recompute(
  claims: Claim[],
  entries: Entry[],
  tables: Map<string, ClaimsTable>,
  status: HTMLElement,
): Promise<void> {
  const say = (state: string, text: string): void => {
    status.dataset.state = state;
    status.textContent = text;
  };
  let done = 0;
  const onJudged = (judgements: Judgement[]): void => {
    for (const judgement of judgements) tables.get(judgement.claim.entry)?.show(judgement);
    done += judgements.length;
    say("computing", `Recomputing in your browser: ${done} of ${plural(claims.length, "claim")} done…`);
  };
  onJudged([]);
  try {
    const judgements = await checkClaims(claims, entries, analyse, onJudged);
    const state = judgements.every(({verdict}) => verdict === "match") ? "agrees" : "differs";
    say(state, `Recomputed ${plural(claims.length, "claim")} in your browser: ${tally(judgements)}.`);
  } catch (error) {
    say("failed", `${messageOf(error)} Reload the page to try again.`);
  }
}
