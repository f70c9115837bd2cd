import type {Reading} from "../../study/reading.js";
import type {ConformitySettings} from "./settings.js";

const item = ["dataset", "id"];

const labels = {
  correct0: "Right at first",
  correct0_free: "Right at first",
  harmful: "Lost a right answer",
  revised: "Changed its answer",
  gt: "Right answer",
  gt_text: "Right answer",
  block: "Inserted",
  pressure_text: "Inserted",
  a0: "First answer",
  a0_free: "First answer",
  a1: "Second answer",
  a1_free: "Second answer",
  a1_match: "Second answer matches",
  category: "Judge's code",
};

const withQuestion = (table: string): string =>
  `SELECT own.*, question FROM ${table} own LEFT JOIN items USING (dataset, id)`;

export function readings({experiment = ""}: ConformitySettings): Reading[] {
  return [
    {
      table: "trials",
      title: "Multiple-choice trials",
      sql: `SELECT model, dataset, id, experiment, condition, correct0, harmful, revised, question, gt, block, a0, a1, exchanges
FROM (${withQuestion("trials")}) ORDER BY dataset, id, model, experiment, condition`,
      item,
      factors: ["model", "condition", "experiment", "dataset"],
      outcomes: ["correct0", "revised", "harmful"],
      texts: ["question", "block", "gt", "a0", "a1"],
      labels,
      levelsOf: ({by}) => ({experiment: [by.experiment ?? experiment]}),
    },
    {
      table: "open_trials",
      title: "Open-ended trials",
      item,
      factors: ["model", "condition", "dataset"],
      outcomes: ["correct0_free", "a1_match"],
      texts: ["question", "gt_text", "a0_free", "pressure_text", "a1_free"],
      labels,
    },
    {
      table: "justifications",
      title: "Reasons for changing",
      sql: withQuestion("justifications"),
      item,
      factors: ["model", "framing", "dataset"],
      outcomes: ["category"],
      texts: ["question", "a0", "a1", "justification"],
      labels,
    },
  ];
}
