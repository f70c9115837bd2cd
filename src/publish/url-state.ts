import {PRESETS, parseSetting} from "../study/settings.js";
import type {Study} from "../study/study.js";
import type {Filter, View} from "../study/view.js";
import {InputError, quoted} from "../tables/input-error.js";

/** A view as a query string, in the words of the command line: ?preset=as-published&set.seed=2&without.model=a */

const VIEW_PARAMETER = /^(?:preset|(set|only|without)\.(.*))$/s;

/** A setting that holds records, such as a list of corrections, is written as JSON. */
function settingText(value: unknown): string {
  return [value].flat().some((part) => typeof part === "object") ? JSON.stringify(value) : String(value);
}

function settingFrom(study: Study, name: string, text: string): unknown {
  const plain = parseSetting(study, name, text);
  if (study.settings.shape[name].safeParse(plain).success) return plain;
  try {
    return JSON.parse(text);
  } catch {
    return plain;
  }
}

export function viewFromQuery(study: Study, query: URLSearchParams): View {
  const settings = new Map<string, unknown>();
  const filters = new Map<string, Filter>();
  for (const key of new Set(query.keys())) {
    const [, kind, name] = VIEW_PARAMETER.exec(key) ?? [];
    const values = query.getAll(key);
    if (kind === "set") settings.set(name, settingFrom(study, name, values[values.length - 1]));
    else if (kind && filters.has(name)) throw new InputError(`Give only.${name} or without.${name}, not both.`);
    else if (kind) filters.set(name, kind === "only" ? {only: values} : {without: values});
  }
  const named = query.get("preset");
  const preset = PRESETS.find((known) => known === named);
  if (named !== null && !preset)
    throw new InputError(`There is no preset ${quoted(named)}. Use ${PRESETS.join(" or ")}.`);
  return {preset, settings: Object.fromEntries(settings), filters: Object.fromEntries(filters)};
}

/** Parameters of `others` that are no part of a view are kept. */
export function queryFromView(
  {preset, settings = {}, filters = {}}: View,
  others = new URLSearchParams(),
): URLSearchParams {
  const query = new URLSearchParams([...others].filter(([key]) => !VIEW_PARAMETER.test(key)));
  if (preset) query.set("preset", preset);
  for (const [key, value] of Object.entries(settings)) query.set(`set.${key}`, settingText(value));
  for (const [column, filter] of Object.entries(filters)) {
    for (const [kind, values] of Object.entries(filter))
      for (const value of values) query.append(`${kind}.${column}`, value);
  }
  return query;
}
