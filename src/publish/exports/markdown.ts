import type {Listing} from "./exhibit.js";
import {tabulate} from "./tabulate.js";
import type {Piece} from "./text-table.js";

/** Brackets alone are no link, so intervals stay readable. */
const escaped = (text: string): string =>
  text.replace(/[\\`*_<>&|~$]|(?<=\])[([]/g, "\\$&").replace(/[\p{Cc}\u2028\u2029]+/gu, " ");

const mark = (note: number): string => `<sup>${note}</sup>`;
const line = (cells: string[]): string => `| ${cells.join(" | ")} |\n`;
const pieceText = ({text, isBold, stars = 0, note}: Piece): string =>
  (isBold ? `**${escaped(text)}**` : escaped(text)) + "\\*".repeat(stars) + (note ? mark(note) : "");

export function toMarkdown(listing: Listing): string {
  const tables = tabulate(listing).map(({caption, columns, rows, notes}) => {
    const lines = [
      columns.map(({heads}) => escaped(heads.filter(Boolean).join(" · "))),
      columns.map(({align}) => ({l: ":--", c: ":-:", r: "--:"})[align]),
      ...rows.map(({cells}) => cells.map((pieces) => pieces.map(pieceText).join(" "))),
    ];
    return [
      `Table: ${escaped(caption)}\n`,
      lines.map(line).join(""),
      ...notes.map((note, index) => `${mark(index + 1)} ${escaped(note)}.\n`),
    ];
  });
  return tables.flat().join("\n");
}
