import {importTables, type Published, tableFor} from "../../study/import.js";
import {resolveSettings} from "../../study/settings.js";
import type {Study} from "../../study/study.js";
import type {Database} from "../../tables/database.js";
import {isInputError, messageOf} from "../../tables/input-error.js";
import {isLog} from "../../tables/logs/log-table.js";
import {headerKey, type RawTable, type SourceFile} from "../../tables/raw-table.js";
import {readTable} from "../../tables/read-file.js";
import {unpack} from "../../tables/unpack.js";
import {findPatterns, propose} from "./propose.js";
import {type Choice, type Layout, type Place, type Preview, type Recipe, rootOf} from "./recipe.js";

const PREVIEW_ROWS = 5;
const PREVIEW_CHARACTERS = 120;

/** Dropped files for one study: what they hold, and their import under a recipe. Each is parsed once. */
export class FileSet {
  private readonly byPlace = new Map<string, SourceFile>();
  private readonly tables = new Map<SourceFile, RawTable>();
  private paths = new Set<string>();

  constructor(private readonly study: Study) {}

  async survey(dropped: readonly SourceFile[]): Promise<Layout[]> {
    this.paths = new Set(dropped.map(({name}) => name));
    let left = await unpack(dropped);
    for (const file of left) this.byPlace.set(JSON.stringify(this.placeOf(file.name)), file);
    const layouts: Layout[] = [];
    for (const importer of this.study.importers ?? []) {
      const own = importer.recognise(left);
      if (own.length > 0)
        layouts.push({...this.listing(importer.name, own), recognisedAs: importer.name, proposed: {use: "recognise"}});
      left = left.filter((file) => !own.includes(file));
    }
    for (const file of left) {
      try {
        this.tables.set(file, await readTable(file));
      } catch (error) {
        layouts.push({...this.listing(file.name, [file]), problem: messageOf(error), proposed: {use: "skip"}});
      }
    }
    return [...layouts, ...this.readableLayouts()];
  }

  import({sources, tables, settings}: Recipe, scratch: Database): Promise<Published> {
    const parsedOnce = (file: SourceFile): SourceFile => {
      const table = this.tables.get(file);
      return table ? {...file, read: () => table} : file;
    };
    // A run's results file has no entry: it is already part of its samples.
    const filesAt = (place: Place): SourceFile[] => {
      const file = this.byPlace.get(JSON.stringify(place));
      if (file) return [{...parsedOnce(file), incidental: false}];
      if (place !== rootOf(place)) return [];
      return [...this.byPlace.values()].filter(({name}) => rootOf(this.placeOf(name)) === place).map(parsedOnce);
    };
    const named = Object.entries(sources).map(([name, places]) => [name, places.flatMap(filesAt)]);
    const inputs = {sources: Object.fromEntries(named), mappings: tables};
    return importTables(this.study, inputs, resolveSettings(this.study, "recommended", settings), scratch);
  }

  private readableLayouts(): Layout[] {
    const {study} = this;
    const raws = [...this.tables.values()];
    let fitting: (string | undefined)[] = [];
    try {
      fitting = (study.adapt?.(raws) ?? raws).map((raw) => tableFor(study, raw));
    } catch (error) {
      // Such files need a mapping, which is what comes next.
      if (!isInputError(error)) throw error;
    }
    const groups = new Map<string, {files: SourceFile[]; table?: string}>();
    [...this.tables].forEach(([file, raw], index) => {
      const id = JSON.stringify([fitting[index], isLog(raw) || [...raw.columns.keys()].map(headerKey).sort()]);
      const group = groups.get(id) ?? {files: [], table: fitting[index]};
      group.files.push(file);
      groups.set(id, group);
    });
    const filled = new Set(fitting);
    return [...groups].map(([id, {files, table}]) => {
      const own = files.map((file) => this.tables.get(file) as RawTable);
      const headers = [...new Set(own.flatMap(({columns}) => [...columns.keys()]))];
      const patterns = findPatterns(headers);
      const proposals = Object.entries(study.tables).map(([name, schema]) =>
        propose(own, name, schema, [...patterns.keys()]),
      );
      const [best] = proposals.filter(({choice}) => !filled.has(choice.table)).sort((a, b) => b.fit - a.fit);
      const isMeant = best && (best.fit > 0 || !files[0].incidental);
      const proposed: Choice = table ? {use: "recognise"} : isMeant ? best.choice : {use: "skip"};
      if (proposed.use === "map") filled.add(proposed.table);
      const tools = [...new Set(own.flatMap(({layout}) => layout ?? []))].join(" and ");
      return {
        ...this.listing(id, files),
        recognisedAs: table && (tools ? `${table}, from ${tools}` : table),
        preview: {
          ...previewOf(own, headers),
          patterns,
          proposals: Object.fromEntries(proposals.map(({choice}) => [choice.table, choice])),
        },
        proposed,
      };
    });
  }

  private listing(id: string, files: readonly SourceFile[]): Pick<Layout, "id" | "names" | "places"> {
    const names = files.map(({name}) => name);
    const wanted = new Set([...names, ...files.flatMap(({companions}) => companions ?? [])]);
    return {id, names, places: [...wanted].map((name) => this.placeOf(name))};
  }

  /** Undoes `unpack`'s naming: the dropped file that a table came from, and its place inside. */
  private placeOf(name: string): Place {
    const steps = name.split("/");
    for (let depth = steps.length; depth > 0; depth--) {
      const start = steps.slice(0, depth).join("/");
      const path = [start, `${start}.gz`, `${start}.GZ`].find((one) => this.paths.has(one));
      if (path) return depth === steps.length ? path : {path, part: steps.slice(depth).join("/")};
    }
    return name;
  }
}

function previewOf(files: readonly RawTable[], headers: string[]): Omit<Preview, "patterns" | "proposals"> {
  const each = Math.ceil(PREVIEW_ROWS / files.length);
  const rows = files
    .slice(0, PREVIEW_ROWS)
    .flatMap(({columns, rowCount}) =>
      Array.from({length: Math.min(each, rowCount)}, (_, row) =>
        headers.map((header) => String(columns.get(header)?.[row] ?? "").slice(0, PREVIEW_CHARACTERS)),
      ),
    );
  const rowCount = files.reduce((total, file) => total + file.rowCount, 0);
  return {rowCount, headers, notes: files[0].notes ?? new Map(), rows};
}
