import {sum} from "../stats/vectors.js";
import {type Glance, glancesAt} from "../tables/glance.js";
import {InputError, listed} from "../tables/input-error.js";
import {MAX_CELLS, MAX_TOTAL_CELLS, requireTableSize, requireTotalCells} from "../tables/limits.js";
import type {RawTable, SourceFile} from "../tables/raw-table.js";
import type {TableSchema} from "../tables/schema.js";
import {formatCount} from "./format.js";

type Counted = Pick<RawTable, "source" | "rowCount">;

export function requireFewEnoughRows(
  table: string,
  {mostRows = Infinity}: TableSchema,
  parts: readonly Counted[],
): void {
  const rows = sum(parts.map(({rowCount}) => rowCount));
  if (rows <= mostRows) return;
  throw new InputError(
    `${listed([...new Set(parts.map(({source}) => source))], 3)}: the ${table} are over the limit of ` +
      `${formatCount(mostRows)} rows. Analyse fewer models at a time.`,
  );
}

/** Refuses, before any is unpacked or parsed, files that would be refused afterwards. `tableOf` names the table that takes a file's rows as they are. */
export async function requireRoomFor(
  files: readonly SourceFile[],
  tables: Readonly<Record<string, TableSchema>> = {},
  tableOf?: (start: RawTable) => string | undefined,
): Promise<void> {
  const fewestRows = Math.min(...Object.values(tables).map(({mostRows = Infinity}) => mostRows));
  const glances = await glancesAt(files, (rows, columns) => 2 * rows > Math.min(fewestRows, MAX_CELLS / columns));
  for (const [name, schema] of Object.entries(tables)) {
    if (!schema.mostRows) continue;
    const own = glances.filter(({start}) => tableOf?.(start) === name);
    requireFewEnoughRows(name, schema, await countedToLimit(own, schema.mostRows, () => 1));
  }
  const width = ({columns}: RawTable): number => columns.size;
  for (const one of glances) {
    const [file] = await countedToLimit([one], MAX_CELLS, width);
    if (file) requireTableSize(file.source, file.rowCount, width(one.start));
  }
  const last = (await countedToLimit(glances, MAX_TOTAL_CELLS, width)).at(-1);
  if (last) requireTotalCells(last.source, last.total);
}

/** Counts files in turn until their running `total` passes the limit. None is counted unless their starts suggest that it will. */
async function countedToLimit(
  glances: readonly Glance[],
  limit: number,
  perRow: (start: RawTable) => number,
): Promise<(Counted & {total: number})[]> {
  if (sum(glances.map(({start, likelyRows}) => likelyRows * perRow(start))) <= limit) return [];
  const counted: (Counted & {total: number})[] = [];
  let total = 0;
  for (const {start, count} of glances) {
    const rowCount = await count((limit - total) / perRow(start) + 1);
    total += rowCount * perRow(start);
    counted.push({source: start.source, rowCount, total});
    if (total > limit) break;
  }
  return counted;
}

/** `size` 1 is the paper's. */
export function requireSimulationSize(study: string, size: number, most: number): void {
  if (size > most) throw new InputError(`The ${study} simulation goes up to size ${most}. Lower \`size\`.`);
}
