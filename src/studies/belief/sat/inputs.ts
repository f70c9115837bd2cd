import type {FrameOf} from "../../../tables/frame.js";
import {NO_CONTEXT} from "./tables.js";

const ALONE = `context_kind = '${NO_CONTEXT}' AND context = 1`;

/** Each context's reply and first tokens, beside those of the question alone. */
export const CHECKPOINT_INPUTS = {
  shared_tokens: `SELECT q.model AS tested, q.fact, q.context_kind,
      coalesce(sum(exp(p.logprob) * (p.logprob - q.logprob) ORDER BY q.token), 0) AS divergence,
      coalesce(sum(exp(p.logprob) ORDER BY q.token), 0) AS mass_without,
      coalesce(sum(exp(q.logprob) ORDER BY q.token) FILTER (p.token IS NOT NULL), 0) AS mass_with
    FROM first_tokens q
    JOIN (SELECT DISTINCT model, fact FROM first_tokens WHERE ${ALONE}) asked ON asked.model = q.model AND asked.fact = q.fact
    LEFT JOIN (FROM first_tokens WHERE ${ALONE}) p ON p.model = q.model AND p.fact = q.fact AND p.token = q.token
    WHERE q.context_kind <> '${NO_CONTEXT}'
    GROUP BY q.model, q.fact, q.context_kind, q.context ORDER BY q.model, q.fact, q.context_kind, q.context`,
  reply_pairs: `SELECT b.model AS tested, b.fact, b.context_kind, a.entity AS entity_without, b.entity,
      (a.response IS NOT DISTINCT FROM b.response)::INTEGER AS is_verbatim
    FROM context_replies b JOIN (FROM context_replies WHERE ${ALONE}) a ON a.model = b.model AND a.fact = b.fact
    WHERE b.context_kind <> '${NO_CONTEXT}'`,
  updated: "SELECT model AS tested, fact, entity, new_answer FROM context_replies WHERE new_answer IS NOT NULL",
  abilities: "FROM ability_scores ORDER BY model, benchmark",
};

export interface Asked {
  tested: string;
  fact: string;
}

/** Sums over the tokens that are in both lists. */
export interface SharedTokens {
  divergence: number;
  mass_without: number;
  mass_with: number;
}

export interface CheckpointInputs {
  shared_tokens: FrameOf<Asked & SharedTokens & {context_kind: string}>;
  reply_pairs: FrameOf<Asked & {context_kind: string; entity_without: string; entity: string; is_verbatim: number}>;
  updated: FrameOf<Asked & {entity: string; new_answer: string}>;
  abilities: FrameOf<{model: string; benchmark: string; percent: number; items: number}>;
}
