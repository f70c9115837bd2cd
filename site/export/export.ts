import {posix} from "node:path";
import {buildAndCheck} from "../../loaders/check.js";
import type {Content} from "../../loaders/content.js";
import type {Project} from "../../loaders/project.js";
import type {Judgement} from "../../src/publish/claims/claim.js";
import {exhibitsOf, type Listing, listingOf, rowsFileName} from "../../src/publish/exports/exhibit.js";
import {TABLE_FORMATS} from "../../src/publish/exports/formats.js";
import {toKeyedMacros} from "../../src/publish/exports/keyed.js";
import {toLatexFigure} from "../../src/publish/exports/latex-figure.js";
import {toMacros} from "../../src/publish/exports/macros.js";
import {toPdf} from "../../src/publish/exports/pdf.js";
import {cellsOf, pivot} from "../../src/publish/exports/pivot.js";
import {picturesOf} from "../../src/publish/exports/svg.js";
import type {Analysed} from "../../src/publish/paper/catalogue.js";
import {InputError, isInputError, listed} from "../../src/tables/input-error.js";
import {writeOutput} from "../output-folder.js";
import {installDocument} from "./dom.js";
import {readFonts, toPng} from "./images.js";

export const MACROS_FILE = "claims.tex";
export const KEYED_FILE = "estimates.tex";

export interface Exported {
  files: string[];
  judgements: Judgement[];
  /** Why a figure has no PNG and PDF. */
  faults: string[];
  /** How many estimates have no keyed macro, because LaTeX could not hold them all. */
  leftOut: number;
}

/** Writes every figure, table and set of rows, and the claims' macros. Other files in `out` stay. */
export async function exportProject(
  project: Project,
  out: string,
  {width, font}: {width?: number; font?: string} = {},
): Promise<Exported> {
  const fonts = await readFonts(font);
  const {built, judgements} = await buildAndCheck(project);
  installDocument();
  const files = new Map<string, string | Content>();
  const faults: string[] = [];
  const write = (folder: string, name: string, content: string | Content): void =>
    void files.set(posix.join(folder, name), content);
  const writeTables = (listing: Listing): void => {
    for (const [ending, format] of Object.entries(TABLE_FORMATS))
      write("tables", `${listing.name}.${ending}`, format.write(listing));
  };
  const chosen = project.paper.tables.map((spec) => chosenTable(spec, built));
  for (const {study, entry, analysis, parquet} of built) {
    for (const exhibit of exhibitsOf(study, entry, analysis)) {
      const pictures = picturesOf(exhibit, width);
      writeTables(exhibit);
      for (const {name, svg} of pictures) write("figures", `${name}.svg`, svg);
      try {
        for (const picture of pictures) {
          write("figures", `${picture.name}.pdf`, await toPdf(picture, fonts));
          write("figures", `${picture.name}.png`, await toPng(picture, fonts));
        }
        write("figures", `${exhibit.name}.tex`, toLatexFigure(exhibit, pictures));
      } catch (error) {
        if (!isInputError(error)) throw error;
        faults.push(`${exhibit.name}: ${error.message}`);
      }
    }
    for (const measure of new Set(analysis.estimates.map(({measure}) => measure)))
      writeTables(listingOf(study, entry, analysis, measure));
    for (const {name, rows} of entry.tables)
      if (rows > 0) write(`rows/${entry.name}`, rowsFileName(entry, name), parquet[name]);
  }
  for (const listing of chosen) writeTables(listing);
  const {text, leftOut} = toKeyedMacros(built);
  write(".", KEYED_FILE, text);
  write(".", MACROS_FILE, toMacros(judgements, built));
  writeOutput(out, ".recount-export", files);
  return {files: [...files.keys()], judgements, faults, leftOut};
}

/** One of the tables that the author lays out under `paper.tables`. */
function chosenTable(
  {name, study: named, measure, by, ...rest}: Project["paper"]["tables"][0],
  analysed: Analysed[],
): Listing {
  try {
    const own = analysed.find(({entry}) => (named ?? (analysed.length === 1 && entry.name)) === entry.name);
    if (!own) throw new InputError(`Give it a \`study\`: ${listed(analysed.map(({entry}) => entry.name))}.`);
    const {study, entry, analysis} = own;
    const unknown = [measure, ...rest.beside].find((one) => !Object.hasOwn(study.measures, one));
    if (unknown) throw new InputError(`There is no measure ${unknown}. Use ${Object.keys(study.measures).join(", ")}.`);
    const keys = Object.fromEntries([...rest.rows, ...rest.columns].map((key) => [key, true]));
    const layout = {...rest, shows: {...keys, ...by, measure}};
    const listing = listingOf(study, entry, analysis, measure);
    const {body, averages} = cellsOf(analysis.estimates, layout, listing.wording);
    if (body.length === 0) {
      const known = new Set(listing.estimates.flatMap(({by}) => Object.keys(by)));
      throw new InputError(`No estimate of ${measure} has these keys and levels. Its keys are ${listed([...known])}.`);
    }
    pivot(listing, layout);
    return {...listing, name, layout, estimates: [...body, ...averages]};
  } catch (error) {
    throw isInputError(error) ? new InputError(`paper.tables, ${name}: ${error.message}`) : error;
  }
}
