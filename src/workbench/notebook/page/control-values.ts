import type {ControlValues} from "../documents/format.js";

/**
 * What a reader has set a cell's controls to. It is read from their fields, since a control's value may be any object.
 * Options go by their words, so that a list which has changed since gets no other option in their place.
 */

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement | HTMLOptionElement;
type Property = "checked" | "selected" | "value";

const FIELDS = "input:not([type=file], [type=password], [type=hidden], [type=button], [type=submit]), textarea, option";

function fieldsOf(control: Element, place: number): {key: string; field: Field; property: Property}[] {
  const fields = [...(control.matches(FIELDS) ? [control] : control.querySelectorAll(FIELDS))] as Field[];
  return fields.flatMap((field, at): ReturnType<typeof fieldsOf> => {
    if (field instanceof HTMLOptionElement) return [{key: `${place} ${field.text}`, field, property: "selected"}];
    if (!field.matches("[type=checkbox], [type=radio]")) return [{key: `${place}.${at}`, field, property: "value"}];
    const words = field.labels?.[0]?.textContent?.trim();
    return words || fields.length === 1 ? [{key: `${place} ${words ?? ""}`, field, property: "checked"}] : [];
  });
}

/** `place` tells a cell's controls apart. */
export function valuesOf(control: Element, place: number): ControlValues {
  return Object.fromEntries(
    fieldsOf(control, place).map(({key, field, property}) => [key, Reflect.get(field, property)]),
  );
}

export function restoreValues(control: Element, place: number, values: ControlValues = {}): void {
  for (const {key, field, property} of fieldsOf(control, place)) {
    if (!Object.hasOwn(values, key) || values[key] === Reflect.get(field, property)) continue;
    // One choice among several ends when another begins.
    if (values[key] === false && field.matches("[type=radio], select:not([multiple]) option")) continue;
    Reflect.set(field, property, values[key]);
    (field.closest("select") ?? field).dispatchEvent(new Event("input", {bubbles: true}));
  }
}
