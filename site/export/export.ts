import {posix} from "node:path";
import {buildAndCheck} from "../../loaders/check.js";
import type {Project} from "../../loaders/project.js";
import type {Judgement} from "../../src/publish/claims/claim.js";
import {exhibitOf, type Listing, listingOf, rowsFileName} from "../../src/publish/exports/exhibit.js";
import {TABLE_FORMATS} from "../../src/publish/exports/formats.js";
import {toMacros} from "../../src/publish/exports/macros.js";
import {toPdf} from "../../src/publish/exports/pdf.js";
import {pictureOf} from "../../src/publish/exports/svg.js";
import {figuresOf} from "../../src/publish/manifest.js";
import {loadStudy} from "../../src/studies/registry.js";
import {isInputError} from "../../src/tables/input-error.js";
import {writeOutput} from "../output-folder.js";
import {installDocument} from "./dom.js";
import {readFonts, toPng} from "./images.js";

export const MACROS_FILE = "claims.tex";

export interface Exported {
  files: string[];
  judgements: Judgement[];
  /** Why a figure has no PNG and PDF. */
  faults: string[];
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
  const files = new Map<string, string | Uint8Array>();
  const faults: string[] = [];
  const write = (folder: string, name: string, content: string | Uint8Array): void =>
    void files.set(posix.join(folder, name), content);
  const writeTables = (listing: Listing): void => {
    for (const [ending, format] of Object.entries(TABLE_FORMATS))
      write("tables", `${listing.name}.${ending}`, format.write(listing));
  };
  for (const {entry, analysis, parquet} of built) {
    const study = await loadStudy(entry);
    for (const exhibit of figuresOf(study, entry).flatMap(([id]) => exhibitOf(study, entry, analysis, id) ?? [])) {
      const picture = pictureOf(exhibit, width);
      writeTables(exhibit);
      write("figures", `${exhibit.name}.svg`, picture.svg);
      try {
        write("figures", `${exhibit.name}.pdf`, await toPdf(picture, fonts));
        write("figures", `${exhibit.name}.png`, await toPng(picture, fonts));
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
  const entries = built.map(({entry}) => entry);
  write(".", MACROS_FILE, await toMacros(judgements, entries));
  writeOutput(out, ".recount-export", files);
  return {files: [...files.keys()], judgements, faults};
}
