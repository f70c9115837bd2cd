import {sum} from "../stats/vectors.js";
import {type Glance, glanceAt} from "../tables/glance.js";
import {InputError, listed} from "../tables/input-error.js";
import {MAX_TOTAL_CELLS, requireTotalCells} from "../tables/limits.js";
import type {RawTable, SourceFile} from "../tables/raw-table.js";
import type {TableSchema} from "../tables/schema.js";
import {formatCount} from "./format.js";

/** Files with fewer bytes than this in all are parsed sooner than anyone would wait for a refusal. */
const QUICKLY_PARSED = 2 ** 25;
/** Rows are counted where their first ones suggest this share of a limit. */
const NEAR = 0.7;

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
  for (const [name, schema] of Object.entries(tables)) {
    const own = glances.filter(({start}) => schema.mostRows && tableOf(start) === name);
    if (sum(own.map(({likelyRows}) => likelyRows)) < NEAR * (schema.mostRows ?? 0)) continue;
    const counted: Counted[] = [];
    for (const {start, count} of own) {
      counted.push({source: start.source, rowCount: await count()});
      requireFewEnoughRows(name, schema, counted);
    }
  }
  const cellsIn = ({start}: Glance, rows: number): number => rows * start.columns.size;
  if (sum(glances.map((one) => cellsIn(one, one.likelyRows))) < NEAR * MAX_TOTAL_CELLS) return;
  let cells = 0;
  for (const one of glances) {
    cells += cellsIn(one, await one.count());
    requireTotalCells(one.start.source, cells);
  }
}

/** `size` 1 is the paper's. */
export function requireSimulationSize(study: string, size: number, most: number): void {
  if (size > most) throw new InputError(`The ${study} simulation goes up to size ${most}. Lower \`size\`.`);
}
