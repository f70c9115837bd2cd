import type {Reading} from "../../study/reading.js";
import type {RatingsSettings} from "./settings.js";

const AGAINST_REFERENCE = /^(residual_correlation|answers_changed|format_.*_difference)$/;

export function readings({base_label, focal_label, reference = ""}: RatingsSettings): Reading[] {
  const shared = {
    item: ["item"],
    labels: {base: `Rating of ${base_label}`, focal: `Rating of ${focal_label}`, text: "Item"},
  };
  const withText = (table: string): string => `SELECT own.*, text FROM ${table} own LEFT JOIN items USING (item)`;
  return [
    {
      ...shared,
      table: "model_scores",
      title: "Models' scores",
      sql: withText("model_scores"),
      factors: ["model", "format", "group"],
      outcomes: ["base", "focal"],
      texts: ["text"],
      levelsOf: ({measure, by: {format = reference}}) => ({
        format: AGAINST_REFERENCE.test(measure) ? [format, reference] : [format],
      }),
    },
    {
      ...shared,
      table: "human_ratings",
      title: "People's ratings",
      sql: withText("human_ratings"),
      factors: ["wave"],
      outcomes: ["base", "focal", "flagged"],
      texts: ["participant", "text"],
    },
  ];
}
