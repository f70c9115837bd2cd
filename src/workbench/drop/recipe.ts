import type {Mapping} from "../../study/gather-rows.js";
import type {Study} from "../../study/study.js";
import {InputError} from "../../tables/input-error.js";
import {headerKey} from "../../tables/raw-table.js";

/** A source as recount.yaml names it. */
export type Place = string | {path: string; part: string};

/** What to do with the files of one layout: leave it to the importers, leave them out, read a design from them, or map them. */
export type Choice = {use: "recognise" | "skip" | "design"} | MappedChoice;

export interface Chosen {
  layout: Layout;
  choice: Choice;
  /** Whether the reader has touched it. Otherwise a further file may change what is proposed. */
  isEdited?: boolean;
}

/** The study that any design can be given to. */
export const EXPERIMENT = "experiment";

export const readsDesigns = (study: Study): boolean => study.id === EXPERIMENT || "columnsOfRoles" in study;

/** How to run the files whose design was read from them. */
export interface Designed extends Pick<Recipe, "study" | "design" | "settings"> {
  table: string;
  mapping: Mapping;
}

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
  study: string;
  design?: object;
  sources: Record<string, Place[]>;
  /** The page writes no `sql`, so its import needs no database. */
  tables: Record<string, Omit<Mapping, "sql">>;
  settings: Record<string, unknown>;
}

/** The source for the files that need no mapping. */
const RECOGNISED = "files";

/** The file or folder that was dropped. */
export function rootOf(place: Place): string {
  return (typeof place === "string" ? place : place.path).split("/")[0];
}

/** A folder or workbook of which all is recognised, or all is one design, is named whole: importers pass over the side files of a folder. */
export function recipeOf(
  study: Study,
  chosen: readonly Chosen[],
  settings: Recipe["settings"],
  designed?: Designed,
  {namesFolders = true} = {},
): Recipe {
  const {found: _, ...declared} = (study.id === EXPERIMENT ? study.design : {}) as {found?: unknown};
  const recipe: Recipe = designed
    ? {study: designed.study, design: designed.design, sources: {}, tables: {}, settings: designed.settings}
    : {study: study.id, design: study.id === EXPERIMENT ? declared : undefined, sources: {}, tables: {}, settings};
  if (designed && Object.keys(designed.mapping).length > 0) recipe.tables[designed.table] = designed.mapping;
  const sourceOf = (choice: Choice): string | undefined =>
    choice.use === "map" ? choice.table : {recognise: RECOGNISED, design: designed?.table, skip: undefined}[choice.use];
  const rootsOf = ({layout}: Chosen): string[] => layout.places.map(rootOf);
  const isDivided = (one: Chosen): boolean => !namesFolders || one.choice.use !== (designed ? "design" : "recognise");
  const divided = new Set(chosen.filter(isDivided).flatMap(rootsOf));
  for (const {layout, choice} of chosen) {
    const source = sourceOf(choice);
    if (source === undefined) continue;
    const places = layout.places.map((place) => (divided.has(rootOf(place)) ? place : rootOf(place)));
    recipe.sources[source] = [...new Set([...(recipe.sources[source] ?? []), ...places])];
    if (choice.use !== "map") continue;
    const mapping = mappingOf(choice, Object.keys(study.tables[source].row.shape), layout.preview?.headers ?? []);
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
export function mappingOf(
  {columns, values}: Pick<MappedChoice, "columns" | "values">,
  names: readonly string[],
  headers: readonly string[],
): Mapping {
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
