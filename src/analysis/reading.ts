import {EXCHANGES_COLUMN} from "../study/exchange.js";
import type {Reading} from "../study/reading.js";
import {sqlName} from "../tables/sql.js";
import {type Design, groupingColumns, outcomeLabel} from "./design.js";
import {outcomeColumn, valueSql} from "./sql.js";
import {TRIALS} from "./trials.js";

/** A design's trials, each with its outcomes and every other published column. */
export function readingOf(design: Design): Reading {
  const names = Object.keys(design.outcomes);
  const factors = groupingColumns(design);
  const isOutcome = (column: string): boolean =>
    Object.values(design.outcomes).some(({value}) => value === sqlName(column));
  const others = Object.entries(design.found?.columns ?? {}).filter(
    ([column]) => ![...design.item, ...factors, EXCHANGES_COLUMN].includes(column) && !isOutcome(column),
  );
  const values = names.map((name) => `${valueSql(design.outcomes[name])} AS ${sqlName(outcomeColumn(name))}`);
  return {
    table: TRIALS,
    title: "Trials",
    sql: `SELECT *, ${values.join(", ")} FROM ${TRIALS}`,
    item: design.item,
    factors,
    outcomes: names.map(outcomeColumn),
    texts: others.map(([column]) => column),
    labels: Object.fromEntries(names.map((name) => [outcomeColumn(name), outcomeLabel(design, name)])),
  };
}
