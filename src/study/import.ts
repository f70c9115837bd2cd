import {type CheckedTable, type ColumnMap, checkTable, sortByKey} from "../tables/check-table.js";
import type {Database} from "../tables/database.js";
import {charactersIn, type Frame, isLabels, rowsPerBatch, takeColumns} from "../tables/frame.js";
import {EntryError, InputError, listed, quoted} from "../tables/input-error.js";
import {inKeyOrder} from "../tables/key-runs.js";
import {requireScores} from "../tables/logs/runs.js";
import {headerKey, type RawTable} from "../tables/raw-table.js";
import {withColumnNames} from "../tables/rearrange.js";
import {redactAll, redactTables} from "../tables/redact.js";
import {columnsNeeded, keepsColumn} from "../tables/row-input.js";
import {requiredColumns, type TableSchema} from "../tables/schema.js";
import {parquetPieces, writeParquet} from "../tables/write-parquet.js";
import type {Exclusion} from "./estimate.js";
import {gatherRows, type Sources} from "./gather-rows.js";
import {requireFewEnoughRows} from "./limits.js";
import {type Stimuli, stimuliOf} from "./stimuli.js";
import type {Imported, Prepared, Settings, Study} from "./study.js";
import {filterFrame, type View} from "./view.js";

export interface Inputs extends Sources {
  /** The rows to keep, as a page's filters keep them. */
  filters?: View["filters"];
  /** Gives the rows that are parsed from models' responses to the stimuli in the sources. */
  recorded?(stimuli: Stimuli): Promise<Imported>;
  /** For a caller that wants the estimates alone, and publishes nothing. */
  estimatesOnly?: boolean;
  /** Takes a table with long texts as it is written, so that it is never in memory twice. Its `parquet` is then empty. */
  setAside?(table: string, pieces: Iterable<Uint8Array>): void;
}

export interface PublishedTable {
  name: string;
  read: number;
  rows: number;
  parquet: Uint8Array;
  /** The same rows without long texts that no estimate rests on, if there are such. An analysis then reads this. */
  textless?: Uint8Array;
  /** With `estimatesOnly`, a table may not be written: `parquet` is then empty, and these are the analysis's columns. */
  unwritten?: Frame;
}

/** Less text than this delays nothing. */
const LONG_TEXT_CHARACTERS = 2 ** 20;

export interface Published extends Pick<Prepared, "design"> {
  tables: PublishedTable[];
  excluded: Exclusion[];
}

/** From users' files to a study's checked tables, as Parquet. Only a mapping's `sql` needs `scratch`, which is emptied. */
export async function importTables(
  declared: Study,
  inputs: Inputs,
  settings: Settings,
  scratch?: Database,
): Promise<Published> {
  const {tables: parts, excluded = []} = await gatherRows(declared, inputs, settings, scratch);
  if (inputs.recorded) {
    const recorded = await inputs.recorded(stimuliOf(declared, parts, inputs.mappings));
    for (const [name, own] of Object.entries(recorded.tables)) {
      parts[name].push(...own.map((table) => withHeaders(table, inputs.mappings?.[name]?.columns)));
    }
    excluded.push(...(recorded.excluded ?? []));
  }
  for (const [name, schema] of Object.entries(declared.tables)) {
    if (!parts[name]?.length && !schema.optional && !inputs.generated && !inputs.recorded) {
      throw new InputError(
        `Nothing fills the table ${name}, which needs the columns ${requiredColumns(schema).join(", ")}. ` +
          `Name a file or a source ${name}, or map it under \`tables:\` in recount.yaml.`,
      );
    }
  }
  const named = Object.fromEntries(
    Object.entries({...declared.tables, ...declared.joins}).map(([name, schema]) => {
      const own = parts[name].map((part) => withColumnNames(part, inputs.mappings?.[name]?.columns));
      return [name, own.length > 0 ? own : [emptyTable(name, schema)]];
    }),
  );
  const study = declared.fitTo?.(named) ?? declared;
  const checked: Record<string, CheckedTable> = {};
  for (const [name, schema] of Object.entries(study.tables)) {
    requireFewEnoughRows(name, schema, parts[name]);
    const headers = Object.keys(schema.row.shape).map((column) => inputs.mappings?.[name]?.columns?.[column] ?? column);
    if (headers.some((header) => headerKey(header) === "score")) requireScores(parts[name]);
    checked[name] =
      parts[name].length > 0
        ? checkTable(parts[name], schema, inputs.mappings?.[name]?.columns)
        : checkTable([emptyTable(name, schema)], schema);
  }
  const prepared = study.prepare(redactTables(checked), redactAll(settings));
  requireFilteredValues(prepared.tables, inputs.filters);
  scratch?.reset();
  const filteredOut: Exclusion[] = [];
  const needsNoQuery =
    Object.keys(declared.inputs(settings)).length === 0 &&
    declared.filters.every(({column}) => prepared.rowInput && keepsColumn(prepared.rowInput, column));
  const rowInput = needsNoQuery ? prepared.rowInput : undefined;
  const tables = Object.entries(study.tables).map(([name, schema]) => {
    // Listing the declared columns here is what keeps all others off the site.
    const published = Object.keys(schema.row.shape);
    const needed = rowInput?.table === name ? columnsNeeded(rowInput, published) : undefined;
    const names = needed && inputs.estimatesOnly ? needed : published;
    const whole = sorted(prepared.tables[name], schema);
    const kept = takeColumns(filterFrame(whole, inputs.filters ?? {}), names);
    const {rowCount} = kept;
    filteredOut.push({table: name, reason: "outside the project's filters", count: whole.rowCount - rowCount});
    // The database reads a large table in place from Parquet, which takes far less memory than a copy.
    const isHeld = inputs.estimatesOnly && (needed || rowsPerBatch(kept) >= rowCount);
    const files = isHeld
      ? {parquet: new Uint8Array(), unwritten: kept}
      : filesOf(kept, schema, needed, inputs.setAside?.bind(inputs, name));
    const neverChecked = excluded.filter(({table}) => table === name).reduce((total, {count}) => total + count, 0);
    return {name, read: checked[name].rowCount + neverChecked, rows: rowCount, ...files};
  });
  return {
    design: prepared.design,
    tables,
    excluded: [...excluded, ...prepared.excluded, ...filteredOut].filter(({count}) => count > 0),
  };
}

/** What a study's protocol asks models about. */
export async function importStimuli(
  study: Study,
  inputs: Inputs,
  settings: Settings,
  scratch?: Database,
): Promise<Stimuli> {
  return stimuliOf(study, (await gatherRows(study, inputs, settings, scratch)).tables, inputs.mappings);
}

/** A table's `columns:` map applies to all of its parts. */
function withHeaders(table: RawTable, map: ColumnMap = {}): RawTable {
  return {...table, columns: new Map([...table.columns].map(([name, cells]) => [map[name] ?? name, cells]))};
}

/** A misspelt filter would otherwise leave everything in. */
function requireFilteredValues(tables: Record<string, CheckedTable>, filters: View["filters"] = {}): void {
  for (const [name, filter] of Object.entries(filters)) {
    const columns = Object.values(tables).flatMap(({columns}) => (Object.hasOwn(columns, name) ? [columns[name]] : []));
    const levels = columns.filter(isLabels).flatMap(({levels}) => levels);
    const unknown = Object.values(filter)[0].find((value: string) => !levels.includes(value));
    if (unknown === undefined) continue;
    const choices = levels.length > 0 ? `Use ${listed([...new Set(levels)])}.` : "Name a column of labels.";
    throw new EntryError(["filters", name], `no row has the ${name} ${quoted(unknown)}. ${choices}`);
  }
}

function sorted(table: CheckedTable, {key, allowsRepeats}: TableSchema): Frame {
  return allowsRepeats ? inKeyOrder(table, key) : sortByKey(table, key, "Remove one of the two rows.");
}

function emptyTable(name: string, schema: TableSchema): RawTable {
  const columns = new Map(Object.keys(schema.row.shape).map((column) => [column, []]));
  return {source: name, rowCount: 0, columns, locate: () => name};
}

/** `needed` names the columns that the analysis reads, where those are known. */
function filesOf(
  frame: Frame,
  schema: TableSchema,
  needed?: string[],
  setAside?: (pieces: Iterable<Uint8Array>) => void,
): Pick<PublishedTable, "parquet" | "textless"> {
  const names = Object.keys(frame.columns);
  const lean = names.filter(
    (name) => !needed || needed.includes(name) || charactersIn(frame.columns[name]) < LONG_TEXT_CHARACTERS,
  );
  const textless = lean.length < names.length ? writeParquet(takeColumns(frame, lean), schema) : undefined;
  if (!(textless && setAside)) return {parquet: writeParquet(frame, schema), textless};
  setAside(parquetPieces(frame, schema));
  return {parquet: new Uint8Array(), textless};
}
