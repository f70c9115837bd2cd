import type {Entry} from "../../engine/entry.js";
import {loadStudy} from "../../studies/registry.js";
import type {Study} from "../../study/study.js";
import {listed} from "../../tables/input-error.js";
import {analyse, holdTables, withTables} from "../browser/data-client.js";
import {connect} from "../browser/spawn.js";
import {Session} from "../session.js";
import type {DesignDraft, RoleChoices} from "./design-draft.js";
import type {DroppedFile} from "./dropped-files.js";
import type {FileService} from "./file-service.js";
import {EXPERIMENT, type Layout, type Recipe} from "./recipe.js";

/** The page's side of the file worker. */
export class FileClient {
  private readonly worker = connect<FileService>(
    import.meta.resolve("./file-worker.js"),
    "reader",
    "Drop the files again, or fewer if memory is short.",
  );
  private readonly ending = new AbortController();

  constructor(private readonly study: Study) {}

  survey(files: DroppedFile[]): Promise<Layout[]> {
    const {id, design} = this.study;
    return this.worker.call((service) =>
      service.survey({study: id, design: id === EXPERIMENT ? design : undefined}, files),
    );
  }

  draft(layouts: string[], choices: RoleChoices): Promise<DesignDraft> {
    return this.worker.call<DesignDraft>((service) => service.draft(layouts, choices));
  }

  zip(project: string, files: DroppedFile[]): Promise<Uint8Array> {
    return this.worker.call((service) => service.zip(project, files));
  }

  /** Imports and analyses. `name` becomes the tables' schema in SQL. */
  async run(recipe: Recipe, name: string, files: {used: string[]; skipped: string[]}): Promise<Session> {
    const {tables, excluded, hashes, design} = await this.worker.call((service) => service.import(recipe));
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
    this.worker.end();
    this.ending.abort();
  }
}
