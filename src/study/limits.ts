import type {CheckedTable} from "../tables/check-table.js";
import {InputError} from "../tables/input-error.js";
import {formatCount} from "./format.js";

/** A study's limit on its largest table, past which the database or the heap would run out of memory. */
export function requireAtMost(
  most: number,
  rows: string,
  {source, rowCount}: Pick<CheckedTable, "source" | "rowCount">,
): void {
  if (rowCount <= most) return;
  throw new InputError(
    `${source}: ${formatCount(rowCount)} ${rows} are over the limit of ${formatCount(most)}. Analyse fewer models at a time.`,
  );
}

/** `size` 1 is the paper's. */
export function requireSimulationSize(study: string, size: number, most: number): void {
  if (size > most) throw new InputError(`The ${study} simulation goes up to size ${most}. Lower \`size\`.`);
}
