import {strToU8, zipSync} from "fflate";
import readXlsxFile from "read-excel-file/universal";
import {unzip} from "./archives.js";
import {findHeaderRow, fromGrid, isEmptyRow, SAMPLE_ROWS} from "./grid.js";
import {InputError, messageOf} from "./input-error.js";
import {requireTableSize} from "./limits.js";
import {type Cell, type RawTable, type SourceFile, toCell} from "./raw-table.js";
import {decodeText} from "./text.js";

/** A workbook's sheets that are not empty. A formula gives the value that was last calculated. */
export async function readSheets(name: string, bytes: Uint8Array): Promise<SourceFile[]> {
  // The library would expand every member, pictures too, and with no limit.
  const members = await unzip(name, bytes, (path) => /\.(xml|rels)$/.test(path));
  const textOf = (path: string): string => decodeText(members.get(path) ?? new Uint8Array());
  const isUncalculated = /fullCalcOnLoad="(1|true)"/.test(textOf("xl/workbook.xml"));
  for (const [path, sheet] of members) {
    if (!/worksheets\/[^/]*$/.test(path)) continue;
    const xml = decodeText(sheet);
    requireSheetSize(name, xml);
    if (xml.includes("</f>")) members.set(path, strToU8(withFormulaTexts(xml, isUncalculated)));
  }
  const stored = zipSync(Object.fromEntries(members), {level: 0});
  const sheets = await readXlsxFile(stored.buffer as ArrayBuffer, {trim: false}).catch((error) => {
    throw new InputError(`${name} is not a readable workbook (${messageOf(error)}). Save it again as .xlsx or .csv.`);
  });
  const paths = sheetPaths(textOf);
  return sheets.flatMap(({sheet, data = []}, index) => {
    const source = `${name}/${sheet}`;
    const rows = data.map((row) => row.map(cellOf));
    fillMerged(rows, textOf(paths[index]));
    return rows.every(isEmptyRow) ? [] : {name: source, bytes: new Uint8Array(), read: () => readSheet(source, rows)};
  });
}

/** Each sheet's member, in the workbook's order. */
function sheetPaths(textOf: (path: string) => string): string[] {
  const relations = textOf("xl/_rels/workbook.xml.rels").match(/<Relationship [^>]*>/g) ?? [];
  return Array.from(textOf("xl/workbook.xml").matchAll(/<(?:\w+:)?sheet [^>]*?:id="([^"]*)"/g), ([, id]) => {
    const relation = relations.find((one) => one.includes(` Id="${id}"`)) ?? "";
    return `xl/${/ Target="(?:\/xl\/)?([^"]*)"/.exec(relation)?.[1]}`;
  });
}

/** A cell merged down a column, as pandas writes a repeated index, holds its value in the first row only. */
function fillMerged(rows: Cell[][], xml: string): void {
  for (const [, letters, first, last] of xml.matchAll(/mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"/g)) {
    const column = columnNumber(letters) - 1;
    const [top, ...below] = rows.slice(Number(first) - 1, Number(last));
    for (const row of below) if (column < row.length && !isEmptyRow(row)) row[column] = top[column];
  }
}

/** openpyxl writes a formula with no value, and XlsxWriter with 0. As its text, it passes for neither a blank nor 0. */
function withFormulaTexts(xml: string, isUncalculated: boolean): string {
  return xml.replace(/<c ([^>]*)><f>([^<]*)<\/f>(?:<v ?\/>|<v>(0?)<\/v>)?<\/c>/g, (cell, attributes, formula, zero) => {
    const hasValue = /\bt="str"/.test(attributes) || (zero && !isUncalculated);
    return hasValue ? cell : `<c ${attributes.replace(/\bt="\w+"/, "")} t="str"><v>=${formula}</v></c>`;
  });
}

function cellOf(value: unknown): Cell {
  return value instanceof Date ? value.toISOString().replace(/T00:00:00\.000Z$|(\.000)?Z$/, "") : toCell(value);
}

function readSheet(source: string, rows: Cell[][]): RawTable {
  const headerRow = findHeaderRow(rows.slice(0, SAMPLE_ROWS), rows[0].length);
  return fromGrid(source, {headerRow}, (visit) => rows.forEach(visit));
}

/** One stray cell in a far corner would have the library fill every cell up to it. */
function requireSheetSize(name: string, xml: string): void {
  let [rows, columns] = [0, 0];
  for (const [, letters, row] of xml.matchAll(/<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>/g)) {
    [rows, columns] = [Math.max(rows, Number(row)), Math.max(columns, columnNumber(letters))];
  }
  requireTableSize(name, rows, columns);
}

function columnNumber(letters: string): number {
  let column = 0;
  for (let at = 0; at < letters.length; at++) column = 26 * column + letters.charCodeAt(at) - 64;
  return column;
}
