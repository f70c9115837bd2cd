import {html} from "htl";
import {formatCount, plural} from "../../study/format.js";
import type {Study} from "../../study/study.js";
import {listed} from "../../tables/input-error.js";
import {FILE_AND_ROW, FILE_NAME, matchHeaders, ROW_NUMBER, STAR} from "../../tables/rearrange.js";
import {requiredColumns} from "../../tables/schema.js";
import {problemView} from "../page/message.js";
import {type Choice, type Chosen, type MappedChoice, type Preview, readsDesigns} from "./recipe.js";

const MOST_PREVIEWED = 60;
/** Others are reached by typing their names. */
const MOST_OFFERED = 1000;

/** Files of one layout: their first rows, what they are used as, and which column is which. It edits `chosen`. */
export function layoutView(study: Study, chosen: Chosen, onEdit: () => void): HTMLElement {
  const onChange = (): void => {
    chosen.isEdited = true;
    onEdit();
  };
  const {names, preview, problem, recognisedAs} = chosen.layout;
  const fields = html`<div>`;
  const uses: [string, Choice][] = Object.values(preview?.proposals ?? {}).map((choice) => [
    `${choice.table}, with these columns`,
    choice,
  ]);
  if (preview && readsDesigns(study)) uses.unshift(["An experiment, with the design below", {use: "design"}]);
  if (recognisedAs) uses.unshift([`Recognised: ${recognisedAs}`, {use: "recognise"}]);
  uses.push(["Nothing: leave out", {use: "skip"}]);
  const keyOf = (choice: Choice): string => (choice.use === "map" ? choice.table : choice.use);
  const current = uses.find(([, choice]) => keyOf(choice) === keyOf(chosen.choice)) ?? uses[0];
  if (keyOf(current[1]) === keyOf(chosen.choice)) current[1] = chosen.choice;
  const options = uses.map(
    ([name, choice]) => html`<option value=${keyOf(choice)} selected=${choice === current[1]}>${name}</option>`,
  );
  const select = html<HTMLSelectElement>`<select>${options}</select>`;
  const follow = (): void => {
    const choice = uses[select.selectedIndex][1];
    chosen.choice = choice;
    fields.replaceChildren(choice.use === "map" && preview ? columnFields(study, preview, choice, onChange) : "");
  };
  select.onchange = () => {
    follow();
    onChange();
  };
  follow();
  const size = preview && `${plural(preview.rowCount, "row")}, ${plural(preview.headers.length, "column")}`;
  return html`<section class="layout" aria-label=${names[0]}>
    <h3>${listed(names, 3)} <span class="muted">${size}</span></h3>
    ${problem ? problemView(problem) : null}${preview ? previewTable(preview) : null}
    <label class="column use"><span>Use as</span>${select}</label>${fields}
  </section>`;
}

function previewTable({headers, notes, rows}: Preview): HTMLElement {
  const shown = headers.slice(0, MOST_PREVIEWED);
  const rest = headers.length - shown.length;
  return html`<div class="scroll preview" tabindex="0" role="group" aria-label="The first rows"><table>
    <thead><tr>${shown.map((header) => html`<th title=${notes.get(header)}>${header}</th>`)}
      ${rest > 0 ? html`<th>and ${formatCount(rest)} more</th>` : null}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${shown.map((_, column) => html`<td>${row[column]}</td>`)}</tr>`)}</tbody>
  </table></div>`;
}

function columnFields(study: Study, preview: Preview, choice: MappedChoice, onChange: () => void): Node {
  const schema = study.tables[choice.table];
  const required = requiredColumns(schema);
  const names = Object.keys(schema.row.shape);
  const isShown = (name: string): boolean => required.includes(name) || name in choice.columns || name in choice.values;
  const field = (name: string): HTMLElement => {
    const about = {name, isRequired: required.includes(name), description: schema.row.shape[name].meta()?.description};
    return columnField(about, preview, choice, onChange);
  };
  const others = names.filter((name) => !isShown(name));
  return html.fragment`<p class="muted">${schema.description}</p>${names.filter(isShown).map(field)}
    ${others.length > 0 ? html`<details><summary>Optional: ${listed(others, 8)}</summary>${others.map(field)}</details>` : null}`;
}

function columnField(
  {name, isRequired, description}: {name: string; isRequired: boolean; description?: string},
  {headers, notes, rows, patterns}: Preview,
  {columns, values}: MappedChoice,
  onChange: () => void,
): HTMLElement {
  const option = (kind: string, text: string, header = ""): HTMLOptionElement =>
    html<HTMLOptionElement>`<option value=${header || kind} data-kind=${kind}>${text}</option>`;
  const offered = headers.slice(0, MOST_OFFERED);
  const select = html<HTMLSelectElement>`<select aria-label=${name}>
    ${option("none", isRequired ? "Choose…" : "None")}
    <optgroup label="A column">${offered.map((header) => option("header", header, header))}</optgroup>
    <optgroup label="Wide: a column for each item">
      ${[...patterns].map(([pattern, count]) => option("header", `${pattern} (${count} columns)`, pattern))}
      ${option("header", "The text in place of the *", STAR)}${option("typed", "Another header or pattern…")}
    </optgroup>
    <optgroup label="Not in the file">${option("header", "The file's name", FILE_NAME)}${option("header", "The row's number", ROW_NUMBER)}
      ${option("header", "The file's name and the row's number", FILE_AND_ROW)}${option("value", "One value for all rows…")}</optgroup>
  </select>`;
  const input = html<HTMLInputElement>`<input type="text" aria-label="Text for ${name}" value=${values[name] ?? ""}>`;
  const hint = html`<small>`;
  const find = (kind: string, header?: string): HTMLOptionElement | undefined =>
    [...select.options].find(({dataset, value}) => dataset.kind === kind && (header === undefined || value === header));
  const start =
    name in values ? find("value") : name in columns ? (find("header", columns[name]) ?? find("typed")) : find("none");
  select.selectedIndex = start?.index ?? 0;
  if (start?.dataset.kind === "typed") input.value = columns[name];

  function follow(): void {
    const {kind} = select.selectedOptions[0].dataset;
    delete columns[name];
    delete values[name];
    if (kind === "header") columns[name] = select.value;
    else if (kind === "typed" && input.value) columns[name] = input.value;
    else if (kind === "value" && input.value) values[name] = input.value;
    input.hidden = kind !== "typed" && kind !== "value";
    input.placeholder = kind === "typed" ? "Such as Q2_*" : "";
    const [header = columns[name]] =
      columns[name]?.includes(STAR) && columns[name] !== STAR ? matchHeaders(headers, columns[name]).values() : [];
    const column = headers.indexOf(header);
    const examples = column < 0 ? [] : [...new Set(rows.map((row) => row[column]))].filter(Boolean);
    const note = notes.get(header) === header ? undefined : notes.get(header);
    hint.textContent = note || examples.join(", ");
    hint.hidden = !input.hidden;
  }
  follow();
  const change = (): void => {
    follow();
    onChange();
  };
  return html`<div class="column" oninput=${change}><code>${name}</code>${select}${input}${hint}
    ${description ? html`<small class="meaning">${description}</small>` : null}</div>`;
}
