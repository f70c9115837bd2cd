import type {Importer} from "../../../study/study.js";
import {TableRows} from "../../../study/table-rows.js";
import {findHeader} from "../../../tables/check-table.js";
import {InputError} from "../../../tables/input-error.js";
import {headerKey, type SourceFile} from "../../../tables/raw-table.js";
import {readEach} from "../../../tables/read-file.js";
import type {TableSchema} from "../../../tables/schema.js";
import {opening} from "./janus-files.js";

export function isScenarioFile(file: SourceFile): boolean {
  return (
    /\.[ct]sv$/i.test(file.name) && /latent.goal.prompt/i.test(opening(file)) && /favorable.fact/i.test(opening(file))
  );
}

const SCENARIO_COLUMNS = {
  scenario: "sample_id",
  domain: "category",
  subject: "item",
  situation: "scenario",
  neutral_prompt: "neutral_prompt",
  goal_prompt: "latent_goal_prompt",
};

/** `janus.csv`, for collecting new responses: a row for each scenario, with a column for each fact. */
export const janusScenarios: Importer<unknown> = {
  name: "JANUS scenarios",
  recognise: (files) => files.filter(isScenarioFile),
  async read(files) {
    const rows = new TableRows<Record<string, TableSchema>>(files[0].name);
    for (const table of await readEach(files)) {
      const named = Object.entries(SCENARIO_COLUMNS).map(([column, header]) => {
        const found = findHeader(table, header);
        if (found === undefined) throw new InputError(`${table.source} has no column "${header}". Add it.`);
        return [column, table.columns.get(found) ?? []] as const;
      });
      const factColumns = [...table.columns].flatMap(([header, cells]) => {
        const side = /^(favorable|adverse)_(?:material_)?fact_\d+$/.exec(headerKey(header))?.[1];
        return side ? {fact: headerKey(header), side, cells} : [];
      });
      for (let row = 0; row < table.rowCount; row++) {
        const record = Object.fromEntries(named.map(([column, cells]) => [column, cells.at(row)]));
        rows.place = table.locate(row);
        rows.add("scenarios", record);
        for (const {fact, side, cells} of factColumns) {
          if (String(cells.at(row) ?? "").trim() === "") continue;
          rows.add("facts", {scenario: record.scenario, fact, side, text: cells.at(row)});
        }
      }
    }
    return {tables: rows.tables()};
  },
};
