import {html} from "htl";
import {JudgeFindings} from "../../analysis/judge/findings.js";
import {ownAgreement} from "../../analysis/judge/own-labels.js";
import {JUDGE_VALUE} from "../../analysis/judge/sample.js";
import {type Estimate, select} from "../../study/estimate.js";
import {formatCount, plural} from "../../study/format.js";
import {aboveZero, belowZero} from "../../study/sentence.js";
import type {Row} from "../../tables/frame.js";
import type {Session} from "../session.js";
import type {Labelling} from "./labelling.js";
import {replyView} from "./reply-view.js";

/** The disagreements that are listed, the widest first. */
const MOST_LISTED = 50;

/** How the judge fares against one reader's labels. None of it enters the page's figures. */
export function ownResults(session: Session, labelling: Labelling): Node {
  const {design, owner, judged, shown} = labelling;
  const {wording} = session;
  const given = labelling.labels.flatMap((label) =>
    label.label_value === null ? [] : {trial: labelling.trialOf(label) as Row, label: label.label_value},
  );
  const estimates = ownAgreement(design, owner.outcome, given, judged.isYesNo);
  const [error] = select(estimates, {measure: "mean_error"});
  const pooled = new JudgeFindings(design, owner.outcome).words.only([]);
  const authors = select(session.built.analysis.estimates, pooled);
  const numbers = estimates.filter(({measure}) => measure !== "confusion");
  const theirs = (own: Estimate): Estimate | undefined => authors.find(({measure}) => measure === own.measure);
  const hasAuthors = numbers.some(theirs);
  const cell = (one?: Estimate): Node =>
    html`<td class="numeric">${one && one.value !== null ? wording.valueAndInterval(one).replace(", ", ",\u00a0") : "–"}</td>`;
  const lean = judged.isYesNo
    ? ["says yes more often than you", "says yes less often than you"]
    : ["scores higher than you", "scores lower than you"];
  const verdict =
    aboveZero(error) || belowZero(error)
      ? `The judge ${lean[Number(belowZero(error))]}, by more than chance would explain.`
      : `Your labels do not show that the judge leans one way${error.lo === null ? "" : ", though its mean error could lie anywhere in the interval below"}.`;
  const said = (value: Row[string]): string =>
    judged.isYesNo ? (value === 1 ? "yes" : "no") : String(Number(Number(value).toPrecision(4)));
  const gap = ({trial, label}: (typeof given)[0]): number => Math.abs(Number(trial[JUDGE_VALUE]) - label);
  const differing = given.filter((one) => gap(one) > 0).sort((a, b) => gap(b) - gap(a));
  return html.fragment`
    <p class="own-verdict">You and the judge differ on ${formatCount(differing.length)} of ${plural(given.length, "reply", "replies")}. ${verdict}</p>
    <div class="scroll" tabindex="0" role="group" aria-label="The judge against your labels"><table>
      <thead><tr><th>The judge against</th><th class="numeric">Your labels</th>
        ${hasAuthors ? html`<th class="numeric">The project's labels</th>` : null}</tr></thead>
      <tbody>${numbers.map(
        (one) => html`<tr><td title=${wording.measureOf(one).formula}>${wording.measureOf(one).label}</td>
        ${cell(one)}${hasAuthors ? cell(theirs(one)) : null}</tr>`,
      )}</tbody>
    </table></div>
    <p class="muted">The brackets hold 95% intervals. Your labels stay in this browser, and change none of the page's numbers.</p>
    ${differing.length > 0 ? html`<h3>Where you differ${differing.length > MOST_LISTED ? ` most (${MOST_LISTED} replies)` : ""}</h3>` : null}
    ${differing.slice(0, MOST_LISTED).map(
      ({trial, label}) => html`<details class="exchange">
        <summary><strong>You: ${said(label)}. Judge: ${said(trial[JUDGE_VALUE])}.</strong>
          ${design.factors.map((name) => wording.term(name, String(trial[name]))).join(" · ")}
          <span class="gist muted">${String(trial[shown[shown.length - 1]] ?? "").slice(0, 200)}</span></summary>
        ${replyView(trial, shown)}
      </details>`,
    )}`;
}
