import {html} from "htl";
import * as z from "zod";
import {PRESETS, type Preset, parseSetting, resolveSettings} from "../../study/settings.js";
import type {Control} from "../../study/study.js";
import type {View} from "../../study/view.js";
import type {Session} from "../session.js";
import {GREYED, onEachView, tryView} from "./choices.js";
import {menu} from "./menu.js";

const PRESET_NAMES: Record<Preset, string> = {recommended: "Recommended", "as-published": "As published"};
/** Fewer give no interval worth reading. The command line may still ask for none, to save time. */
const LEAST_RESAMPLES = 100;

const presetOf = ({view, entry}: Session): Preset => view.preset ?? entry.preset;
const hasPresets = ({study}: Session): boolean => Object.keys(study.asPublished).length > 0;

/** A setting's value before the reader changed it, if the project or the preset fixes it. Other defaults depend on the rows. */
function fixedDefault(session: Session, setting: string, preset = presetOf(session)): unknown {
  return resolveSettings(session.study, preset, session.entry.settings)[setting];
}

/** The value that the figures rest on. */
function valueInUse(session: Session, setting: string): string {
  return String(
    session.view.settings?.[setting] ?? fixedDefault(session, setting) ?? session.analysis.settings[setting] ?? "",
  );
}

/** A default is left out of the view. One that depends on the rows is known only where nothing else has changed. */
function viewWith(session: Session, setting: string, text: string): View {
  const {view, study, built} = session;
  const {[setting]: _, ...others} = view.settings ?? {};
  const isAlone = Object.keys({...others, ...view.filters}).length === 0;
  const usual = fixedDefault(session, setting) ?? (isAlone ? built.analysis.settings[setting] : undefined);
  const isDefault = text === "" || text === String(usual ?? "");
  return {...view, settings: isDefault ? others : {...others, [setting]: parseSetting(study, setting, text)}};
}

function selectOf(choices: [string, string][], onChoose: (value: string) => void): HTMLSelectElement {
  const options = choices.map(([value, name]) => html`<option value=${value}>${name}</option>`);
  return html`<select onchange=${({target}: Event) => onChoose((target as HTMLSelectElement).value)}>${options}</select>`;
}

/** A box for typing, which refuses what the setting's schema does. */
function inputOf(
  {study}: Session,
  setting: string,
  schema: z.core.JSONSchema.JSONSchema,
  change: (text: string) => void,
): HTMLInputElement {
  const onchange = (): void => {
    const text = input.type === "checkbox" ? String(input.checked) : input.value;
    const {error} =
      text === "" ? {error: undefined} : study.settings.shape[setting].safeParse(parseSetting(study, setting, text));
    input.setCustomValidity(error ? `This value cannot be used. ${schema.description ?? error.issues[0].message}` : "");
    if (input.reportValidity()) change(text);
  };
  const type =
    schema.type === "boolean" ? "checkbox" : schema.type === "integer" || schema.type === "number" ? "number" : "text";
  const min = setting === "resamples" ? Math.max(schema.minimum ?? 0, LEAST_RESAMPLES) : schema.minimum;
  const input = html<HTMLInputElement>`<input type=${type} onchange=${onchange}>`;
  if (type === "number")
    Object.assign(input, {min: min ?? "", max: schema.maximum ?? "", step: schema.type === "integer" ? 1 : "any"});
  return input;
}

function settingField(
  session: Session,
  {setting, choicesFrom, choices: choicesIn}: Control,
  until: AbortSignal,
): HTMLElement | null {
  const {study, built, wording} = session;
  const schema = z.toJSONSchema(study.settings.shape[setting], {unrepresentable: "any"});
  const change = (text: string): void => void session.show(viewWith(session, setting, text));
  const offered = choicesFrom
    ? built.levels[choicesFrom]
    : choicesIn?.(built.analysis.estimates, built.analysis.settings);
  if (offered && offered.length < 2) return null;
  const choices = offered ?? schema.enum?.map(String);
  const nameOf = (choice: string): string => wording.term(choicesFrom ?? setting, choice);
  const named = choices?.map((choice): [string, string] => [choice, nameOf(choice)]);
  const select = named && selectOf(named, change);
  const input = select ?? inputOf(session, setting, schema, change);
  const hint = html`<small hidden>${GREYED}</small>`;
  let shown: string | undefined;
  session.watch(() => {
    const value = valueInUse(session, setting);
    // What the reader is typing stays until the value itself changes.
    if (value === shown) return;
    shown = value;
    if (select && ![...select.options].some((option) => option.value === value))
      select.add(new Option(nameOf(value), value));
    input.setCustomValidity("");
    Object.assign(input, input.type === "checkbox" ? {checked: value === "true"} : {value});
  }, until);

  /** Choices that name something in the data may not suit the rows in view. */
  async function tryChoices(signal: AbortSignal): Promise<void> {
    for (const option of select?.options ?? []) {
      const view = viewWith(session, setting, option.value);
      const used = option.value === shown ? session.analysis.settings : await tryView(session, view, signal);
      option.disabled = !used || String(view.settings?.[setting] ?? used[setting] ?? "") !== option.value;
    }
    hint.hidden = !select?.querySelector(":disabled");
  }
  if (offered) onEachView(session, tryChoices, until);
  return html`<div class="field"><label>${schema.title ?? setting}${input}</label><small>${schema.description}</small>${hint}</div>`;
}

/** The choice of preset, and what the other one would change. */
function presetField(session: Session, until: AbortSignal): HTMLElement {
  const {study, entry, wording, built} = session;
  const select = selectOf(Object.entries(PRESET_NAMES), (chosen) => {
    void session.show({...session.view, preset: chosen === entry.preset ? undefined : (chosen as Preset)});
  });
  session.watch(() => {
    select.value = presetOf(session);
  }, until);
  const differences = Object.keys(study.asPublished).flatMap((setting) => {
    const [ours, theirs] = PRESETS.map((preset) =>
      wording.term(setting, String(fixedDefault(session, setting, preset) ?? built.analysis.settings[setting])),
    );
    const title = study.settings.shape[setting].meta()?.title ?? setting;
    return ours === theirs ? [] : html`<li>${title}: ${ours}; as published, ${theirs}</li>`;
  });
  return html`<div class="field">
    <label>Preset${select}</label>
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
  return menu(button, "Settings", (until) => {
    const fields = session.study.controls.map((control) => settingField(session, control, until));
    return html.fragment`${hasPresets(session) ? presetField(session, until) : null}${fields}`;
  });
}
