import {html} from "htl";
import {missingCodes} from "../../analysis/design.js";
import {ROLES, type Role} from "../../analysis/roles.js";
import {plural} from "../../study/format.js";
import {listed} from "../../tables/input-error.js";
import {parseNumber} from "../../tables/numbers.js";
import type {ColumnSummary, DesignDraft, RoleChoices} from "./design-draft.js";

const MOST_LISTED = 300;
const ORDER = Object.keys(ROLES) as Role[];

/** Each column's role, with what that role means. It edits `choices`, and is made once for each set of files. */
export function rolesView({roles, columns: all}: DesignDraft, choices: RoleChoices, onChange: () => void): HTMLElement {
  const roleOf = ({header}: ColumnSummary): Role => roles.get(header) ?? "unused";
  const columns = all.toSorted((a, b) => ORDER.indexOf(roleOf(a)) - ORDER.indexOf(roleOf(b))).slice(0, MOST_LISTED);
  const redraws: (() => void)[] = [];
  const choose = (header: string, role: Role): void => {
    roles.set(header, role);
    choices.changed = new Map(choices.changed).set(header, role);
    for (const redraw of redraws) redraw();
    onChange();
  };
  const field = (column: ColumnSummary): HTMLElement => {
    const {header, count, examples} = column;
    const options = ORDER.map((role) => html`<option value=${role}>${ROLES[role][0]}</option>`);
    const select = html<HTMLSelectElement>`<select aria-label="Role of ${header}" onchange=${() => choose(header, select.value as Role)}>${options}</select>`;
    const meaning = html`<small>`;
    redraws.push(() => {
      select.value = roleOf(column);
      meaning.textContent = roleOf(column) === "unused" ? "" : ROLES[roleOf(column)][1];
    });
    const values = `${plural(count, "value")}: ${examples.map((text) => text || "(blank)").join(", ")}${count > examples.length ? ", …" : ""}`;
    return html`<div class="column role"><span><code>${header}</code><small title=${values}>${values}</small></span>${select}${meaning}</div>`;
  };
  const tick = (column: ColumnSummary): HTMLElement => {
    const box = html<HTMLInputElement>`<input type="checkbox" onchange=${() => choose(column.header, box.checked ? "level" : "unused")}>`;
    redraws.push(() => {
      box.checked = roleOf(column) === "level";
    });
    return html`<label>${box}${column.header}</label>`;
  };
  const having = (keep: (role: Role) => boolean): ColumnSummary[] => columns.filter((column) => keep(roleOf(column)));
  const unused = having((role) => role === "unused");
  const unusedNames = unused.map(({header}) => header);
  const scores = all.filter((column) => column.holdsScores && roleOf(column) !== "item").slice(0, MOST_LISTED);
  const wide = html`<details class="ticks" open=${having((role) => role === "level").length > 0}>
    <summary>Is there a column for each model? Tick those columns</summary><div>${scores.map(tick)}</div></details>`;
  const element = html`<section class="layout roles" aria-label="The design">
    <h3>The design</h3>
    <p class="muted">Recount has proposed a role for each column from its values. Change any that is wrong.</p>
    ${having((role) => role !== "unused" && role !== "level").map(field)}${missingField(choices, onChange)}${scores.length > 1 ? wide : null}
    ${unused.length > 0 ? html`<details><summary>Not used: ${listed(unusedNames, 6)}</summary>${unused.map(field)}</details>` : null}
    <details><summary>What each role means</summary>
      <dl>${ORDER.map((role) => html.fragment`<dt>${ROLES[role][0]}</dt><dd>${ROLES[role][1]}</dd>`)}</dl></details>
  </section>`;
  for (const redraw of redraws) redraw();
  return element;
}

function missingField(choices: RoleChoices, onChange: () => void): HTMLElement {
  const change = (): void => {
    const text = input.value.trim().toLowerCase();
    choices.missing = missingCodes.safeParse(text === "none" ? text : text.split(/[,;]/).map(parseNumber)).data;
    onChange();
  };
  const input = html<HTMLInputElement>`<input type="text" aria-label="Missing codes" value=${choices.missing?.toString()} oninput=${change}>`;
  return html`<div class="column setting" data-setting="missing"><span>Missing codes</span>${input}
    <small>Scores that mean no score, such as -1. Write none if every score is real.</small></div>`;
}
