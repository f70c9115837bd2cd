import {Engine} from "../src/engine/engine.js";
import type {Entry, Origin} from "../src/engine/entry.js";
import type {Pool} from "../src/engine/pool.js";
import type {ModelRecord} from "../src/engine/shortfall.js";
import type {Results} from "../src/publish/manifest.js";
import type {InputInfo} from "../src/publish/provenance.js";
import {loadStudy} from "../src/studies/registry.js";
import {type Inputs, importStimuli, importTables} from "../src/study/import.js";
import {resolveSettings} from "../src/study/settings.js";
import type {Stimuli} from "../src/study/stimuli.js";
import type {Imported, Study} from "../src/study/study.js";
import {isDefaultView, type View} from "../src/study/view.js";
import type {Database} from "../src/tables/database.js";
import type {Frame} from "../src/tables/frame.js";
import {EntryError, InputError, quoted} from "../src/tables/input-error.js";
import type {SourceFile} from "../src/tables/raw-table.js";
import {redactAll} from "../src/tables/redact.js";
import {type Content, hashOf, readContent} from "./content.js";
import {sha256} from "./hash.js";
import {ExchangeFiles} from "./models/exchanges.js";
import type {CollectJob} from "./models/job.js";
import {resolveModels, toJob} from "./models/project-jobs.js";
import {describeRecording, type Recorded, readRecorded, withPending} from "./models/recorded.js";
import type {Model} from "./models/settings.js";
import {Store} from "./models/store.js";
import {openDatabase, openPool} from "./node-engine.js";
import {mistakeInPart, withOwnLine} from "./own-study.js";
import {tryOwnStudy} from "./own-study-trial.js";
import type {EntrySpec} from "./project-schema.js";
import {bySource, describeInputs, digestOf} from "./provenance.js";
import {cached, type Keep} from "./results-cache.js";
import {readSources} from "./sources.js";

/** An entry's checked tables, as Parquet by name. */
export interface ImportedEntry {
  entry: Entry;
  parquet: Record<string, Content>;
  /** For the tables that have long texts, the same rows without them. */
  textless?: Record<string, Uint8Array>;
  /** See `PublishedTable`. */
  unwritten?: Record<string, Frame>;
}

/** `exchanges` holds the site's files of them, by name. */
export type BuiltEntry = ImportedEntry & Results & {inputs: InputInfo[]; exchanges?: Record<string, Uint8Array>};

/** Imports and analyses in Node. The database and the workers start when first needed; call `close` to end them. */
export class Workspace {
  private database?: Promise<Database>;
  private pool?: Pool;
  private current?: {imported: ImportedEntry; engine: Engine; hasText: boolean};

  constructor(private readonly threads?: number) {}

  /** An entry's tables and its default view's estimates, from the cache while nothing that they rest on has changed. */
  async build(folder: string, spec: EntrySpec): Promise<BuiltEntry> {
    const sources = await readSources(folder, spec.sources);
    const hashes: string[][] = [];
    for (const [source, files] of Object.entries(sources)) {
      for (const file of files) hashes.push([source, file.name, (await digestOf(file)).sha256]);
    }
    const responses = spec.collect && spec.recording && new Store(spec.recording.store).fingerprint(spec.collect.run);
    return cached(JSON.stringify([folder, spec.name]), [spec, hashes, responses], async (keep) => {
      const exchanges = spec.collect && new ExchangeFiles(spec.name);
      const imported = await this.import(spec, sources, {exchanges, keep});
      imported.entry.excluded = bySource(imported.entry, sources);
      const inputs = await describeInputs(spec, sources);
      const results = await this.analyse(imported);
      if (spec.code) await tryOwnStudy(spec.code, results.entry, results.analysis, await this.engineFor(imported));
      return {...imported, ...results, inputs, exchanges: exchanges?.finish()};
    });
  }

  async import(
    spec: EntrySpec,
    sources: Record<string, SourceFile[]>,
    {exchanges, estimatesOnly, keep}: {exchanges?: ExchangeFiles; estimatesOnly?: boolean; keep?: Keep} = {},
  ): Promise<ImportedEntry> {
    const study = await studyOf(spec);
    const settings = resolveSettings(study, spec.preset, spec.settings);
    this.startPool().preload({study: study.id, code: spec.code});
    const {recording} = spec;
    let recorded: Recorded | undefined;
    const replay =
      recording &&
      (async (stimuli: Stimuli): Promise<Recorded> => {
        const job = toJob(study, spec, resolveModels(recording.models), stimuli);
        recorded = await readRecorded(study, job, new Store(recording.store), exchanges);
        return recorded;
      });
    const kept = new Map<string, Content>();
    const inputs: Inputs = {
      sources,
      mappings: spec.tables,
      filters: spec.filters,
      generated: await generate(study, spec),
      recorded: replay,
      estimatesOnly,
      setAside: keep && ((table, pieces) => kept.set(table, keep(pieces))),
    };
    this.current = undefined;
    const {tables, excluded, design} = await importTables(study, inputs, settings, await this.scratchFor(spec)).catch(
      (error) => {
        throw withPending(spec.locate?.(error) ?? error, spec.name, recorded?.models);
      },
    );
    const entry: Entry = redactAll({
      name: spec.name,
      study: study.id,
      code: spec.code,
      design,
      title: spec.title ?? study.title,
      headline: spec.headline,
      origin: originOf(spec, recorded?.models),
      responses: recorded?.models,
      figures: chosenFigures(await loadStudy({...spec, design}), spec),
      preset: spec.preset,
      settings: spec.settings,
      excluded,
      tables: tables.map(({parquet, textless, unwritten, ...table}) => ({
        ...table,
        sha256: hashOf(kept.get(table.name) ?? parquet),
        ...(textless && {textlessSha256: sha256(textless)}),
      })),
    });
    return {
      entry,
      parquet: Object.fromEntries(tables.map(({name, parquet}) => [name, kept.get(name) ?? parquet])),
      textless: Object.fromEntries(tables.flatMap(({name, textless}) => (textless ? [[name, textless]] : []))),
      unwritten: Object.fromEntries(tables.flatMap(({name, unwritten}) => (unwritten ? [[name, unwritten]] : []))),
    };
  }

  /** What the model runner needs in order to collect an entry's responses. */
  async job(folder: string, spec: EntrySpec, models: ReadonlyMap<string, Model>): Promise<CollectJob> {
    const study = await studyOf(spec);
    const settings = resolveSettings(study, spec.preset, spec.settings);
    const sources = await readSources(folder, spec.sources);
    const inputs = {sources, mappings: spec.tables, generated: await generate(study, spec)};
    this.current = undefined;
    return toJob(study, spec, models, await importStimuli(study, inputs, settings, await this.scratchFor(spec)));
  }

  async analyse(imported: ImportedEntry | BuiltEntry, view: View = {}): Promise<Results> {
    const {entry} = imported;
    if ("analysis" in imported && isDefaultView(view))
      return {entry, analysis: imported.analysis, levels: imported.levels};
    const engine = await this.engineFor(imported, {needsText: false});
    const analysis = await engine.analyse(entry.name, view).catch((error) => {
      if (entry.code && error.cause === "inputs") throw mistakeInPart(entry.code, "inputs", error.message);
      throw withPending(error, entry.name, entry.responses);
    });
    return {entry, analysis, levels: engine.levels(entry.name)};
  }

  /** An engine that holds this entry's tables, until the next import or call with another entry. */
  async engineFor(imported: ImportedEntry, {needsText = true} = {}): Promise<Engine> {
    if (this.current?.imported !== imported || (needsText && !this.current.hasText)) {
      const textless = needsText ? {} : (imported.textless ?? {});
      const pool = this.startPool();
      // The workers can decode rows while a new database starts.
      const database = this.database?.then(emptied) ?? this.startDatabase();
      const engine = new Engine(database, pool);
      const files = Object.entries({...imported.parquet, ...textless}).map(([name, file]) => [name, readContent(file)]);
      await engine.load(imported.entry, {...Object.fromEntries(files), ...imported.unwritten});
      this.current = {imported, engine, hasText: Object.keys(textless).length === 0};
    }
    return this.current.engine;
  }

  /** Ends the workers. Further use starts new ones. */
  close(): void {
    this.pool?.close();
    this.pool = this.current = undefined;
  }

  private async scratchFor({tables}: EntrySpec): Promise<Database | undefined> {
    return Object.values(tables).some(({sql}) => sql !== undefined) ? this.startDatabase() : undefined;
  }

  private startPool(): Pool {
    this.pool ??= openPool(this.threads);
    return this.pool;
  }

  private startDatabase(): Promise<Database> {
    this.database ??= openDatabase();
    return this.database;
  }
}

export async function withWorkspace<Result>(
  use: (workspace: Workspace) => Promise<Result>,
  threads?: number,
): Promise<Result> {
  const workspace = new Workspace(threads);
  try {
    return await use(workspace);
  } catch (error) {
    throw withOwnLine(error);
  } finally {
    workspace.close();
  }
}

function emptied(database: Database): Database {
  database.reset();
  return database;
}

function studyOf(spec: EntrySpec): Promise<Study> {
  return loadStudy(spec).catch((error) => Promise.reject(spec.locate?.(error) ?? error));
}

async function generate(study: Study, {simulate}: EntrySpec): Promise<Imported | undefined> {
  if (!simulate) return undefined;
  if (!study.simulate) throw new InputError(`The ${study.id} study has no simulation. Give it \`sources\` instead.`);
  return study.simulate(simulate);
}

function chosenFigures(study: Study, {figures, locate}: EntrySpec): string[] | undefined {
  const unknown = figures?.find((id) => !Object.hasOwn(study.figures, id));
  if (unknown === undefined) return figures;
  const known = Object.keys(study.figures).join(", ");
  const error = new EntryError(["figures"], `the ${study.id} study has no figure ${quoted(unknown)}. Use ${known}`);
  throw locate?.(error) ?? error;
}

/** Simulated data says so, whatever the project calls it. */
function originOf({data, simulate}: EntrySpec, responses?: ModelRecord[]): Origin {
  if (simulate) return {...data, kind: "simulated"};
  if (!responses) return data ?? {kind: "imported"};
  return {kind: "recorded", ...data, about: [describeRecording(responses), data?.about].filter(Boolean).join(" ")};
}
