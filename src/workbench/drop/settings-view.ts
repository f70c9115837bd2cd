import {html} from "htl";
import * as z from "zod";
import {parseSetting} from "../../study/settings.js";
import type {Study} from "../../study/study.js";

/** The settings that have no control on the page, such as a scale's ends or missing codes. It edits `settings`. */
export function settingsView(study: Study, settings: Record<string, unknown>, onChange: () => void): HTMLElement {
  const fields = Object.entries(study.settings.shape).flatMap(([name, type]) => {
    const schema = z.toJSONSchema(type, {unrepresentable: "any"});
    if (schema.type === "object" || study.controls.some(({setting}) => setting === name)) return [];
    const change = ({target}: Event): void => {
      const text = (target as HTMLInputElement).value.trim();
      if (text === "") delete settings[name];
      else settings[name] = parseSetting(study, name, text);
      onChange();
    };
    const choices = schema.enum ?? (schema.type === "boolean" ? [true, false] : undefined);
    const usual = String(schema.default ?? "");
    const input = choices
      ? html`<select aria-label=${name}>${choices.map(String).map((one) => html`<option value=${one === usual ? "" : one} selected=${one === usual}>${one}</option>`)}</select>`
      : html`<input type="text" aria-label=${name} placeholder=${usual}>`;
    return html`<div class="column setting" data-setting=${name} oninput=${change}><code>${name}</code>${input}<small>${schema.description}</small></div>`;
  });
  return html`<details><summary>Settings</summary>${fields}</details>`;
}

/** Opens the settings at the one that a message asks for, which is in the words of the command line and recount.yaml. */
export function revealSetting(view: HTMLElement, message: string): void {
  const field = [...view.querySelectorAll<HTMLElement>("[data-setting]")].find(({dataset: {setting}}) =>
    new RegExp(`--set ${setting}=|\`${setting}[:\`]|setting ${setting}\\b`).test(message),
  );
  if (!field) return;
  view.toggleAttribute("open", true);
  field.querySelector<HTMLElement>("input, select")?.focus();
  field.scrollIntoView({block: "center"});
}
