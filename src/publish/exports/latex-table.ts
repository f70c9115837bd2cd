import type {Listing} from "./exhibit.js";
import {latexText} from "./latex-text.js";
import {rowsOf, type TextTable, tabulate} from "./tabulate.js";

/** A float cannot cross a page, so a longer table continues in another. */
const ROWS_PER_FLOAT = 44;

const mark = (note: number): string => `\\textsuperscript{${note}}`;
const line = (cells: string[]): string => `    ${cells.join(" & ")} \\\\`;

/** One booktabs float for each measure, labelled tab:NAME. */
export function toLatex(listing: Listing): string {
  const floats = tabulate(listing).flatMap((table) => {
    const rows = rowsOf(table, latexText, (note) => `\\rlap{${mark(note)}}`);
    const parts = Math.ceil(rows.length / ROWS_PER_FLOAT);
    const size = Math.ceil(rows.length / parts);
    return Array.from({length: parts}, (_, part) => floatOf(table, rows.slice(part * size, (part + 1) * size), part));
  });
  return `% Written by Recount. Needs \\usepackage{booktabs,graphicx}.\n${floats.join("\n")}`;
}

function floatOf({name, caption, columns, notes}: TextTable, rows: string[][], part: number): string {
  const heading = ({name}: {name: string}): string =>
    name.length === 1 ? `$${name}$` : latexText(name[0].toUpperCase() + name.slice(1));
  const lines = [
    "\\begin{table}[htbp]",
    "  \\centering\\small",
    `  \\caption{${part > 0 ? "(Continued.) " : ""}${latexText(caption)}}`,
    `  \\label{tab:${name}${part > 0 ? `-${part + 1}` : ""}}`,
    "  \\smallskip",
    "  \\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
    `  \\begin{tabular}{${columns.map(({isNumeric}) => (isNumeric ? "r" : "l")).join("")}}`,
    "    \\toprule",
    line(columns.map(heading)),
    "    \\midrule",
    // booktabs reads an opening parenthesis or bracket after a rule as an option.
    ...rows.map((row) => line([row[0].replace(/^\(/, "{(}"), ...row.slice(1)])),
    "    \\bottomrule",
    "  \\end{tabular}}%",
    ...notes.map((note, index) => `  \\par\\smallskip{\\footnotesize${mark(index + 1)}${latexText(note)}.}`),
    "\\end{table}",
  ];
  return `${lines.join("\n")}\n`;
}
