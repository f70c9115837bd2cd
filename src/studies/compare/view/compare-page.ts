import {html} from "htl";
import type {Design} from "../../../analysis/design.js";
import {figuresOf} from "../../../publish/manifest.js";
import {OwnFiles} from "../../../workbench/drop/own-files.js";
import {labellingView} from "../../../workbench/labelling/labelling-view.js";
import {designView} from "../../../workbench/page/design-view.js";
import {figureView} from "../../../workbench/page/figure-view.js";
import {rowCounts} from "../../../workbench/page/row-counts.js";
import {headerOf} from "../../../workbench/page/study-page.js";
import {opensPage} from "../../../workbench/page/summary-view.js";
import type {Session} from "../../../workbench/session.js";
import {hasOverview} from "../design.js";
import {isOfPair} from "../figures.js";
import {studyFor} from "../study.js";
import {armPicker} from "./arm-picker.js";
import {changedItems} from "./changed-items.js";

const study = studyFor();

/** Every arm at once, and then the pair that the reader picks. Dropped files may need an experiment, which has no such pair. */
export function comparisonView(session: Session): Node {
  const rows = html.fragment`<h2>Rows</h2>${rowCounts(session)}`;
  if (session.study.id !== study.id) return html.fragment`${designView(session)}${rows}`;
  const overview = hasOverview(session.study.design as Design)
    ? html.fragment`${designView(session)}<h2>One pair of arms</h2>`
    : null;
  const labelling = overview ? null : labellingView(session);
  const figures = figuresOf(session.study, session.entry).flatMap(([id]) =>
    isOfPair(id) && !opensPage(session, id) ? figureView(session, id) : [],
  );
  return html.fragment`${overview}${armPicker(session)}${figures}<h2>Side by side</h2>${changedItems(session)}${labelling}${rows}`;
}

/** The comparison of files that the reader brings. */
export function comparePage(): Node {
  const files = new OwnFiles(study);
  const welcome = (): Node => html.fragment`<header class="study-head">
      <h1>${study.title}</h1><p class="question">${study.question}</p>
    </header>
    <div class="drop-zone">
      <strong>Drop the logs of two or more runs, or a table of scores</strong>
      <p class="own-files">or ${files.chooser()}. They stay in your browser.${files.resumer()}</p>
    </div>
    <p>You see which models, prompts or conditions differ, overall and in each task, and by how much. You can read the
      replies that changed side by side, and save it all as a project.</p>
    <dl class="accepted">
      <dt>Inspect AI</dt><dd><code>.eval</code> or <code>.json</code> logs</dd>
      <dt>lm-evaluation-harness</dt><dd><code>samples_….jsonl</code>, with <code>results_….json</code> for the model's name</dd>
      <dt>promptfoo</dt><dd>the <code>.json</code> output</dd>
      <dt>Any table</dt><dd>CSV, Excel, JSON or Parquet, with a row for each answer or a column for each model</dd>
    </dl>`;
  return files.slot((session) => html.fragment`${headerOf(session, files)}${comparisonView(session)}`, welcome);
}
