import {strToU8, zipSync} from "fflate";
import {loadStudy} from "../../studies/registry.js";
import type {Published} from "../../study/import.js";
import type {StudyName} from "../../study/study.js";
import {bytesOf} from "../../tables/raw-table.js";
import {sha256} from "../browser/sha256.js";
import type {DesignDraft, RoleChoices} from "./design-draft.js";
import type {DroppedFile} from "./dropped-files.js";
import {FileSet} from "./file-set.js";
import {readDropped} from "./read-dropped.js";
import type {Layout, Recipe} from "./recipe.js";

/** What the file worker does. */
export class FileService {
  private files?: FileSet;

  async survey(study: StudyName, dropped: DroppedFile[]): Promise<Layout[]> {
    this.files = new FileSet(await loadStudy(study));
    return this.files.survey(await readDropped(dropped));
  }

  draft(layouts: string[], choices: RoleChoices): DesignDraft {
    return (this.files as FileSet).draft(layouts, choices);
  }

  /** A project's folder: its recount.yaml, beside the files. */
  async zip(project: string, dropped: DroppedFile[]): Promise<Uint8Array> {
    const files = await Promise.all((await readDropped(dropped)).map(async (file) => [file.name, await bytesOf(file)]));
    return zipSync({...Object.fromEntries(files), "recount.yaml": strToU8(project)}, {level: 1});
  }

  async import(recipe: Recipe): Promise<Published & {hashes: string[]}> {
    const published = await (this.files as FileSet).import(recipe);
    return {
      ...published,
      hashes: await Promise.all(published.tables.map(({parquet}) => sha256(parquet as Uint8Array<ArrayBuffer>))),
    };
  }
}
