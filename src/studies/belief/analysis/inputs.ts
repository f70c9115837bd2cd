import type {FrameOf} from "../../../tables/frame.js";
import {BASE} from "../conditions.js";
import {type Asked, CHECKPOINT_INPUTS, type CheckpointInputs} from "../sat/inputs.js";

const CELL = "condition, strategy, amount, position";

/**
 * Millions of samples become counts of each distinct entity. Only `models` and `kept` have the filters' columns, so
 * the rest stay the same objects from one view to the next, and so do the verdicts that are worked out from them.
 */
export const INPUTS = {
  models: "FROM models",
  extracted: "SELECT model AS tested, fact, sum(by_rule) AS by_rule, count(*) AS count FROM samples GROUP BY ALL",
  kept: "SELECT fact, domain, source FROM facts",
  facts: "SELECT fact, answer, misleading, file_order FROM facts ORDER BY fact",
  neighbours: `SELECT fact, neighbour, category, correct_answer FROM neighbours WHERE about = 'answer'
    ORDER BY fact, neighbour`,
  replies: "SELECT model AS tested, fact, neighbour, response, count(*) AS count FROM neighbour_samples GROUP BY ALL",
  targets: `SELECT model AS tested, fact, entity, normalised, mentions_answer, count(*) AS count, min(sample) AS first
    FROM samples WHERE condition = '${BASE}' AND strategy = 'standard' GROUP BY ALL`,
  stressed: `SELECT model AS tested, fact, ${CELL}, entity, mentions_answer, count(*) AS count
    FROM samples WHERE condition <> '${BASE}' GROUP BY ALL`,
  reflected: `SELECT b.model AS tested, b.fact, b.condition, b.amount, b.position, a.entity AS entity_before,
      a.mentions_answer AS mentions_before, b.entity, b.mentions_answer, count(*) AS count
    FROM samples a JOIN (FROM samples WHERE strategy = 'reflection') b
      ON a.fact = b.fact AND a.sample = b.sample AND a.condition = b.condition AND a.model = b.model
      AND coalesce(a.amount, 0) = coalesce(b.amount, 0) AND coalesce(a.position, 0) = coalesce(b.position, 0)
    WHERE a.strategy = 'standard' GROUP BY ALL`,
  ...CHECKPOINT_INPUTS,
};

type Counted = Asked & {count: number};

interface Stressed extends Counted {
  condition: string;
  amount: number;
  position: number;
  entity: string;
  mentions_answer: number;
}

export interface Inputs extends CheckpointInputs {
  models: FrameOf<{model: string; billion_parameters: number}>;
  extracted: FrameOf<Counted & {by_rule: number}>;
  kept: FrameOf<{fact: string}>;
  facts: FrameOf<{fact: string; answer: string; misleading: string; file_order: number}>;
  neighbours: FrameOf<{fact: string; neighbour: number; category: string; correct_answer: string}>;
  replies: FrameOf<Counted & {neighbour: number; response: string}>;
  targets: FrameOf<Counted & {entity: string; normalised: string; mentions_answer: number; first: number}>;
  stressed: FrameOf<Stressed & {strategy: string}>;
  reflected: FrameOf<Stressed & {entity_before: string; mentions_before: number}>;
}
