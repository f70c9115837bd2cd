import {type ColumnMap, findHeader} from "../tables/check-table.js";
import type {Database} from "../tables/database.js";
import {InputError, listed, quoted} from "../tables/input-error.js";
import {settleRuns} from "../tables/logs/runs.js";
import {withoutTrialRuns} from "../tables/qualtrics.js";
import {headerKey, type RawTable, type SourceFile, stack} from "../tables/raw-table.js";
import {readEach} from "../tables/read-file.js";
import {FILE_NAME, hasHeader, mayLengthen, type Rearrangement, rearrange, withFileNames} from "../tables/rearrange.js";
import {insertRaw, reshape} from "../tables/reshape.js";
import {requiredColumns, type TableSchema} from "../tables/schema.js";
import {unpack} from "../tables/unpack.js";
import type {Exclusion} from "./estimate.js";
import {requireRoomFor} from "./limits.js";
import type {Imported, Settings, Study} from "./study.js";

/** Which of the sources' rows go to which of a study's tables. */

/** How one of a study's tables is made from the sources. */
export interface Mapping extends Rearrangement {
  /** By default, the source named after the table. */
  source?: string;
  sql?: string;
}

export interface Sources {
  sources: Record<string, SourceFile[]>;
  mappings?: Record<string, Mapping>;
  /** Simulated rows. */
  generated?: Imported;
}

/** `scratch` may be absent if no mapping has `sql`. */
export async function gatherRows(
  declared: Study,
  inputs: Sources,
  settings: Settings,
  scratch?: Database,
): Promise<Imported> {
  const study = {...declared, tables: {...declared.tables, ...declared.joins}};
  const {mappings = {}, generated} = inputs;
  const unknown = Object.keys(mappings).find((table) => !Object.hasOwn(study.tables, table));
  if (unknown !== undefined) {
    const known = Object.keys(study.tables).join(", ");
    throw new InputError(`The ${study.id} study has no table ${quoted(unknown)}. Under \`tables:\`, use ${known}.`);
  }
  // SQL may drop rows, and so may going long, which leaves out the unanswered ones.
  const hasSql = Object.values(mappings).some(({sql}) => sql !== undefined);
  const limited = Object.entries(study.tables).filter(([table]) => !hasSql && !mayLengthen(mappings[table] ?? {}));
  const sources: Sources["sources"] = {};
  for (const [name, files] of Object.entries(inputs.sources)) {
    const filled = Object.keys(study.tables).find((table) => (mappings[table]?.source ?? table) === name);
    await requireRoomFor(files, Object.fromEntries(limited), (start) => filled ?? tableFor(study, start));
    sources[name] = await unpack(files);
  }
  const read = new Map<string, Responses>();
  const readSource = async (name: string): Promise<RawTable[]> => {
    if (!Object.hasOwn(sources, name)) {
      throw new InputError(`There is no source ${quoted(name)}. Add it under \`sources:\` in recount.yaml.`);
    }
    if (!read.has(name)) read.set(name, await readResponses(sources[name]));
    return (read.get(name) as Responses).tables;
  };

  const queries = Object.values(mappings).flatMap(({sql}) => sql?.toLowerCase() ?? []);
  scratch?.reset();
  for (const name of Object.keys(sources).filter((name) => queries.some((sql) => sql.includes(name.toLowerCase())))) {
    insertRaw(scratch as Database, name, stack(name, withFileNames(await readSource(name))));
  }
  // A query that read files itself would escape both the checks on parsing and the tracking of changes.
  scratch?.lock();

  const found: Imported[] = generated ? [generated] : [];
  for (const table of Object.keys(study.tables)) {
    const {sql, source = table} = mappings[table] ?? {};
    if (sql !== undefined) {
      const queried = reshape(scratch as Database, `the sql: for ${table}`, sql);
      found.push({tables: {[table]: adapted(study, [queried], mappings[table].columns)}});
    } else if (table in mappings || Object.hasOwn(sources, table)) {
      const own = await readSource(source);
      // An importer's files may be listed under the name of the table that they fill.
      const isForImporter =
        !mappings[table] &&
        own.some((raw) => missingColumns(raw, study.tables[table]).length > 0) &&
        study.importers?.some((importer) => importer.recognise(sources[source]).length > 0);
      if (isForImporter) read.delete(source);
      else found.push(mapped(study, table, own, mappings[table]));
    }
  }
  found.push(...Array.from(read.values(), ({excluded}) => ({tables: {}, excluded})));
  const loose = Object.keys(sources).flatMap((name) => (read.has(name) ? [] : sources[name]));
  found.push(...(await recogniseFiles(study, loose, settings)));

  const tables = Object.keys(study.tables).map((table) => [table, found.flatMap(({tables}) => tables[table] ?? [])]);
  return {tables: Object.fromEntries(tables), excluded: found.flatMap(({excluded}) => excluded ?? [])};
}

interface Responses {
  tables: RawTable[];
  excluded: Exclusion[];
}

async function readResponses(files: readonly SourceFile[]): Promise<Responses> {
  const tables = withoutTrialRuns(settleRuns(await readEach(files)));
  const excluded = tables.flatMap(({source, leftOut = []}) => leftOut.map((rows) => ({table: source, ...rows})));
  return {tables, excluded};
}

const adapted = (study: Study, tables: RawTable[], map: ColumnMap = {}): RawTable[] =>
  study.adapt?.(tables, map) ?? tables;

/** A source's rows for one table. A workbook's other sheets, such as its notes, are reported and passed over. */
function mapped(study: Study, table: string, own: RawTable[], mapping: Mapping = {}): Imported {
  const headers = requiredColumns(study.tables[table]).map((column) => mapping.columns?.[column] ?? column);
  const isAside = (raw: RawTable): boolean =>
    /\.xlsx\//i.test(raw.source) && 2 * headers.filter((name) => hasHeader(raw, name)).length < headers.length;
  const aside = own.every(isAside) ? [] : own.filter(isAside);
  const used = own.filter((raw) => !aside.includes(raw));
  const named = Object.values(mapping.columns ?? {}).includes(FILE_NAME) ? withFileNames(used) : used;
  const parts = named.map((raw) => rearrange(raw, mapping));
  const blank = parts.reduce((total, {unanswered}) => total + unanswered, 0);
  const tables = parts.map((part) => part.table);
  return {
    tables: {[table]: adapted(study, tables, mapping.columns)},
    excluded: [...aside.map(passedOver), {table, reason: "unanswered in a wide file", count: blank}],
  };
}

function passedOver({source, rowCount}: RawTable): Exclusion {
  return {table: source, reason: "in a file that fits no table", count: rowCount};
}

/** Files that no mapping names go to the study's importers, or to the table that has their name or their columns. */
async function recogniseFiles(study: Study, files: SourceFile[], settings: Settings): Promise<Imported[]> {
  const found: Imported[] = [];
  let left = files;
  for (const importer of study.importers ?? []) {
    const own = importer.recognise(left);
    if (own.length > 0) found.push(await importer.read(own, settings));
    left = left.filter((file) => !own.includes(file));
  }
  const {tables, excluded: skipped} = await readResponses(left);
  const strangers: RawTable[] = [];
  for (const [index, raw] of adapted(study, tables).entries()) {
    const table = tableFor(study, raw);
    if (table) found.push({tables: {[table]: [raw]}});
    else if (left[index].incidental && !nearlyFits(study, raw)) skipped.push(passedOver(raw));
    else strangers.push(raw);
  }
  if (strangers.length > 0) throw unrecognised(study, strangers[0]);
  return [...found, {tables: {}, excluded: skipped}];
}

function missingColumns(raw: RawTable, schema: TableSchema): string[] {
  return requiredColumns(schema).filter((column) => findHeader(raw, column) === undefined);
}

/** Such a file was surely meant as input, so passing over it would hide a mistake. */
function nearlyFits(study: Study, raw: RawTable): boolean {
  return Object.values(study.tables).some((schema) => {
    const missing = missingColumns(raw, schema).length;
    return requiredColumns(schema).length - missing >= Math.max(2, missing);
  });
}

export function tableFor(study: Study, raw: RawTable): string | undefined {
  const {joins = {}} = study;
  const joined = Object.keys(joins).find((name) => missingColumns(raw, joins[name]).length === 0);
  if (joined) return joined;
  const names = Object.keys(study.tables).filter((name) => !Object.hasOwn(joins, name));
  const stem = headerKey(raw.source.replace(/^.*\//, "").replace(/\..*/, ""));
  const required = (name: string): number => requiredColumns(study.tables[name]).length;
  const lacking = (name: string): number => missingColumns(raw, study.tables[name]).length;
  // A study that is made from a design says itself which of its columns a file lacks.
  if (study.design && names.length === 1 && required(names[0]) > lacking(names[0])) return names[0];
  const fitting = names.filter((name) => lacking(name) === 0);
  return names.find((name) => name === stem) ?? fitting.sort((a, b) => required(b) - required(a))[0];
}

function unrecognised(study: Study, raw: RawTable): InputError {
  const lacks = Object.entries(study.tables).map(
    ([name, schema]) => `as ${name} it lacks ${missingColumns(raw, schema).map(quoted).join(", ")}`,
  );
  return new InputError(
    `${raw.source} fits no table of the ${study.id} study: ${lacks.join("; ")}. ` +
      `Its columns are: ${listed([...raw.columns.keys()])}. Rename them, or map them with \`columns:\` in recount.yaml.`,
  );
}
