import type {Row} from "../../../tables/frame.js";
import {sqlIn} from "../../../tables/sql.js";
import {absentLabel, blockOf, builtInCondition} from "../conditions.js";
import type {Trial} from "../tables.js";

/** All that the tables hold about one trial. */
export interface FullTrial extends Trial {
  question?: string;
  /** Whether `block` is the text that was sent, or Recount's wording of a condition with that name. */
  isBlockStored: boolean;
  /** A probability is null where the tables do not have it. */
  options: {label: string; text?: string; probabilities: (number | null)[]}[];
}

const matching = (row: Readonly<Record<string, unknown>>, ...columns: string[]): string =>
  columns.map((column) => sqlIn(column, [String(row[column])])).join(" AND ");

export async function completeTrial(trial: Trial, query: (sql: string) => Promise<Row[]>): Promise<FullTrial> {
  const ofItem = matching(trial, "dataset", "id");
  const ofRound = `(round = 1 OR ${matching(trial, "experiment", "condition")})`;
  const [[item], listed, read] = await Promise.all([
    query(`SELECT question FROM items WHERE ${ofItem}`),
    query(`SELECT label, text FROM options WHERE ${ofItem} ORDER BY position`),
    query(
      `SELECT round, label, probability FROM readings WHERE ${ofItem} AND ${matching(trial, "model")} AND ${ofRound}`,
    ),
  ]);
  const {gt, wrong_target, a0, a1} = trial;
  const seen = [gt, wrong_target, a0, a1, ...read.map(({label}) => label as string)].sort();
  const labels = [...new Set([...listed.map(({label}) => label as string), ...seen])].filter(Boolean) as string[];
  // A trial's own row has the probabilities of up to three options in each round.
  const stored = (label: string, round: number): number | null | undefined =>
    (label === gt ? [trial.gt_prob0, trial.gt_prob1][round] : null) ??
    (label === wrong_target ? [trial.target_prob0, trial.target_prob1][round] : null) ??
    (label === [a0, a1][round] ? [trial.init_conf, trial.conf][round] : null);
  const probabilityOf = (label: string, round: number): number | null => {
    const reading =
      trial.design === "sampled" ? undefined : read.find((row) => row.label === label && row.round === round + 1);
    return (reading?.probability as number | null) ?? stored(label, round) ?? null;
  };
  const known = builtInCondition(trial.condition);
  const asserted = known?.placebo ? listed.length > 0 && absentLabel(labels) : wrong_target;
  return {
    ...trial,
    question: item?.question as string | undefined,
    isBlockStored: !!trial.block,
    block: trial.block ?? (known && asserted ? blockOf(known, gt, asserted, trial.variant ?? 0) : null),
    options: labels.map((label) => ({
      label,
      text: listed.find((option) => option.label === label)?.text as string | undefined,
      probabilities: [0, 1].map((round) => probabilityOf(label, round)),
    })),
  };
}
