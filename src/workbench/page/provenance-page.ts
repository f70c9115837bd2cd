import {html} from "htl";
import {plural} from "../../study/format.js";
import {messageOf} from "../../tables/input-error.js";
import {fetchProvenance, fetchVerified} from "../browser/site-data.js";
import {checkStatus, problemView} from "./message.js";
import {provenanceView} from "./provenance-view.js";

/** Lists what every entry rests on, then fetches each published file and checks it against its hash. */
export async function provenancePage(): Promise<Node> {
  try {
    const {recount, entries} = await fetchProvenance();
    const faults: string[] = [];
    let files = 0;
    // One at a time, so that a large site is never in memory at once.
    let queue = Promise.resolve();
    const verify = (file: string, sha256: string): Node => {
      const mark = html`<span class="verdict" data-verdict="pending">waiting</span>`;
      const settle = (verdict: string, text: string): void => {
        mark.dataset.verdict = verdict;
        mark.textContent = text;
      };
      files++;
      queue = queue.then(() =>
        fetchVerified(file, sha256).then(
          () => settle("match", "verified"),
          (error) => {
            faults.push(messageOf(error));
            settle("mismatch", "failed");
          },
        ),
      );
      return mark;
    };
    const sections = entries.map((entry) => provenanceView(entry, verify));
    const status = checkStatus("Checking the hashes in your browser…", async () => {
      await queue;
      const others = faults.length > 1 ? ` ${plural(faults.length - 1, "other file")} failed too.` : "";
      const verified = `Your browser fetched all ${files} published files, and each has its hash.`;
      return {agrees: faults.length === 0, text: faults.length > 0 ? faults[0] + others : verified};
    });
    return html`<div>
      <p class="origin">Built with Recount ${recount}.</p><div class="toolbar">${status}</div>${sections}
    </div>`;
  } catch (error) {
    return problemView(error);
  }
}
