import {sum} from "../stats/vectors.js";
import {loadStudy} from "../studies/registry.js";
import type {Estimate, Exclusion} from "../study/estimate.js";
import {resolveSettings} from "../study/settings.js";
import type {Settings, Study} from "../study/study.js";
import {filterCondition, filterFrame, passes, tablePath, type View, withFilters} from "../study/view.js";
import type {Database} from "../tables/database.js";
import {type Frame, isLabels, type Labels, type Row, toLabels, toRows} from "../tables/frame.js";
import {InputError, listed, messageOf, quoted} from "../tables/input-error.js";
import {excerptOf} from "../tables/read-published.js";
import {columnsNeeded, evaluateRows, type RowInput, rehearseRows} from "../tables/row-input.js";
import {wholeNumbersOf} from "../tables/schema.js";
import {sqlName} from "../tables/sql.js";
import type {Entry} from "./entry.js";
import type {Outline, Part} from "./job-runner.js";
import {type JobResults, type Pool, WorkerStopped} from "./pool.js";
import {withShortfalls} from "./shortfall.js";
import {type Curve, specificationCurve} from "./specification-curve.js";

export interface Analysis {
  estimates: Estimate[];
  excluded: Exclusion[];
  settings: Settings;
}

export interface Progress {
  /** The share of jobs finished. */
  done: number;
  /** The stages that still have jobs to finish. */
  pending: string[];
  soFar(): Analysis;
}

export interface Options {
  /** By default, the whole analysis. */
  part?: Part | Curve;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

const OUTSIDE_FILTERS = "outside the filters";

/** By name, as Parquet or as the columns that an analysis needs. */
type Tables = Record<string, Uint8Array | Frame>;

interface Loaded {
  entry: Entry;
  study: Study;
  levels: Record<string, string[]>;
  /** The columns that the study's `rowInput` needs and, once it has been analysed, that input. */
  stored?: Frame;
  evaluated?: Frame;
}

const damaged = (entry: string, table: string): InputError =>
  new InputError(`${entry}/${table}.parquet is damaged. Build or copy the site again.`);

/** From tables to estimates. The same object serves the browser, the build and the command line. */
export class Engine {
  private readonly entries = new Map<string, Loaded>();
  /** By entry, the tables that no SQL has needed yet. */
  private readonly unattached = new Map<string, {study: Study; tables: Tables}>();
  /** The last analysis's inputs, by their SQL. */
  private inputs = new Map<string, Frame>();
  private readonly tallies = new Map<string, Frame>();
  private sql!: Database;

  constructor(
    private readonly starting: Database | Promise<Database>,
    private readonly pool: Pool,
  ) {}

  /** The database, with every loaded table in it. */
  get database(): Database {
    for (const [name, {study, tables}] of this.unattached) {
      this.sql.execute(`DROP SCHEMA IF EXISTS ${sqlName(name)} CASCADE; CREATE SCHEMA ${sqlName(name)}`);
      this.unattached.delete(name);
      for (const [table, content] of Object.entries(tables)) {
        try {
          if (content instanceof Uint8Array) this.sql.attachParquet(tablePath(name, table), content);
          else this.sql.insert(tablePath(name, table), content, wholeNumbersOf(study.tables[table]));
        } catch {
          throw damaged(name, table);
        }
      }
    }
    return this.sql;
  }

  async load(entry: Entry, tables: Tables): Promise<void> {
    // The same rows come again with their long texts, which no analysis reads.
    if (JSON.stringify(this.entries.get(entry.name)?.entry) === JSON.stringify(entry)) {
      this.unattached.set(entry.name, {study: this.loaded(entry.name).study, tables});
      return;
    }
    const study = await loadStudy(entry);
    const [stored] = await Promise.all([this.storedRows(entry, study, tables), this.start(study, tables)]);
    this.unattached.set(entry.name, {study, tables});
    const columns = [...study.filters.map(({column}) => column), ...study.controls.flatMap((c) => c.choicesFrom ?? [])];
    const levels = [...new Set(columns)].map((column) => [
      column,
      (stored?.columns[column] as Labels | undefined)?.levels ?? this.readLevels(study, entry.name, column, tables),
    ]);
    this.entries.set(entry.name, {entry, study, levels: Object.fromEntries(levels), stored});
    this.inputs.clear();
    this.tallies.clear();
  }

  /** The values that each filter or control can choose from. */
  levels(name: string): Record<string, string[]> {
    return this.loaded(name).levels;
  }

  async analyse(name: string, view: View = {}, {part, signal, onProgress}: Options = {}): Promise<Analysis> {
    const {entry, study, levels} = this.loaded(name);
    if (part && "curve" in part) {
      const analyse = (other: View, stages: Part): Promise<Analysis> =>
        this.analyse(name, other, {part: stages, signal});
      return specificationCurve({study, entry, levels, view, ...part}, analyse, onProgress);
    }
    const check = part && "check" in part ? study.checks?.[part.check] : undefined;
    const summarise = (results: Estimate[]): Estimate[] => check?.summarise(results) ?? results;
    const settings = resolveSettings(study, view.preset ?? entry.preset, entry.settings, view.settings ?? {});
    this.requireKnownFilters(name, view);
    requireImportSettings(study, entry, settings);
    const previous = this.inputs;
    this.inputs = new Map();
    const inputs = Object.entries(study.inputs(settings)).map(([input, query]) => {
      const sql = withFilters(study, name, study.filtersInWorkers ? {} : view, query);
      this.inputs.set(sql, previous.get(sql) ?? readInput(name, () => this.database.query(sql)));
      return [input, this.inputs.get(sql)];
    });
    const {rowInput} = study;
    if (rowInput) inputs.unshift([rowInput.table, this.evaluated(name, rowInput)]);
    const leftOut = [...entry.excluded, ...this.filteredOut(name, view)];
    const unlisted = ({filteredOut}: Outline): Exclusion[] =>
      rowInput ? [{table: rowInput.table, reason: OUTSIDE_FILTERS, count: filteredOut[rowInput.table]}] : [];
    const tested = levels.model ?? [];
    const responses = (entry.responses ?? []).filter(
      ({name}) => !tested.includes(name) || passes(view.filters?.model, name),
    );
    const assemble = (outline: Outline, results: JobResults): Analysis => ({
      estimates: withShortfalls(summarise(results.flatMap((estimates) => estimates ?? [])), responses, tested),
      excluded: [...leftOut, ...unlisted(outline), ...outline.excluded].filter(({count}) => count > 0),
      settings: outline.settings,
    });
    const filters = study.filtersInWorkers || rowInput ? view.filters : undefined;
    const work = {
      study: entry.study,
      design: entry.design,
      code: entry.code,
      inputs: Object.fromEntries(inputs),
      settings,
      filters,
      part,
    };
    const {outline, results} = await this.pool.run(work, signal, (outline, results) => {
      const unfinished = outline.stages.filter((_, job) => !results[job]);
      const done = 1 - unfinished.length / outline.stages.length;
      onProgress?.({done, pending: [...new Set(unfinished)], soFar: () => assemble(outline, results)});
    });
    return assemble(outline, results);
  }

  /** Up to `limit` rows of a query, from `offset`, and how many it has in all. */
  rows(sql: string, limit: number, offset = 0): {columns: string[]; rows: Row[]; total: number} {
    const page = this.database.query(`FROM (${sql}) LIMIT ${limit} OFFSET ${offset}`);
    return {columns: Object.keys(page.columns), rows: toRows(page), total: this.count(`(${sql})`)};
  }

  close(): void {
    this.pool.close();
  }

  private loaded(name: string): Loaded {
    const found = this.entries.get(name);
    if (!found) throw new InputError(`No results named ${quoted(name)} are loaded.`);
    return found;
  }

  /** DuckDB compiles its code as it is first used, and can do so while the workers decode the rows. */
  private async start({rowInput}: Study, tables: Tables): Promise<void> {
    const isFirst = !this.sql;
    this.sql = await this.starting;
    if (isFirst && rowInput && tables[rowInput.table] instanceof Uint8Array) rehearseRows(this.sql);
  }

  private async storedRows({name}: Entry, study: Study, tables: Tables): Promise<Frame | undefined> {
    const {rowInput} = study;
    const content = rowInput && tables[rowInput.table];
    if (!(rowInput && content instanceof Uint8Array)) return content as Frame | undefined;
    try {
      return await this.pool.decode(await excerptOf(content, (names) => columnsNeeded(rowInput, names)));
    } catch (error) {
      throw error instanceof WorkerStopped ? error : damaged(name, rowInput.table);
    }
  }

  private evaluated(name: string, input: RowInput): Frame {
    const loaded = this.loaded(name);
    loaded.evaluated ??= readInput(name, () => evaluateRows(input, loaded.stored as Frame, this.sql));
    loaded.stored = undefined;
    return loaded.evaluated;
  }

  private count(from: string): number {
    return (this.database.query(`SELECT count(*) AS n FROM ${from}`).columns.n as Float64Array)[0];
  }

  private readLevels(study: Study, name: string, column: string, tables: Tables): string[] {
    const values = Object.keys(study.tables)
      .filter((table) => column in study.tables[table].row.shape)
      .flatMap((table) => {
        const held = tables[table] instanceof Uint8Array ? undefined : tables[table].columns[column];
        if (held && isLabels(held)) return held.levels;
        const sql = `SELECT DISTINCT ${sqlName(column)}::VARCHAR AS value FROM ${tablePath(name, table)}`;
        return (this.database.query(sql).columns.value as Labels).levels;
      });
    return toLabels(values).levels;
  }

  /** A misspelt filter would otherwise leave everything in, and look like a robust result. */
  private requireKnownFilters(name: string, {filters = {}}: View): void {
    const {levels} = this.loaded(name);
    for (const [column, filter] of Object.entries(filters)) {
      if (!Object.hasOwn(levels, column)) {
        throw new InputError(`There is no filter ${quoted(column)}. Use ${Object.keys(levels).join(", ")}.`);
      }
      const known = new Set(levels[column]);
      const values = "only" in filter ? filter.only : filter.without;
      const unknown = values.find((value) => !known.has(value));
      if (unknown !== undefined) {
        throw new InputError(`No row has the ${column} ${quoted(unknown)}. Use ${listed(levels[column])}.`);
      }
      if (new Set(values).size === ("only" in filter ? 0 : known.size)) {
        throw new InputError(`The filter on ${column} leaves no rows. Keep at least one ${column}.`);
      }
    }
  }

  private filteredOut(name: string, view: View): Exclusion[] {
    const {study} = this.loaded(name);
    return Object.keys(study.tables).flatMap((table) => {
      const condition = filterCondition(study, table, view);
      if (!condition || table === study.rowInput?.table) return [];
      const count = study.filtersInWorkers
        ? this.countOutside(name, table, view)
        : this.count(`${tablePath(name, table)} WHERE NOT (${condition})`);
      return {table, reason: OUTSIDE_FILTERS, count};
    });
  }

  /** From a tally by the filters' columns that is made once, so that a change of filter scans no table. */
  private countOutside(name: string, table: string, {filters = {}}: View): number {
    const {study} = this.loaded(name);
    const columns = study.filters.map(({column}) => column).filter((column) => column in study.tables[table].row.shape);
    const sql = `SELECT ${columns.map(sqlName).join(", ")}, count(*) AS _rows FROM ${tablePath(name, table)} GROUP BY ALL`;
    const tally = this.tallies.get(sql) ?? this.database.query(sql);
    this.tallies.set(sql, tally);
    const total = ({columns}: Frame): number => sum(columns._rows as Float64Array);
    return total(tally) - total(filterFrame(tally, filters));
  }
}

/** An input may hold an author's own SQL, such as the definition of an outcome. */
function readInput(name: string, read: () => Frame): Frame {
  try {
    return read();
  } catch (error) {
    const reason = messageOf(error).replace(/\nLINE \d+:.*/s, "");
    throw new InputError(`The SQL that defines the analysis of ${name} failed. Correct it.\n${reason}`, {
      cause: "inputs",
    });
  }
}

/** A view that changed a setting of the import would change no number, and look like a robust result. */
function requireImportSettings(study: Study, {preset, settings}: Entry, asked: Settings): void {
  const imported = resolveSettings(study, preset, settings);
  const changed = study.actOnImport?.find((key) => JSON.stringify(asked[key]) !== JSON.stringify(imported[key]));
  if (changed === undefined) return;
  throw new InputError(
    `The setting ${changed} acts when files are read. Change it under the study's \`settings:\` in recount.yaml.`,
  );
}
