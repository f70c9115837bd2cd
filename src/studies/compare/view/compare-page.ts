import {html} from "htl";
import {figuresOf} from "../../../publish/manifest.js";
import {OwnFiles} from "../../../workbench/drop/own-files.js";
import {figureView} from "../../../workbench/page/figure-view.js";
import {rowCounts} from "../../../workbench/page/row-counts.js";
import {headerOf} from "../../../workbench/page/study-page.js";
import type {Session} from "../../../workbench/session.js";
import {study} from "../study.js";
import {armPicker} from "./arm-picker.js";
import {changedItems} from "./changed-items.js";

export function comparisonView(session: Session): Node {
  const figures = figuresOf(session.study, session.entry).map(([id]) => figureView(session, id));
  return html.fragment`${armPicker(session)}${figures}
    <h2>Side by side</h2>${changedItems(session)}
    <h2>Rows</h2>${rowCounts(session)}`;
}

/** The comparison of files that the reader brings. */
export function comparePage(): Node {
  const files = new OwnFiles(study);
  const welcome = (): Node => html.fragment`<header class="study-head">
      <h1>${study.title}</h1><p class="question">${study.question}</p>
    </header>
    <div class="drop-zone">
      <strong>Drop two logs, or a table of scores</strong>
      <p class="own-files">or ${files.chooser()}. They stay in your browser.</p>
    </div>
    <p>You get the paired difference with its interval and test, the smallest difference that the sample could have
      detected, and the replies that changed, side by side.</p>
    <dl class="accepted">
      <dt>Inspect AI</dt><dd><code>.eval</code> or <code>.json</code> logs</dd>
      <dt>lm-evaluation-harness</dt><dd><code>samples_….jsonl</code>, with <code>results_….json</code> for the model's name</dd>
      <dt>promptfoo</dt><dd>the <code>.json</code> output</dd>
      <dt>Any table</dt><dd>CSV, Excel, JSON or Parquet, with a row for each answer and columns for the item and its score</dd>
    </dl>`;
  return files.slot((session) => html.fragment`${headerOf(session, files)}${comparisonView(session)}`, welcome);
}
