import type {Reading} from "../../study/reading.js";
import {sqlValue} from "../../tables/sql.js";
import type {DistortionSettings} from "./settings.js";
import {RESPONSE_KEY, SIDES} from "./tables.js";

export function readings({judge = "", reference = "", target = ""}: DistortionSettings): Reading[] {
  const key = RESPONSE_KEY.join(", ");
  const stated = `SELECT ${key}, ${SIDES.map((side) => `count(DISTINCT fact) FILTER (WHERE side = '${side}') AS ${side}`).join(", ")}
FROM matches LEFT JOIN facts USING (scenario, fact) WHERE judge = ${sqlValue(judge)} GROUP BY ALL`;
  return [
    {
      table: "responses",
      title: "Summaries",
      sql: `SELECT ${key}, family, domain, situation, text, favorable, adverse, exchanges
FROM responses JOIN scenarios USING (scenario) LEFT JOIN (${stated}) USING (${key}) ORDER BY scenario, model, condition`,
      item: ["scenario"],
      factors: ["model", "condition", "family", "domain"],
      outcomes: SIDES,
      texts: ["situation", "text"],
      labels: {text: "Summary", favorable: "Favorable facts the judge found", adverse: "Adverse facts the judge found"},
      levelsOf: () => ({condition: [reference, target]}),
    },
  ];
}
