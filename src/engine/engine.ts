import {sum} from "../stats/vectors.js";
import {loadStudy} from "../studies/registry.js";
import type {Estimate, Exclusion} from "../study/estimate.js";
import {resolveSettings} from "../study/settings.js";
import type {Settings, Study} from "../study/study.js";
import {filterCondition, filterFrame, passes, tablePath, type View, withFilters} from "../study/view.js";
import type {Database} from "../tables/database.js";
import {type Frame, type Labels, type Row, toLabels, toRows} from "../tables/frame.js";
import {InputError, listed, messageOf, quoted} from "../tables/input-error.js";
import {sqlName} from "../tables/sql.js";
import type {Entry} from "./entry.js";
import type {Outline, Part} from "./job-runner.js";
import type {JobResults, Pool} from "./pool.js";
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

/** From Parquet to estimates. The same object serves the browser, the build and the command line. */
export class Engine {
  private readonly entries = new Map<string, {entry: Entry; study: Study; levels: Record<string, string[]>}>();
  /** The last analysis's inputs, by their SQL. */
  private inputs = new Map<string, Frame>();
  private readonly tallies = new Map<string, Frame>();

  constructor(
    readonly database: Database,
    private readonly pool: Pool,
  ) {}

  async load(entry: Entry, parquet: Record<string, Uint8Array>): Promise<void> {
    const study = await loadStudy(entry);
    this.database.execute(`DROP SCHEMA IF EXISTS ${sqlName(entry.name)} CASCADE; CREATE SCHEMA ${sqlName(entry.name)}`);
    for (const table of Object.keys(study.tables)) {
      try {
        this.database.attachParquet(tablePath(entry.name, table), parquet[table]);
      } catch {
        throw new InputError(`${entry.name}/${table}.parquet is damaged. Build or copy the site again.`);
      }
    }
    const columns = [...study.filters.map(({column}) => column), ...study.controls.flatMap((c) => c.choicesFrom ?? [])];
    const levels = [...new Set(columns)].map((column) => [column, this.readLevels(study, entry.name, column)]);
    this.entries.set(entry.name, {entry, study, levels: Object.fromEntries(levels)});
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
      this.inputs.set(sql, previous.get(sql) ?? this.readInput(name, sql));
      return [input, this.inputs.get(sql)];
    });
    const leftOut = [...entry.excluded, ...this.filteredOut(name, view)];
    const tested = levels.model ?? [];
    const responses = (entry.responses ?? []).filter(
      ({name}) => !tested.includes(name) || passes(view.filters?.model, name),
    );
    const assemble = (outline: Outline, results: JobResults): Analysis => ({
      estimates: withShortfalls(summarise(results.flatMap((estimates) => estimates ?? [])), responses, tested),
      excluded: [...leftOut, ...outline.excluded].filter(({count}) => count > 0),
      settings: outline.settings,
    });
    const filters = study.filtersInWorkers ? view.filters : undefined;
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

  private loaded(name: string): {entry: Entry; study: Study; levels: Record<string, string[]>} {
    const found = this.entries.get(name);
    if (!found) throw new InputError(`No results named ${quoted(name)} are loaded.`);
    return found;
  }

  /** An input may hold an author's own SQL, such as the definition of an outcome. */
  private readInput(name: string, sql: string): Frame {
    try {
      return this.database.query(sql);
    } catch (error) {
      const reason = messageOf(error).replace(/\nLINE \d+:.*/s, "");
      throw new InputError(`The SQL that defines the analysis of ${name} failed. Correct it.\n${reason}`);
    }
  }

  private count(from: string): number {
    return (this.database.query(`SELECT count(*) AS n FROM ${from}`).columns.n as Float64Array)[0];
  }

  private readLevels(study: Study, name: string, column: string): string[] {
    const values = Object.keys(study.tables)
      .filter((table) => column in study.tables[table].row.shape)
      .flatMap((table) => {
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
      if (!condition) return [];
      const count = study.filtersInWorkers
        ? this.countOutside(name, table, view)
        : this.count(`${tablePath(name, table)} WHERE NOT (${condition})`);
      return {table, reason: "outside the filters", count};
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

/** Such a change would otherwise do nothing, and look like a robust result. */
function requireImportSettings(study: Study, {preset, settings}: Entry, asked: Settings): void {
  const imported = resolveSettings(study, preset, settings);
  const changed = study.actOnImport?.find((key) => JSON.stringify(asked[key]) !== JSON.stringify(imported[key]));
  if (changed === undefined) return;
  throw new InputError(
    `The setting ${changed} acts when files are read. Change it under the study's \`settings:\` in recount.yaml.`,
  );
}
