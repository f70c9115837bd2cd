import * as z from "zod";
import {headersWith, type Role, type Roles} from "../../analysis/roles.js";
import type {CheckedTableOf} from "../../tables/check-table.js";
import {label, type TableSchema} from "../../tables/schema.js";

const about = (description: string): {description: string} => ({description});

const sample = z.object({
  arm: label.meta(about("What is compared: a model, a prompt or a condition.")),
  item: label.meta(about("The question that each arm answered.")),
  score: z
    .number()
    .nullable()
    .meta({description: "A number, a percentage, or a word such as true or pass.", readsScores: true}),
  task: label.nullish().meta(about("The data set. It tells apart items that share an id, and is reported on its own.")),
  metric: label.nullish().meta(about("What the score measures. Different metrics are never averaged together.")),
  sample: label.default("1").meta(about("Tells apart an arm's repeats of an item, which are averaged.")),
  group: label.nullish().meta(about("Items that are not independent, such as questions on one passage.")),
  input: z.string().nullish().meta(about("The question's text.")),
  target: z.string().nullish().meta(about("The right answer.")),
  reply: z.string().nullish().meta(about("What the model said.")),
});

export type Samples = CheckedTableOf<z.infer<typeof sample>>;

export const tables = {
  samples: {
    description: "One row per answer: an arm's score on an item.",
    row: sample,
    key: ["arm", "task", "item", "metric", "sample"],
  },
} satisfies Record<string, TableSchema>;

const COLUMNS: Partial<Record<Role, keyof Samples["columns"]>> = {
  factor: "arm",
  item: "item",
  outcome: "score",
  breakdown: "task",
  metric: "metric",
  repeat: "sample",
  cluster: "group",
  input: "input",
  target: "target",
  reply: "reply",
};

/** The header of each of the samples' columns, if no role has more columns than the samples have room for. */
export function columnsOfRoles(roles: Roles): Record<string, string> | undefined {
  const used = [...roles].filter(([, role]) => role !== "unused");
  if (used.some(([, role]) => !COLUMNS[role] || headersWith(roles, role).length > 1)) return undefined;
  return Object.fromEntries(used.map(([header, role]) => [COLUMNS[role], header]));
}
