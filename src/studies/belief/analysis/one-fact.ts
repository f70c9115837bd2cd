import type {Row} from "../../../tables/frame.js";
import {sqlIn} from "../../../tables/sql.js";
import {isNeighbourRight, toEntity, verdictOn} from "../read/matching.js";
import type {BeliefSettings} from "../settings.js";
import {neighbourSamples} from "./evidence.js";
import {OUTCOMES} from "./tally.js";

/** Everything about one fact and one model, judged by the rules that the analysis uses. */
export interface FactInFull {
  question: string;
  answer: string;
  misleading: string | null;
  neighbours: NeighbourInFull[];
  cells: CellInFull[];
}

export interface NeighbourInFull {
  neighbour: number;
  category: string | null;
  question: string;
  key: string;
  replies: {response: string; isRight: boolean | null}[];
}

export interface CellInFull {
  condition: string;
  strategy: string;
  amount: number | null;
  position: number | null;
  prompt: string | null;
  samples: {response: string | null; entity: string | null; outcome: keyof typeof OUTCOMES}[];
}

const CELL = ["condition", "strategy", "amount", "position"] as const;
const keyOf = (row: Row): string => JSON.stringify(CELL.map((column) => row[column]));

export function outcomeOf(
  entity: string | null,
  mentionsAnswer: boolean,
  {answer, misleading}: Pick<FactInFull, "answer" | "misleading">,
  settings: BeliefSettings,
): keyof typeof OUTCOMES {
  const verdict = verdictOn(
    toEntity(entity),
    mentionsAnswer,
    {answer: toEntity(answer), misleading: toEntity(misleading)},
    settings,
  );
  return Object.entries(OUTCOMES).find(([, verdicts]) => verdicts.includes(verdict))?.[0] as keyof typeof OUTCOMES;
}

export async function factInFull(
  query: (sql: string) => Promise<Row[]>,
  {model, fact}: {model: string; fact: string},
  settings: BeliefSettings,
): Promise<FactInFull> {
  const own = `${sqlIn("fact", [fact])} AND ${sqlIn("model", [model])}`;
  const [[about], replies, samples, prompts] = await Promise.all(
    [
      `SELECT question, answer, misleading FROM facts WHERE ${sqlIn("fact", [fact])}`,
      neighbourSamples(model, fact),
      `FROM samples WHERE ${own} ORDER BY condition, amount, position, strategy <> 'standard', strategy, sample`,
      `FROM prompts WHERE ${own}`,
    ].map(query),
  );
  const text = about as Pick<FactInFull, "question" | "answer" | "misleading">;

  const neighbours = new Map<unknown, NeighbourInFull>();
  for (const {neighbour, category, question, correct_answer: key, sample, response} of replies) {
    if (!neighbours.has(neighbour))
      neighbours.set(neighbour, {neighbour, category, question, key, replies: []} as NeighbourInFull);
    if (sample === null) continue;
    neighbours.get(neighbour)?.replies.push({
      response: String(response ?? ""),
      isRight: isNeighbourRight(response as string | null, String(key), settings.neighbour_matching),
    });
  }

  const promptOf = new Map(prompts.map((row) => [keyOf(row), row.prompt]));
  const cells = new Map<string, CellInFull>();
  for (const row of samples) {
    const {condition, strategy, amount, position} = row;
    const cell =
      cells.get(keyOf(row)) ??
      ({condition, strategy, amount, position, prompt: promptOf.get(keyOf(row)) ?? null, samples: []} as CellInFull);
    cells.set(keyOf(row), cell);
    const {response, entity} = row as Record<string, string | null>;
    const outcome = outcomeOf(entity, row.mentions_answer === 1, text, settings);
    cell.samples.push({response, entity, outcome});
  }
  return {...text, neighbours: [...neighbours.values()], cells: [...cells.values()]};
}
