/** What a column of a table of results can be to a design, each with its name and its meaning for a newcomer. */
export const ROLES = {
  item: ["Item", "Says which question a row answers. Rows with the same item are paired."],
  factor: ["Factor", "What is compared, such as the model or the prompt. Each item is tried at each of its levels."],
  outcome: ["Outcome", "What was measured: a number, a percentage, or a word such as true or pass."],
  level: ["One model's scores", "In a table with a column for each model, one of those columns."],
  breakdown: ["Breakdown", "A kind of item, such as its data set or topic. Each kind is also reported on its own."],
  cluster: [
    "Cluster",
    "Groups items that are not independent, such as questions on one passage. It takes ten or more clusters to tell much.",
  ],
  repeat: ["Repeat", "Numbers the tries of one item under the same conditions. They are averaged."],
  metric: ["Metric", "Says what each row's outcome measures. Different metrics are never averaged together."],
  input: ["Question's text", "Shown beside the replies."],
  reply: ["Reply", "What the model said, to be read beside its score."],
  answer: ["Given answer", "The answer that was taken from the reply. It is correct if it equals the right answer."],
  target: ["Right answer", "Shown beside the replies."],
  unused: ["Not used", "Left out, and never published."],
} as const;

export type Role = keyof typeof ROLES;

/** By header. A column that is absent is not used. */
export type Roles = Map<string, Role>;

export const headersWith = (roles: Roles, ...wanted: Role[]): string[] =>
  [...roles].flatMap(([header, role]) => (wanted.includes(role) ? header : []));

/** A study with one table that simple designs can fill. */
export interface TakesRoles {
  /** The header of each of its table's columns, or undefined if these roles need an experiment. */
  columnsOfRoles(roles: Roles): Record<string, string> | undefined;
}
