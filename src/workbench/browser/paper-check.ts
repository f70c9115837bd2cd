import type {Engine} from "../../engine/engine.js";
import type {Entry} from "../../engine/entry.js";
import {checkClaims} from "../../publish/claims/check.js";
import type {Claim} from "../../publish/claims/claim.js";
import {linksOf} from "../../publish/claims/link.js";
import {checkBlocks} from "../../publish/paper/check.js";
import {type Manuscript, passagesOf} from "../../publish/paper/manuscript.js";
import {describeNumber, explanationOf, tallyNumbers} from "../../publish/paper/report.js";
import type {Checked} from "../../publish/paper/verdict.js";
import {loadStudy} from "../../studies/registry.js";
import {plural} from "../../study/format.js";

/** All that the page shows of one checked number, as plain data. `passage` is its text's place among the block's. */
export interface Mark extends Pick<Checked, "verdict" | "found">, Pick<Checked["numeral"], "text" | "start" | "end"> {
  passage: number;
  lines: string[];
  estimate?: {value: string; support: string; figure: string; rows?: string};
}

export interface PaperRequest {
  manuscript: Manuscript;
  entries: Entry[];
  claims: Claim[];
}

function markOf(checked: Checked, passage: number): Mark {
  const {verdict, found, numeral, link} = checked;
  const [estimate] = (link.candidates.length === 1 ? link.candidates : []).map(({source, estimate}) => ({
    value: source.wording.valueAndInterval(estimate),
    support: source.wording.support(estimate),
    ...linksOf({...estimate, view: link.view ?? {}}, source.study, source.entry, estimate),
  }));
  const {text, start, end} = numeral;
  return {verdict, found, text, start, end, passage, estimate, lines: explanationOf(describeNumber(checked))};
}

/** Runs in the data worker, beside the estimates, so that only the verdicts cross to the page. */
export async function checkPaper(
  engine: Engine,
  {manuscript, entries, claims}: PaperRequest,
): Promise<{marks: Mark[][]; text: string}> {
  const analysed = [];
  for (const entry of entries)
    analysed.push({entry, study: await loadStudy(entry), analysis: await engine.analyse(entry.name)});
  const quoting = claims.filter(({says}) => says);
  const judged = await checkClaims(quoting, entries, ({name}, view, options) => engine.analyse(name, view, options));
  const marks = [...checkBlocks(manuscript, analysed, judged)].map((checked, place) => {
    const passages = new Map(passagesOf(manuscript.blocks[place]).map((runs, at) => [runs as unknown, at]));
    return checked.map((one) => markOf(one, passages.get(one.numeral.runs) as number));
  });
  const all = marks.flat();
  return {marks, text: `Checked ${plural(all.length, "number")} in your browser: ${tallyNumbers(all)}.`};
}
