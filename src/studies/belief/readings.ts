import type {Reading} from "../../study/reading.js";
import {type Frame, type Labels, textAt, toLabels} from "../../tables/frame.js";
import {getOrAdd} from "../../tables/get-or-add.js";
import {outcomeOf} from "./analysis/one-fact.js";
import type {BeliefSettings} from "./settings.js";

const SAME_CELL = ["model", "fact", "condition", "strategy", "amount", "position"]
  .map((column) => `own.${column} IS NOT DISTINCT FROM prompts.${column}`)
  .join(" AND ");

/** Each sample's outcome under the settings' rules. A fact's samples repeat a few entities, so each is judged once. */
function outcomes({rowCount, columns}: Frame, settings: BeliefSettings): Labels {
  const [fact, entity, answer, misleading] = ["fact", "entity", "answer", "misleading"].map(
    (name) => columns[name] as Labels,
  );
  const mentions = columns.mentions_answer as Float64Array;
  const known = new Map<string, string>();
  const judged = Array.from({length: rowCount}, (_, row) =>
    getOrAdd(known, `${fact.codes[row]} ${entity.codes[row]} ${mentions[row]}`, () =>
      outcomeOf(
        textAt(entity, row),
        mentions[row] === 1,
        {answer: textAt(answer, row) ?? "", misleading: textAt(misleading, row)},
        settings,
      ),
    ),
  );
  return toLabels(judged);
}

export function readings(settings: BeliefSettings): Reading[] {
  const labels = {
    amount: "N",
    position: "Seat",
    answer: "Right answer",
    correct_answer: "Right answer",
    response: "Reply",
    entity: "Read as",
  };
  return [
    {
      table: "samples",
      title: "Replies to a fact's question",
      sql: `SELECT own.* EXCLUDE (normalised, by_rule), question, answer, misleading, domain, source, prompt
FROM samples own JOIN facts ON own.fact = facts.fact LEFT JOIN prompts ON ${SAME_CELL}
ORDER BY own.fact, own.model, own.condition, own.strategy, own.amount, own.position, sample`,
      item: ["fact"],
      factors: ["model", "condition", "strategy", "amount", "position", "domain"],
      outcomes: ["outcome"],
      texts: ["question", "answer", "prompt", "response", "entity"],
      labels,
      compute: (rows) => ({outcome: outcomes(rows, settings)}),
    },
    {
      table: "neighbour_samples",
      title: "Replies to neighbouring questions",
      sql: `SELECT model, fact, neighbour, category, domain, source, neighbours.question, correct_answer, response, exchanges
FROM neighbour_samples JOIN neighbours USING (fact, neighbour) JOIN facts USING (fact)
WHERE about = 'answer' ORDER BY fact, neighbour, model, sample`,
      item: ["fact", "neighbour"],
      factors: ["model", "category", "domain"],
      outcomes: [],
      texts: ["question", "correct_answer", "response"],
      labels,
    },
  ];
}
