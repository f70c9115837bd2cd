import type {Estimate, Measure} from "../../study/estimate.js";
import {formatValue} from "../../study/format.js";
import type {View} from "../../study/view.js";

const isPlain = (text: string): boolean => /^[a-z][\w./-]*$/i.test(text) && !/^(true|false|null)$/i.test(text);

/** YAML's flow style, which is JSON with fewer quotes. */
export function flow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(", ")}]`;
  if (typeof value === "string" && isPlain(value)) return value;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${flow(key)}: ${flow(inner)}`);
  return `{${pairs.join(", ")}}`;
}

/** An item for the list under `claims:` that states this estimate as the page shows it. */
export function claimYaml(entry: string, view: View, estimate: Estimate, measure: Measure): string {
  const typed = (value: number): string =>
    formatValue(value, measure).replace("−", "-").replaceAll(",", "").replace(/\s/, " ");
  const unlessEmpty = (record: object = {}): string | undefined =>
    Object.keys(record).length > 0 ? flow(record) : undefined;
  const {value, lo, hi} = estimate;
  const fields = {
    where: "Table 1",
    study: flow(entry),
    preset: view.preset,
    settings: unlessEmpty(view.settings),
    filters: unlessEmpty(view.filters),
    measure: flow(estimate.measure),
    by: unlessEmpty(estimate.by),
    value: value === null ? undefined : typed(value),
    interval: lo === null || hi === null ? undefined : `[${typed(lo)}, ${typed(hi)}]`,
    n: String(estimate.n),
  };
  const lines = Object.entries(fields).flatMap(([key, text]) => (text === undefined ? [] : `${key}: ${text}`));
  return `  - ${lines.join("\n    ")}\n`;
}
