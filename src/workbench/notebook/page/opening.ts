import {viewFromQuery} from "../../../publish/url-state.js";
import {loadStudy} from "../../../studies/registry.js";
import {fetchManifest, fetchResults} from "../../browser/site-data.js";
import {currentQuery} from "../../page/address.js";
import {exampleCells} from "../documents/example.js";
import {figureCells, type Target} from "../documents/figure-cells.js";
import {type CellText, fromLink, LINK_PREFIX} from "../documents/format.js";
import {Notebook} from "../documents/notebook.js";
import type {Store} from "../documents/store.js";
import {SUBJECT_PREFIX} from "../link.js";
import {takeSettings} from "../local-settings.js";

/** The notebook that the page's address names: a link's, a saved one, a figure's or a new one. Else the latest. */
export async function openNotebook(store: Store): Promise<Notebook> {
  const query = currentQuery();
  const own = (cells: CellText[]): Notebook => Notebook.create(store, cells, {isTrusted: true});
  if (location.hash.startsWith(LINK_PREFIX))
    return Notebook.create(store, fromLink(location.hash.slice(LINK_PREFIX.length)), {isTrusted: false});
  if (query.has("figure") || query.has("check")) return own(await cellsOfFigure(query));
  if (query.has("new"))
    return own([
      {kind: "md", source: "# Untitled notebook"},
      {kind: "sql", source: ""},
    ]);
  const latest = query.has("example") ? undefined : store.list().find(({isTrusted}) => isTrusted)?.id;
  const id = query.get("saved") ?? latest;
  if (id !== undefined) return Notebook.open(store, id);
  const {entries} = await fetchManifest();
  return own(await exampleCells(entries.map(({entry}) => entry)));
}

async function cellsOfFigure(query: URLSearchParams): Promise<CellText[]> {
  const {entry} = await fetchResults(query.get("study") ?? "");
  const study = await loadStudy(entry);
  const receipt = query.get("local");
  const local = receipt === null ? {} : takeSettings(entry.name, receipt);
  return figureCells(study, entry, targetOf(query), viewFromQuery(study, query), local);
}

function targetOf(query: URLSearchParams): Target {
  const check = query.get("check");
  if (check === null) return {figure: query.get("figure") as string};
  const keys = [...query].flatMap(([key, value]) =>
    key.startsWith(SUBJECT_PREFIX) ? [[key.slice(SUBJECT_PREFIX.length), value]] : [],
  );
  return {check, subject: keys.length > 0 ? Object.fromEntries(keys) : undefined};
}
