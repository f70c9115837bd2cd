import type {Listing} from "./exhibit.js";
import {rowsOf, tabulate} from "./tabulate.js";

/** Brackets alone are no link, so intervals stay readable. */
const escaped = (text: string): string =>
  text.replace(/[\\`*_<>&|~$]|(?<=\])[([]/g, "\\$&").replace(/[\p{Cc}\u2028\u2029]+/gu, " ");

export function toMarkdown(listing: Listing): string {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |\n`;
  const mark = (note: number): string => `<sup>${note}</sup>`;
  const tables = tabulate(listing).map((table) => {
    const {caption, columns, notes} = table;
    const head = [columns.map(({name}) => escaped(name)), columns.map(({isNumeric}) => (isNumeric ? "--:" : ":--"))];
    const body = [...head, ...rowsOf(table, escaped, mark)].map(line).join("");
    return [`${escaped(caption)}\n`, body, ...notes.map((note, index) => `${mark(index + 1)} ${escaped(note)}.\n`)];
  });
  return tables.flat().join("\n");
}
