import {type Remote, wrap} from "comlink";
import type {Entry} from "../../engine/entry.js";
import {loadStudy} from "../../studies/registry.js";
import type {Study} from "../../study/study.js";
import {listed} from "../../tables/input-error.js";
import {analyse, holdTables, withTables} from "../browser/data-client.js";
import {spawn} from "../browser/spawn.js";
import {Session} from "../session.js";
import type {DesignDraft, RoleChoices} from "./design-draft.js";
import type {DroppedFile} from "./dropped-files.js";
import type {FileService} from "./file-service.js";
import {EXPERIMENT, type Layout, type Recipe} from "./recipe.js";

/** The page's side of the file worker. */
export class FileClient {
  private readonly service: Remote<FileService>;
  private readonly death: Promise<never>;
  private readonly ending = new AbortController();

  constructor(private readonly study: Study) {
    const {worker, died} = spawn(import.meta.resolve("./file-worker.js"));
    this.service = wrap<FileService>(worker);
    this.ending.signal.addEventListener("abort", () => worker.terminate());
    this.death = died.then((cause) => {
      throw new Error(`The reader stopped (${cause}). Drop the files again, or fewer if memory is short.`);
    });
    this.death.catch(() => {});
  }

  survey(files: DroppedFile[]): Promise<Layout[]> {
    const {id, design} = this.study;
    return Promise.race([
      this.service.survey({study: id, design: id === EXPERIMENT ? design : undefined}, files),
      this.death,
    ]);
  }

  draft(layouts: string[], choices: RoleChoices): Promise<DesignDraft> {
    return Promise.race([this.service.draft(layouts, choices), this.death]);
  }

  zip(project: string, files: DroppedFile[]): Promise<Uint8Array> {
    return Promise.race([this.service.zip(project, files), this.death]);
  }

  /** Imports and analyses. `name` becomes the tables' schema in SQL. */
  async run(recipe: Recipe, name: string, files: {used: string[]; skipped: string[]}): Promise<Session> {
    const {tables, excluded, hashes, design} = await Promise.race([this.service.import(recipe), this.death]);
    const skipped = files.skipped.length > 0 ? ` Left out: ${listed(files.skipped, 4)}.` : "";
    const study = await loadStudy({study: recipe.study, design});
    const entry: Entry = {
      name,
      study: study.id,
      design,
      title: study.title,
      origin: {kind: "imported", about: `From ${listed(files.used, 4)}.${skipped}`},
      preset: "recommended",
      settings: recipe.settings,
      excluded,
      tables: tables.map(({name, read, rows}, index) => ({name, read, rows, sha256: hashes[index]})),
      isDropped: true,
    };
    holdTables(entry, Object.fromEntries(tables.map(({name, parquet}) => [name, parquet])));
    const levels = await withTables(entry, (service) => service.levels(name));
    const start = performance.now();
    const analysis = await analyse(entry, {}, {signal: this.ending.signal});
    const session = new Session(study, {entry, analysis, levels});
    session.status = {phase: "done", seconds: (performance.now() - start) / 1000};
    return session;
  }

  /** Stops at once, and frees the files' rows. */
  close(): void {
    this.ending.abort();
  }
}
