import type {Listing} from "./exhibit.js";
import {latexText} from "./latex-text.js";
import {tabulate} from "./tabulate.js";
import type {Piece, TextTable} from "./text-table.js";

/** A float cannot cross a page, so a longer table continues in another. */
const LINES_PER_FLOAT = 40;

const mark = (note: number): string => `\\textsuperscript{${note}}`;
// booktabs reads an opening parenthesis after a rule as an option.
const line = (cells: string[]): string => `    ${cells.join(" & ").replace(/^\(/, "{(}")} \\\\`;
const heightOf = ({cells}: TextTable["rows"][0]): number => Math.max(...cells.map(({length}) => length));

/** One booktabs float for each table, labelled tab:NAME. */
export function toLatex(listing: Listing): string {
  const floats = tabulate(listing).flatMap((table) => {
    const {rows} = table;
    const parts = Math.ceil(
      (rows.length * rows.reduce((most, row) => Math.max(most, heightOf(row)), 1)) / LINES_PER_FLOAT,
    );
    const size = Math.ceil(rows.length / parts);
    return Array.from({length: Math.ceil(rows.length / size)}, (_, part) =>
      floatOf({...table, rows: rows.slice(part * size, (part + 1) * size)}, part),
    );
  });
  return `% Written by Recount. Needs \\usepackage{booktabs,graphicx}.\n${floats.join("\n")}`;
}

/** Stars and marks hang to the right, so that the digits of a column stay in line. */
function pieceText({text, isBold, stars = 0, note}: Piece = {text: ""}, isUnder = false): string {
  const marks = (stars > 0 ? `$^{${"*".repeat(stars)}}$` : "") + (note ? mark(note) : "");
  const plain = isBold ? `\\textbf{${latexText(text)}}` : latexText(text);
  return (isUnder && text ? `{\\scriptsize ${plain}}` : plain) + (marks && `\\rlap{${marks}}`);
}

/** An outer heading covers the columns that share it, with a short rule below. */
function headLines({columns}: TextTable): string[] {
  return columns[0].heads.flatMap((_, depth, {length}) => {
    const text = (heads: string[]): string =>
      /^[npq]$/.test(heads[depth]) ? `$${heads[depth]}$` : latexText(heads[depth]);
    if (depth === length - 1) return line(columns.map(({heads}) => text(heads)));
    const path = (at: number): string => String(columns[at]?.heads.slice(0, depth + 1));
    const starts = [...columns.keys()].filter((at) => !columns[at].heads[depth] || path(at) !== path(at - 1));
    const spans = starts.map((start, at) => ({
      start,
      end: starts[at + 1] ?? columns.length,
      name: text(columns[start].heads),
    }));
    return [
      line(spans.map(({start, end, name}) => name && `\\multicolumn{${end - start}}{c}{${name}}`)),
      `    ${spans.map(({start, end, name}) => name && `\\cmidrule(lr){${start + 1}-${end}}`).join("")}`,
    ];
  });
}

function floatOf(table: TextTable, part: number): string {
  const {name, caption, columns, rows, notes} = table;
  const body = rows.flatMap((row, index) => [
    ...(index > 0 && (row.isRuled || heightOf(row) > 1)
      ? [row.isRuled ? "    \\midrule" : "    \\addlinespace[2pt]"]
      : []),
    ...Array.from({length: heightOf(row)}, (_, at) => line(row.cells.map((pieces) => pieceText(pieces[at], at > 0)))),
  ]);
  const hasStars = rows.some(({cells}) => cells.flat().some(({stars}) => stars));
  const lines = [
    "\\begin{table}[htbp]",
    `  \\centering\\small${hasStars ? "\\setlength{\\tabcolsep}{10pt}" : ""}`,
    `  \\caption{${part > 0 ? "(Continued.) " : ""}${latexText(caption)}}`,
    `  \\label{tab:${name}${part > 0 ? `-${part + 1}` : ""}}`,
    "  \\smallskip",
    "  \\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
    `  \\begin{tabular}{${columns.map(({align}) => align).join("")}}`,
    "    \\toprule",
    ...headLines(table),
    "    \\midrule",
    ...body,
    "    \\bottomrule",
    "  \\end{tabular}}%",
    ...notes.map((note, index) => `  \\par\\smallskip{\\footnotesize${mark(index + 1)}${latexText(note)}.}`),
    "\\end{table}",
  ];
  return `${lines.join("\n")}\n`;
}
