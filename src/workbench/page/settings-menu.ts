import {html} from "htl";
import * as z from "zod";
import {PRESETS, type Preset, parseSetting, resolveSettings} from "../../study/settings.js";
import type {Control} from "../../study/study.js";
import type {Session} from "../session.js";
import {menu} from "./menu.js";

const PRESET_NAMES: Record<Preset, string> = {recommended: "Recommended", "as-published": "As published"};

const presetOf = ({view, entry}: Session): Preset => view.preset ?? entry.preset;
const hasPresets = ({study}: Session): boolean => Object.keys(study.asPublished).length > 0;

/** A setting's value before the reader changed it. Some defaults depend on the data, and come from the build. */
function unchanged(session: Session, setting: string, preset = presetOf(session)): unknown {
  const {study, entry, built} = session;
  return resolveSettings(study, preset, entry.settings)[setting] ?? built.analysis.settings[setting];
}

function selectOf(choices: [string, string][], chosen: string, onChoose: (value: string) => void): HTMLElement {
  const options = choices.map(
    ([value, name]) => html`<option value=${value} selected=${value === chosen}>${name}</option>`,
  );
  return html`<select onchange=${({target}: Event) => onChoose((target as HTMLSelectElement).value)}>${options}</select>`;
}

function settingField(session: Session, {setting, choicesFrom, choices: choicesIn}: Control): HTMLElement | null {
  const {study, built, wording} = session;
  const schema = z.toJSONSchema(study.settings.shape[setting], {unrepresentable: "any"});
  const value = String(session.view.settings?.[setting] ?? unchanged(session, setting) ?? "");
  const change = (text: string): void => {
    const {[setting]: _, ...others} = session.view.settings ?? {};
    const isDefault = text === "" || text === String(unchanged(session, setting));
    void session.show({
      ...session.view,
      settings: isDefault ? others : {...others, [setting]: parseSetting(study, setting, text)},
    });
  };
  const offered = choicesFrom
    ? built.levels[choicesFrom]
    : choicesIn?.(built.analysis.estimates, built.analysis.settings);
  if (offered && offered.length < 2) return null;
  const choices = offered ?? schema.enum?.map(String);
  const typed = ({target}: Event): void => {
    const input = target as HTMLInputElement;
    if (input.reportValidity()) change(input.type === "checkbox" ? String(input.checked) : input.value);
  };
  let input: HTMLElement;
  if (choices) {
    input = selectOf(
      choices.map((choice) => [choice, wording.term(choicesFrom ?? setting, choice)]),
      value,
      change,
    );
  } else if (schema.type === "boolean") {
    input = html`<input type="checkbox" checked=${value === "true"} onchange=${typed}>`;
  } else if (schema.type === "integer" || schema.type === "number") {
    const step = schema.type === "integer" ? 1 : "any";
    input = html`<input type="number" min=${schema.minimum} max=${schema.maximum} step=${step} value=${value} onchange=${typed}>`;
  } else {
    input = html`<input type="text" value=${value} onchange=${typed}>`;
  }
  return html`<div class="field"><label>${schema.title ?? setting}${input}</label><small>${schema.description}</small></div>`;
}

/** The choice of preset, and what the other one would change. */
function presetField(session: Session, onChange: () => void): HTMLElement {
  const {study, entry, wording} = session;
  const choose = (chosen: string): void => {
    void session.show({...session.view, preset: chosen === entry.preset ? undefined : (chosen as Preset)});
    onChange();
  };
  const differences = Object.keys(study.asPublished).flatMap((setting) => {
    const [ours, theirs] = PRESETS.map((preset) => wording.term(setting, String(unchanged(session, setting, preset))));
    const title = study.settings.shape[setting].meta()?.title ?? setting;
    return ours === theirs ? [] : html`<li>${title}: ${ours}; as published, ${theirs}</li>`;
  });
  return html`<div class="field">
    <label>Preset${selectOf(Object.entries(PRESET_NAMES), presetOf(session), choose)}</label>
    <small>Where the recommended analysis departs from the authors':</small><ul>${differences}</ul>
  </div>`;
}

export function settingsMenu(session: Session): HTMLElement {
  const button = html<HTMLButtonElement>`<button type="button">`;
  session.watch(() => {
    const changes = Object.keys(session.view.settings ?? {}).length;
    const states = [hasPresets(session) && PRESET_NAMES[presetOf(session)], changes > 0 && `${changes} changed`];
    button.replaceChildren("Settings ", html`<span class="count">${states.filter(Boolean).join(", ")}</span>`);
    button.classList.toggle("changed", changes > 0 || session.view.preset !== undefined);
  });
  return menu(button, "Settings", () => {
    const fields = html`<div>`;
    const listFields = (): void =>
      fields.replaceChildren(...session.study.controls.flatMap((control) => settingField(session, control) ?? []));
    listFields();
    return html.fragment`${hasPresets(session) ? presetField(session, listFields) : null}${fields}`;
  });
}
