import {sha256} from "@noble/hashes/sha2.js";
import {bytesToHex} from "@noble/hashes/utils.js";
import {loadStudy} from "../../studies/registry.js";
import type {Published} from "../../study/import.js";
import {openDatabase} from "../browser/browser-engine.js";
import type {DroppedFile} from "./dropped-files.js";
import {FileSet} from "./file-set.js";
import {readDropped} from "./read-dropped.js";
import type {Layout, Recipe} from "./recipe.js";

/** What the file worker does. It has a database of its own, because an import empties the one that it is given. */
export class FileService {
  private readonly scratch = openDatabase();
  private files?: FileSet;

  async survey(study: string, dropped: DroppedFile[]): Promise<Layout[]> {
    this.files = new FileSet(await loadStudy(study));
    return this.files.survey(await readDropped(dropped));
  }

  async import(recipe: Recipe): Promise<Published & {hashes: string[]}> {
    const published = await (this.files as FileSet).import(recipe, await this.scratch);
    return {...published, hashes: published.tables.map(({parquet}) => bytesToHex(sha256(parquet)))};
  }
}
