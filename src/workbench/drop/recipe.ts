import type {Mapping} from "../../study/import.js";
import {InputError} from "../../tables/input-error.js";
import {headerKey} from "../../tables/raw-table.js";

/** A source as recount.yaml names it. */
export type Place = string | {path: string; part: string};

/** What to do with the files of one layout: leave it to the importers, leave them out, or map them to a table. */
export type Choice = {use: "recognise" | "skip"} | MappedChoice;

export interface MappedChoice {
  use: "map";
  table: string;
  /** By the table's column: a header, or a pattern of headers. */
  columns: Record<string, string>;
  values: Record<string, string>;
}

/** Dropped files that have the same columns, and so share a mapping. */
export interface Layout {
  id: string;
  names: string[];
  places: Place[];
  /** What the files were recognised as. */
  recognisedAs?: string;
  /** Why they could not be read. */
  problem?: string;
  /** Absent where an importer takes the files, or they could not be read. */
  preview?: Preview;
  proposed: Choice;
}

export interface Preview {
  rowCount: number;
  headers: string[];
  /** By header, such as a survey's question. */
  notes: Map<string, string>;
  rows: string[][];
  /** Such as `Q2_*`, with the number of headers that each stands for. */
  patterns: Map<string, number>;
  /** For each of the study's tables. */
  proposals: Record<string, MappedChoice>;
}

/** The part of an entry in recount.yaml that says how files become tables. The browser runs exactly this. */
export interface Recipe {
  sources: Record<string, Place[]>;
  tables: Record<string, Mapping>;
  settings: Record<string, unknown>;
}

/** The source for the files that need no mapping. */
const RECOGNISED = "files";

/** The file or folder that was dropped. */
export function rootOf(place: Place): string {
  return (typeof place === "string" ? place : place.path).split("/")[0];
}

/** A folder or workbook of which all is recognised is named whole: importers pass over the side files of a folder. */
export function recipeOf(
  chosen: readonly {layout: Layout; choice: Choice}[],
  columnsOf: (table: string) => string[],
  settings: Recipe["settings"],
): Recipe {
  const recipe: Recipe = {sources: {}, tables: {}, settings};
  const divided = new Set(
    chosen.flatMap(({layout, choice}) => (choice.use === "recognise" ? [] : layout.places.map(rootOf))),
  );
  for (const {layout, choice} of chosen) {
    if (choice.use === "skip") continue;
    const source = choice.use === "map" ? choice.table : RECOGNISED;
    const places = layout.places.map((place) => (divided.has(rootOf(place)) ? place : rootOf(place)));
    recipe.sources[source] = [...new Set([...(recipe.sources[source] ?? []), ...places])];
    if (choice.use !== "map") continue;
    const mapping = mappingOf(choice, columnsOf(source), layout.preview?.headers ?? []);
    if (JSON.stringify(recipe.tables[source] ?? mapping) !== JSON.stringify(mapping)) {
      throw new InputError(
        `${layout.names[0]} and another file fill ${source} from different headers. Give them the same headers.`,
      );
    }
    recipe.tables[source] = mapping;
  }
  return recipe;
}

/** Says only what differs from matching columns by name. */
function mappingOf({columns, values}: MappedChoice, names: readonly string[], headers: readonly string[]): Mapping {
  const keys = new Set(headers.map(headerKey));
  const differing = names.flatMap((name): [string, string | null][] => {
    if (name in values) return [];
    if (name in columns) return columns[name] === name ? [] : [[name, columns[name]]];
    return keys.has(headerKey(name)) ? [[name, null]] : [];
  });
  return {
    ...(differing.length > 0 && {columns: Object.fromEntries(differing)}),
    ...(Object.keys(values).length > 0 && {values}),
  };
}
