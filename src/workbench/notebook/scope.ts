/** What cells can use. An exported page imports the same names from here, so this must not bring the editor along. */

import type {Rows} from "./data/rows.js";
import {database} from "./data/sql-client.js";

export * as Inputs from "@observablehq/inputs";
export * as Plot from "@observablehq/plot";
export {default as aq} from "arquero/dist/arquero.min.js";
export * as d3 from "d3";
export {html} from "htl";
export {tidy} from "./data/rows.js";
export {analyse} from "./results.js";
export {stats} from "./statistics/stats.js";
export {table, tabulated} from "./table.js";

export function sql(parts: readonly string[] | string, ...values: unknown[]): Promise<Rows> {
  return database.query(parts, values);
}
