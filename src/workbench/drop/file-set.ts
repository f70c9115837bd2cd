import type {Design} from "../../analysis/design.js";
import {TRIALS} from "../../analysis/trials.js";
import {loadStudy} from "../../studies/registry.js";
import {tableFor} from "../../study/gather-rows.js";
import {groupBy} from "../../study/group.js";
import {importTables, type Published} from "../../study/import.js";
import {requireRoomFor} from "../../study/limits.js";
import {resolveSettings} from "../../study/settings.js";
import type {Study} from "../../study/study.js";
import {findHeader} from "../../tables/check-table.js";
import {getOrAdd} from "../../tables/get-or-add.js";
import {isInputError, messageOf} from "../../tables/input-error.js";
import {isLog} from "../../tables/logs/log-table.js";
import {settleRuns} from "../../tables/logs/runs.js";
import {headerKey, type RawTable, type SourceFile} from "../../tables/raw-table.js";
import {readInTurn} from "../../tables/read-file.js";
import {unpack} from "../../tables/unpack.js";
import {type DesignDraft, DesignSource, type RoleChoices} from "./design-draft.js";
import {assignTables, findPatterns, propose} from "./propose.js";
import {EXPERIMENT, type Layout, type Place, type Preview, type Recipe, readsDesigns, rootOf} from "./recipe.js";

const PREVIEW_ROWS = 5;
const PREVIEW_CHARACTERS = 120;

/** Dropped files for one study: what they hold, and their import under a recipe. Each is parsed once. */
export class FileSet {
  private readonly byPlace = new Map<string, SourceFile>();
  private readonly tables = new Map<SourceFile, RawTable>();
  private readonly byLayout = new Map<string, RawTable[]>();
  private readonly designs = new Map<string, DesignSource>();
  private paths = new Set<string>();

  constructor(private readonly study: Study) {}

  async survey(dropped: readonly SourceFile[]): Promise<Layout[]> {
    this.paths = new Set(dropped.map(({name}) => name));
    await requireRoomFor(dropped, this.study.tables, (start) => tableFor(this.study, start));
    let left = await unpack(dropped);
    for (const file of left) this.byPlace.set(JSON.stringify(this.placeOf(file.name)), file);
    const layouts: Layout[] = [];
    for (const importer of this.study.importers ?? []) {
      const own = importer.recognise(left);
      if (own.length > 0)
        layouts.push({...this.listing(importer.name, own), recognisedAs: importer.name, proposed: {use: "recognise"}});
      left = left.filter((file) => !own.includes(file));
    }
    const report = (error: unknown, file: SourceFile): void => {
      layouts.push({...this.listing(file.name, [file]), problem: messageOf(error), proposed: {use: "skip"}});
    };
    for await (const [file, table] of readInTurn(left, report)) this.tables.set(file, table);
    return [...layouts, ...this.readableLayouts()];
  }

  /** The design of the files in these layouts. */
  draft(layouts: readonly string[], choices: RoleChoices = {}): DesignDraft {
    const tables = (): RawTable[] => layouts.flatMap((id) => this.byLayout.get(id) ?? []);
    return getOrAdd(this.designs, layouts.join(), () => new DesignSource(this.study, tables())).draft(choices);
  }

  async import(recipe: Recipe): Promise<Published> {
    const study = recipe.design ? await loadStudy(recipe) : this.study;
    const inputs = {sources: this.sourcesOf(recipe), mappings: recipe.tables};
    return importTables(study, inputs, resolveSettings(study, "recommended", recipe.settings));
  }

  /** A recipe's files, already parsed. */
  sourcesOf({sources}: Recipe): Record<string, SourceFile[]> {
    // A run's results file has no entry: it is already part of its samples.
    const filesAt = (place: Place): SourceFile[] => {
      const file = this.byPlace.get(JSON.stringify(place));
      if (file) return [{...this.parsedOnce(file), incidental: false}];
      if (place !== rootOf(place)) return [];
      return this.parsed().filter(({name}) => rootOf(this.placeOf(name)) === place);
    };
    return Object.fromEntries(Object.entries(sources).map(([name, places]) => [name, places.flatMap(filesAt)]));
  }

  /** All the files, none of which needs parsing again. */
  parsed(): SourceFile[] {
    return [...this.byPlace.values()].map((file) => this.parsedOnce(file));
  }

  private parsedOnce(file: SourceFile): SourceFile {
    const table = this.tables.get(file);
    return table ? {...file, read: () => table} : file;
  }

  private readableLayouts(): Layout[] {
    const {study} = this;
    const files = [...this.tables.keys()];
    const raws = settleRuns([...this.tables.values()]);
    const fitting = this.fittingTables(raws);
    const idOf = (at: number): string =>
      JSON.stringify([fitting[at], isLog(raws[at]) || [...raws[at].columns.keys()].map(headerKey).sort()]);
    const layouts = [...groupBy(files.keys(), idOf)].map(([id, places]) => {
      const own = places.map((at) => raws[at]);
      this.byLayout.set(id, own);
      const headers = [...new Set(own.flatMap(({columns}) => [...columns.keys()]))];
      const patterns = findPatterns(headers);
      const tables = study.id === EXPERIMENT ? [] : Object.entries(study.tables);
      const proposals = tables.map(([name, schema]) => propose(own, name, schema, [...patterns.keys()]));
      const [table, tools] = [fitting[places[0]], [...new Set(own.flatMap(({layout}) => layout ?? []))].join(" and ")];
      const preview = {
        ...previewOf(own, headers),
        patterns,
        proposals: Object.fromEntries(proposals.map(({choice}) => [choice.table, choice])),
      };
      const layout: Layout = {
        ...this.listing(
          id,
          places.map((at) => files[at]),
        ),
        recognisedAs: table && (tools ? `${table}, from ${tools}` : table),
        preview,
        proposed: {use: table ? "recognise" : "skip"},
      };
      return {
        layout,
        proposals,
        isNamed: !files[places[0]].incidental,
        weight: isLog(own[0]) ? Infinity : preview.rowCount,
      };
    });
    const open = layouts.filter(({layout}) => layout.proposed.use === "skip");
    if (readsDesigns(study)) {
      // A folder of results often holds settings and summaries too.
      const [leading] = layouts.toSorted((a, b) => b.weight - a.weight);
      const isMeant = (one: (typeof layouts)[0]): boolean =>
        one.isNamed || (one === leading && !fitting.includes(Object.keys(study.tables)[0]));
      for (const one of open.filter(isMeant)) one.layout.proposed = {use: "design"};
    } else {
      for (const [at, choice] of assignTables(open, fitting)) open[at].layout.proposed = choice;
    }
    return layouts.map(({layout}) => layout);
  }

  /** For each file, the table that it fills as it is. */
  private fittingTables(raws: RawTable[]): (string | undefined)[] {
    const {study} = this;
    const wanted = Object.keys((study.design as Design | undefined)?.found?.columns ?? {});
    const fitsDesign = (raw: RawTable): boolean =>
      wanted.length > 0 && wanted.every((name) => findHeader(raw, name) !== undefined);
    try {
      return (study.adapt?.(raws) ?? raws).map((raw) => {
        const table = tableFor(study, raw);
        return study.id !== EXPERIMENT || table !== TRIALS || fitsDesign(raw) ? table : undefined;
      });
    } catch (error) {
      if (!isInputError(error)) throw error;
      // The import gives this message again, beside the means to mend it.
      return raws.map((raw) => (isLog(raw) ? Object.keys(study.tables)[0] : undefined));
    }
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
        headers.map((header) => String(columns.get(header)?.at(row) ?? "").slice(0, PREVIEW_CHARACTERS)),
      ),
    );
  const rowCount = files.reduce((total, file) => total + file.rowCount, 0);
  return {rowCount, headers, notes: files[0].notes ?? new Map(), rows};
}
