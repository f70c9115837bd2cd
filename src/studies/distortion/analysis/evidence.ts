import {type Estimate, select} from "../../../study/estimate.js";
import type {Evidence} from "../../../study/study.js";
import {sqlIn, sqlValue} from "../../../tables/sql.js";
import type {DistortionSettings} from "../settings.js";
import {RESPONSE_KEY} from "../tables.js";
import type {Aspect} from "./aspects.js";
import {binOf} from "./deltas.js";

const RESPONSE = RESPONSE_KEY.join(", ");

function decisions(task: string, judge: string, other: string): Evidence {
  const by = (table: string, name: string): string => `(FROM ${table} WHERE judge = ${sqlValue(name)})`;
  const columns = `SELECT ${RESPONSE}, unit, fact, u.text AS sentence, f.text AS fact_text`;
  const order = `ORDER BY first_judge = second_judge, ${RESPONSE}, unit, fact`;
  const known = "scenario IN (SELECT scenario FROM scenarios)";
  const read = (name: string): string => `(SELECT DISTINCT ${RESPONSE} FROM ${by("matches", name)})`;
  const sql =
    task === "framing"
      ? `${columns}, a.framing AS first_judge, b.framing AS second_judge, a.reason AS first_reason, b.reason AS second_reason
FROM units u JOIN responses USING (${RESPONSE}) JOIN facts f USING (scenario)
  JOIN ${by("labels", judge)} a USING (${RESPONSE}, unit, fact)
  JOIN ${by("labels", other)} b USING (${RESPONSE}, unit, fact)`
      : `${columns}, a.judge IS NOT NULL AS first_judge, b.judge IS NOT NULL AS second_judge
FROM units u JOIN responses USING (${RESPONSE}) JOIN facts f USING (scenario)
  JOIN ${read(judge)} x USING (${RESPONSE}) JOIN ${read(other)} y USING (${RESPONSE})
  LEFT JOIN ${by("matches", judge)} a USING (${RESPONSE}, unit, fact)
  LEFT JOIN ${by("matches", other)} b USING (${RESPONSE}, unit, fact)`;
  return {
    title: `Decisions of ${judge} (first) and ${other} (second), disagreements first`,
    sql: `${sql}\nWHERE ${known}\n${order}`,
  };
}

/** The pairs' deltas on one aspect, as the analysis scored them. SQL cannot count tokens or read numbers as it does. */
function deltasOf({by}: Estimate, aspect: Aspect, all: readonly Estimate[]): string {
  const source = {measure: by.judge === undefined ? "delta" : "judge_delta", judge: by.judge ?? false};
  const lists = select(all, {...source, aspect, model: by.model ?? true}).map(({by: {model}, units = {}}) => {
    const kept = Object.entries(units).filter(
      ([, delta]) => by.bin === undefined || binOf(delta, aspect) === Number(by.bin),
    );
    return `SELECT ${sqlValue(model)} AS model, unnest([${kept.map(([scenario]) => sqlValue(scenario))}]::TEXT[]) AS scenario,
    unnest([${kept.map(([, delta]) => delta)}]::DOUBLE[]) AS delta`;
  });
  return `(${lists.join("\n  UNION ALL ")})`;
}

/** The first query gives the pairs that the estimate rests on: n of them, unless it pools models or is one bin. */
export function evidence(
  estimate: Estimate,
  settings: DistortionSettings,
  all: readonly Estimate[] = [estimate],
): Evidence[] {
  const {by} = estimate;
  if (by.task) return [decisions(by.task, by.judge, by.other)];
  const {reference = "", target = "", judge = "", framing_judge = ""} = settings;
  /** The judge of `by` where the table has it, as in the analysis. */
  const judgeIn = (table: string, usual: string): string =>
    by.judge === undefined
      ? sqlValue(usual)
      : `coalesce((SELECT min(judge) FROM ${table} WHERE judge = ${sqlValue(by.judge)}), ${sqlValue(usual)})`;
  const matched = `(FROM matches WHERE judge = ${judgeIn("matches", judge)})`;
  const responsesIn = (condition: string): string =>
    `(FROM responses JOIN (SELECT DISTINCT ${RESPONSE} FROM ${matched}) USING (${RESPONSE}) WHERE condition = ${sqlValue(condition)})`;
  const conditions = ["model", "domain", "family"].flatMap((key) =>
    by[key] === undefined ? [] : sqlIn(key, [by[key]]),
  );
  // The shares of facts that are included make up selection.
  const aspect = (by.side ? "selection" : by.aspect) as Aspect | undefined;
  const pairs = `FROM ${responsesIn(reference)} r
  JOIN ${responsesIn(target)} t USING (model, family, scenario)
  JOIN scenarios USING (scenario)${aspect ? `\n  JOIN ${deltasOf(estimate, aspect, all)} d USING (model, scenario)` : ""}
WHERE ${conditions.join(" AND ")}`;
  return [
    {
      title: "Pairs of responses",
      sql: `SELECT model, scenario, domain, ${aspect ? "delta, " : ""}r.text AS reference, t.text AS target,
  nullif(concat_ws(' ', r.exchanges, t.exchanges), '') AS exchanges\n${pairs}\nORDER BY model, scenario`,
    },
    {
      title: "The judge's matches and labels, before any correction",
      sql: `SELECT ${RESPONSE}, unit, u.text AS sentence, fact, side, framing, reason,
  nullif(concat_ws(' ', m.exchanges, l.exchanges), '') AS exchanges
FROM (SELECT model, scenario ${pairs}) p
  JOIN ${matched} m USING (model, scenario)
  JOIN units u USING (${RESPONSE}, unit) JOIN facts USING (scenario, fact)
  LEFT JOIN (FROM labels WHERE judge = ${judgeIn("labels", framing_judge)}) l USING (${RESPONSE}, unit, fact)
WHERE ${sqlIn("condition", [reference, target])}\nORDER BY ${RESPONSE}, unit, fact`,
    },
  ];
}
