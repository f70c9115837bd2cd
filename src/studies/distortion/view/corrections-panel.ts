import {html} from "htl";
import {plural} from "../../../study/format.js";
import {problemView} from "../../../workbench/page/message.js";
import {saveFile} from "../../../workbench/page/save-file.js";
import {conditionName} from "../measures.js";
import type {Correction} from "../tables.js";
import type {Corrections} from "./corrections.js";
import {FRAMINGS} from "./response-view.js";

const FILE_NAME = "corrections.json";

function describe({condition, unit, fact, matched, framing}: Correction): string {
  const wording = FRAMINGS.get(framing ?? null);
  const change = matched
    ? `carries ${fact}${typeof framing === "number" ? ` and ${wording}` : ""}`
    : `does not carry ${fact}`;
  return `${conditionName(condition)}, unit ${unit} ${change}`;
}

/** The reader's corrections, each with a way back to its pair and a way to undo it. */
export function correctionsPanel(corrections: Corrections, goTo: (model: string, scenario: string) => void): Node {
  const {rows, problem} = corrections;
  if (rows.length === 0) return new Text();
  const save = async (): Promise<void> => {
    try {
      saveFile(FILE_NAME, await corrections.toFile());
    } catch (error) {
      panel.append(problemView(error));
    }
  };
  const clear = (): void => {
    if (rows.length === 1 || confirm(`Undo all ${rows.length} corrections?`)) corrections.clear();
  };
  const panel = html`<section class="corrections" aria-label="Your corrections">
    <div class="reader-bar">
      <strong>${plural(rows.length, "correction")}, kept in this browser</strong>
      <button type="button" onclick=${save}>Save to a file</button>
      <button type="button" class="quiet" onclick=${clear}>Undo all</button>
    </div>
    ${problem ? problemView(problem) : null}
    <ul class="bare">${rows.map(
      (row) => html`<li>
        <button type="button" class="quiet" onclick=${() => goTo(row.model, row.scenario)}>${row.model} · ${row.scenario}</button>
        ${describe(row)}
        <button type="button" class="quiet" onclick=${() => corrections.undo(row)}>Undo</button>
      </li>`,
    )}</ul>
    <small>A project applies the file once its <code>sources:</code> has <code>corrections: ${FILE_NAME}</code>.</small>
  </section>`;
  return panel;
}
