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
    const option = (one: string): Node =>
      html`<option value=${one === usual ? "" : one} selected=${one === usual}>${one}</option>`;
    const input = choices
      ? html`<select aria-label=${name}>${choices.map(String).map(option)}</select>`
      : html`<input type="text" aria-label=${name} placeholder=${usual}>`;
    return html`<div class="column setting" data-setting=${name} oninput=${change}>
      <span>${schema.title ?? name}</span>${input}<small>${schema.description}</small></div>`;
  });
  return html`<details><summary>Settings</summary>${fields}</details>`;
}

/** A message without its asides on the command line and recount.yaml. */
export function inDialogWords(message: string): string {
  return message.replace(/\s*\((?:`--set [^()]*|[^()]* in recount\.yaml)\)/g, "").replaceAll(/`([^`]*)`/g, "“$1”");
}

/** Brings the reader to the setting that such a message asks for first. */
export function revealSetting(view: HTMLElement, message: string): void {
  const place = ({dataset: {setting}}: HTMLElement): number =>
    message.search(new RegExp(`“${setting}[:”]|setting ${setting}\\b`));
  const fields = [...view.querySelectorAll<HTMLElement>("[data-setting]")].filter(
    (one) => place(one) >= 0 && !one.closest("[hidden]"),
  );
  const [field] = fields.sort((a, b) => place(a) - place(b));
  if (!field) return;
  field.closest("details")?.toggleAttribute("open", true);
  field.querySelector<HTMLElement>("input, select")?.focus();
  field.scrollIntoView({block: "center"});
}
