import {html} from "htl";
import type {ModelRecord} from "../../engine/shortfall.js";
import {resultsFile, tableFile} from "../../publish/manifest.js";
import type {EntryProvenance} from "../../publish/provenance.js";
import {formatCount, plural} from "../../study/format.js";
import {figureHead} from "./origin.js";

/** Gives the mark beside a published file's hash. */
type Verify = (file: string, sha256: string) => Node | null;

function table(title: string, head: string[], rows: unknown[][]): HTMLElement | null {
  if (rows.length === 0) return null;
  const cell = (value: unknown): HTMLElement =>
    typeof value === "number" ? html`<td class="numeric">${formatCount(value)}</td>` : html`<td>${value}</td>`;
  const isNumeric = (column: number): boolean => rows.some((row) => typeof row[column] === "number");
  return html`<div class="scroll" tabindex="0" role="group" aria-label=${title}><table>
    <thead><tr>${[title, ...head].map((name, column) => html`<th class=${isNumeric(column) ? "numeric" : null}>${name}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row.map(cell)}</tr>`)}</tbody>
  </table></div>`;
}

/** "596 answered, 4 unparsable" */
export function callCounts({outcomes, pending}: ModelRecord): string {
  const counts = Object.entries({...outcomes, "not collected yet": pending}).filter(([, count]) => count > 0);
  return counts.map(([outcome, count]) => `${formatCount(count)} ${outcome}`).join(", ");
}

function modelRow(model: ModelRecord): unknown[] {
  return [
    model.name,
    model.revision,
    model.reported.join(", "),
    [...new Set(model.days)].join(" to "),
    callCounts(model),
  ];
}

function facts(title: string, record: Record<string, unknown>): HTMLElement | null {
  const given = Object.entries(record).filter(([, value]) => value !== undefined);
  const text = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
  const items = given.map(([name, value]) => html`<div><dt>${name}</dt><dd>${text(value)}</dd></div>`);
  return items.length === 0 ? null : html`<div><h3>${title}</h3><dl>${items}</dl></div>`;
}

export function provenanceView(
  {entry, inputs, settings, generation, exchanges, estimates}: EntryProvenance,
  verify: Verify = () => null,
): HTMLElement {
  const hash = (sha256: string): HTMLElement => html`<code class="hash">${sha256}</code>`;
  const verified = (file: string, sha256: string): Node => html`<div>${verify(file, sha256)} ${hash(sha256)}</div>`;
  const outputs: unknown[][] = [
    ...entry.tables.map(({name, read, rows, sha256}) => [
      name,
      read,
      rows,
      verified(tableFile(entry.name, name), sha256),
    ]),
    ["(the estimates)", "", estimates.count, verified(resultsFile(entry.name), estimates.sha256)],
  ];
  const folded = (lines: Node[]): Node =>
    lines.length === 1
      ? lines[0]
      : html`<details><summary>${plural(lines.length, "hash", "hashes")}</summary>${lines}</details>`;
  const prompts = Object.entries(exchanges).map(([file, sha256]) => verified(file, sha256));
  if (prompts.length > 0) outputs.push(["(the prompts and replies)", "", "", folded(prompts)]);
  const sources = inputs.map(({name, bytes, rows, sha256}) => [
    name,
    sha256.length,
    bytes,
    rows ?? "",
    folded(sha256.map((one) => html`<div>${hash(one)}</div>`)),
  ]);
  const leftOut = entry.excluded.map(({table, reason, count}) => [table, count, reason]);
  return html`<section class="provenance">
    ${figureHead(html`<h2>${entry.title}</h2>`, entry.origin)}
    <p class="origin">${entry.origin.about}</p>
    ${table("Source", ["Files", "Bytes", "Rows", "SHA-256"], sources)}
    ${table("Model", ["Revision", "Reported as", "Dates", "Responses"], (entry.responses ?? []).map(modelRow))}
    ${table("Table", ["Rows read", "Rows", "SHA-256"], outputs)}
    ${table("Left out of", ["Rows", "Reason"], leftOut) ?? html`<p class="origin">No rows are left out.</p>`}
    ${facts("How the rows were made", generation)}
    ${facts("The project's own study", {"SHA-256 of its code": entry.code})}
    ${facts("Settings", {preset: entry.preset, ...settings})}
  </section>`;
}
