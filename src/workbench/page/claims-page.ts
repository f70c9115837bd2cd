import {html} from "htl";
import {checkClaims} from "../../publish/claims/check.js";
import {tally} from "../../publish/claims/claim.js";
import {loadStudy} from "../../studies/registry.js";
import {plural} from "../../study/format.js";
import {analyse} from "../browser/data-client.js";
import {fetchClaims, fetchManifest} from "../browser/site-data.js";
import {ClaimsTable} from "./claims-table.js";
import {checkStatus, problemView} from "./message.js";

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
    const status = checkStatus("Recomputing in your browser…", async (say) => {
      let done = 0;
      const judgements = await checkClaims(claims, entries, analyse, (some) => {
        for (const judgement of some) tables.get(judgement.claim.entry)?.show(judgement);
        done += some.length;
        say(`Recomputing in your browser: ${done} of ${plural(claims.length, "claim")} done…`);
      });
      const text = `Recomputed ${plural(claims.length, "claim")} in your browser: ${tally(judgements)}.`;
      return {agrees: judgements.every(({verdict}) => verdict === "match"), text};
    });
    return html`<div><div class="toolbar">${status}</div>${[...tables.values()].map(({element}) => element)}</div>`;
  } catch (error) {
    return problemView(error);
  }
}
