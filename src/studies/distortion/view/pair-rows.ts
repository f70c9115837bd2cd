import {checkTable} from "../../../tables/check-table.js";
import type {Row} from "../../../tables/frame.js";
import {sqlIn} from "../../../tables/sql.js";
import type {Session} from "../../../workbench/session.js";
import {Corpus} from "../analysis/corpus.js";
import type {DistortionSettings} from "../settings.js";
import {type LabelRow, type ScenarioRow, tables} from "../tables.js";

export interface PairName {
  model: string;
  scenario: string;
}

/** All that the tables hold on one model's responses to one scenario. */
export interface PairRows {
  corpus: Corpus;
  scenario: ScenarioRow;
  labels: LabelRow[];
  responses: Row[];
}

const ALL_ROWS = Number.MAX_SAFE_INTEGER;

/** The scenarios that each model answered in both conditions, under the reader's filters. */
export async function listPairs(
  session: Session,
  {reference = "", target = ""}: DistortionSettings,
): Promise<(PairName & {subject: string | null})[]> {
  const sql = `SELECT model, scenario, subject FROM responses JOIN scenarios USING (scenario)
WHERE ${sqlIn("condition", [reference, target])} GROUP BY ALL HAVING count(*) = 2 ORDER BY model, scenario`;
  return (await session.rows(sql, ALL_ROWS)).rows as unknown as (PairName & {subject: string | null})[];
}

/** The query for a pair's rows in each of the study's tables. */
export function pairQueries(name: PairName): Record<string, string> {
  const queries = Object.entries(tables).map(([table, {row}]) => {
    const conditions = (["model", "scenario"] as const).flatMap((key) =>
      key in row.shape ? sqlIn(key, [name[key]]) : [],
    );
    return [table, `FROM ${table} WHERE ${conditions.join(" AND ")}`];
  });
  return Object.fromEntries(queries);
}

export async function loadPair(session: Session, name: PairName): Promise<PairRows> {
  const queries = pairQueries(name);
  const loaded = await Promise.all(
    Object.entries(tables).map(async ([table, schema]) => {
      const {columns, rows} = await session.rows(queries[table], ALL_ROWS);
      const cells = new Map(columns.map((column) => [column, rows.map((row) => row[column])]));
      const frame = checkTable([{source: table, rowCount: rows.length, columns: cells, locate: () => table}], schema);
      return {table, rows, frame};
    }),
  );
  const rowsOf = (wanted: string): Row[] => loaded.find(({table}) => table === wanted)?.rows ?? [];
  return {
    corpus: new Corpus(Object.fromEntries(loaded.map(({table, frame}) => [table, frame]))),
    scenario: rowsOf("scenarios")[0] as unknown as ScenarioRow,
    labels: rowsOf("labels") as unknown as LabelRow[],
    responses: rowsOf("responses"),
  };
}
