import type {View} from "../study/view.js";

/** A list of records, such as a reader's corrections, is only counted. */
function settingText(key: string, value: unknown): string {
  return Array.isArray(value) && typeof value[0] === "object" ? `${key}: ${value.length}` : `${key} = ${value}`;
}

/** "as-published preset; seed = 2; without model a, b". Empty for the default view. */
export function describeView({preset, settings = {}, filters = {}}: View): string {
  return [
    ...(preset ? [`${preset} preset`] : []),
    ...Object.entries(settings).map(([key, value]) => settingText(key, value)),
    ...Object.entries(filters).flatMap(([column, filter]) =>
      Object.entries(filter).map(([kind, values]) => `${kind} ${column} ${values.join(", ")}`),
    ),
  ].join("; ");
}
