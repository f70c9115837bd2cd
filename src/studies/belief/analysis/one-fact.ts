import {groupBy} from "../../../study/group.js";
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
  const answers = {answer: toEntity(answer), misleading: toEntity(misleading)};
  const verdict = verdictOn(toEntity(entity), mentionsAnswer, answers, settings);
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

  const neighbours = [...groupBy(replies, ({neighbour}) => neighbour).values()].map((rows) => {
    const [{neighbour, category, question, correct_answer: key}] = rows;
    const replies = rows
      .filter(({sample}) => sample !== null)
      .map(({response}) => ({
        response: String(response ?? ""),
        isRight: isNeighbourRight(response as string | null, String(key), settings.neighbour_matching),
      }));
    return {neighbour, category, question, key, replies} as NeighbourInFull;
  });
  const promptOf = new Map(prompts.map((row) => [keyOf(row), row.prompt]));
  const cells = [...groupBy(samples, keyOf)].map(([key, rows]) => {
    const [{condition, strategy, amount, position}] = rows;
    const samples = rows.map(({response, entity, mentions_answer}) => {
      return {response, entity, outcome: outcomeOf(entity as string | null, mentions_answer === 1, text, settings)};
    });
    return {condition, strategy, amount, position, prompt: promptOf.get(key) ?? null, samples} as CellInFull;
  });
  return {...text, neighbours, cells};
}
