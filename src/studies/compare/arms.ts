import {findHeader} from "../../tables/check-table.js";
import {differingParts} from "../../tables/file-names.js";
import {isLog} from "../../tables/logs/log-table.js";
import type {Cells, RawTable} from "../../tables/raw-table.js";

const FACTORS = ["model", "variant", "condition"];

function cellsOf(table: RawTable, name: string): Cells | undefined {
  return table.columns.get(findHeader(table, name) ?? name);
}

/** Gives tables with no `arm` column one. A log's is its run. Any other's is the model, prompt or condition where those differ, or else the file. */
export function withArms(tables: RawTable[]): RawTable[] {
  const lacking = tables.filter((table) => !cellsOf(table, "arm") && cellsOf(table, "item") && cellsOf(table, "score"));
  const own = lacking.filter((table) => !isLog(table));
  const varying = FACTORS.filter(
    (name) => new Set(own.flatMap((table) => [...new Set(cellsOf(table, name) ?? [null])])).size > 1,
  );
  const names = own.map((table) => {
    const factors = varying.flatMap((name) => [cellsOf(table, name) ?? []]);
    return Array.from({length: table.rowCount}, (_, row) =>
      factors.length === 1
        ? String(factors[0].at(row) ?? "")
        : factors.flatMap((cells) => cells.at(row) ?? []).join(" · "),
    );
  });
  const needsFile = overlap(own, names);
  const files = differingParts(
    (own.length > 1 ? own : [...own, ...tables.filter((table) => !own.includes(table))]).map(({source}) => source),
  );
  return tables.map((table) => {
    if (!lacking.includes(table)) return table;
    const index = own.indexOf(table);
    const models = needsFile ? undefined : cellsOf(table, "model");
    const file = files[index] || "unnamed";
    const arms =
      index < 0
        ? (table.columns.get("run") ?? [])
        : names[index].map((name, row) =>
            name === "" ? (models?.at(row) ?? file) : needsFile ? `${name} · ${file}` : name,
          );
    return {...table, columns: new Map(table.columns).set("arm", arms)};
  });
}

/** Whether two files would give one arm the same sample, as two runs of one model do. */
function overlap(tables: readonly RawTable[], arms: readonly string[][]): boolean {
  if (tables.length < 2) return false;
  const owners = new Map<string, RawTable>();
  return tables.some((table, index) => {
    const keys = ["task", "item", "sample"].map((name) => cellsOf(table, name) ?? []);
    return arms[index].some((arm, row) => {
      const key = [arm, ...keys.map((cells) => cells.at(row))].join("\0");
      const owner = owners.get(key) ?? table;
      owners.set(key, table);
      return owner !== table;
    });
  });
}
