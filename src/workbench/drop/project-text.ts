import {stringify} from "yaml";
import type {Study} from "../../study/study.js";
import type {Recipe} from "./recipe.js";

/** A whole recount.yaml, for the folder that the files were dropped from. */
export function projectText({id, title}: Study, {sources, tables, settings}: Recipe): string {
  const named = Object.entries(sources).map(([name, places]) => [name, places.length === 1 ? places[0] : places]);
  const given = Object.entries({tables, settings}).filter(([, part]) => Object.keys(part).length > 0);
  const entry = {study: id, sources: Object.fromEntries(named), ...Object.fromEntries(given)};
  return stringify({version: 1, title, studies: [entry]}, {lineWidth: 0, aliasDuplicateObjects: false});
}
