import {toCsv} from "./csv.js";
import type {Listing} from "./exhibit.js";
import {toLatex} from "./latex-table.js";
import {toMarkdown} from "./markdown.js";

/** By the files' ending. */
export const TABLE_FORMATS: Readonly<Record<string, {label: string; write(listing: Listing): string}>> = {
  csv: {label: "CSV", write: toCsv},
  md: {label: "Markdown", write: toMarkdown},
  tex: {label: "LaTeX", write: toLatex},
};
