import {Document, isScalar, visit} from "yaml";
import type {View} from "../../study/view.js";
import type {Recipe} from "./recipe.js";

const LINE = 100;

/** A whole recount.yaml, for the folder that the files came from. `view` has the choices that were made on the page. */
export function projectText(
  title: string,
  {study, sources, tables, design, settings}: Recipe,
  view: View = {},
): string {
  const named = Object.entries(sources).map(([name, places]) => [name, places.length === 1 ? places[0] : places]);
  const parts = {tables, filters: view.filters, design, preset: view.preset, settings: {...settings, ...view.settings}};
  const given = Object.entries(parts).filter(([, part]) => Object.keys(part ?? {}).length > 0);
  const entry = {study, sources: Object.fromEntries(named), ...Object.fromEntries(given)};
  const document = new Document({version: 1, title, studies: [entry]}, {aliasDuplicateObjects: false});
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar) && String(list).length < LINE;
    },
  });
  return document.toString({lineWidth: 0, flowCollectionPadding: false});
}
