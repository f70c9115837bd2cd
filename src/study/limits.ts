import {sum} from "../stats/vectors.js";
import {type Glance, glanceAt} from "../tables/glance.js";
import {InputError, listed} from "../tables/input-error.js";
import {MAX_CELLS, MAX_TOTAL_CELLS, requireTableSize, requireTotalCells} from "../tables/limits.js";
import type {RawTable, SourceFile} from "../tables/raw-table.js";
import type {TableSchema} from "../tables/schema.js";
import {formatCount} from "./format.js";

/** Files with fewer bytes than this in all are parsed sooner than anyone would wait for a refusal. */
const QUICKLY_PARSED = 2 ** 25;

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

/** Refuses, before any is parsed, files that would be refused afterwards. `tableOf` names the table that takes a file's rows as they are. */
export async function requireRoomFor(
  files: readonly SourceFile[],
  tables: Readonly<Record<string, TableSchema>>,
  tableOf: (start: RawTable) => string | undefined,
): Promise<void> {
  if (sum(files.map(({size, bytes}) => size ?? bytes.length)) < QUICKLY_PARSED) return;
  const glances = files.flatMap((file) => glanceAt(file) ?? []);
  /** Counts the files' rows in turn, if their starts suggest that they pass the limit. `require` is given those so far. */
  const check = async (
    own: Glance[],
    limit: number,
    perRow: (start: RawTable) => number,
    require: (counted: Counted[], total: number) => void,
  ): Promise<void> => {
    if (sum(own.map(({start, likelyRows}) => likelyRows * perRow(start))) <= limit) return;
    const counted: Counted[] = [];
    let total = 0;
    for (const {start, count} of own) {
      const rowCount = await count((limit - total) / perRow(start) + 1);
      counted.push({source: start.source, rowCount});
      total += rowCount * perRow(start);
      require(counted, total);
    }
  };
  for (const [name, schema] of Object.entries(tables)) {
    if (!schema.mostRows) continue;
    const own = glances.filter(({start}) => tableOf(start) === name);
    await check(
      own,
      schema.mostRows,
      () => 1,
      (counted) => requireFewEnoughRows(name, schema, counted),
    );
  }
  const width = ({columns}: RawTable): number => columns.size;
  for (const one of glances)
    await check([one], MAX_CELLS, width, ([{source, rowCount}]) =>
      requireTableSize(source, rowCount, width(one.start)),
    );
  await check(glances, MAX_TOTAL_CELLS, width, (counted, cells) =>
    requireTotalCells(counted[counted.length - 1].source, cells),
  );
}

/** `size` 1 is the paper's. */
export function requireSimulationSize(study: string, size: number, most: number): void {
  if (size > most) throw new InputError(`The ${study} simulation goes up to size ${most}. Lower \`size\`.`);
}
