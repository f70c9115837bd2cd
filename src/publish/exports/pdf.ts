import {create, type Font} from "fontkit";
import PDFDocument from "pdfkit";
import {toBytes} from "pdfkit/output";
import drawSvg from "svg-to-pdfkit";
import {InputError, quoted} from "../../tables/input-error.js";
import type {Picture} from "./svg.js";

/** TrueType or OpenType files. */
export interface Fonts {
  regular: Uint8Array;
  bold: Uint8Array;
}

const POINTS_PER_PIXEL = 0.75;

/** A missing letter would be drawn as an empty box, with no word said. */
export function requireLetters({text}: Picture, {regular}: Fonts): void {
  const font = create(regular as Buffer) as Font;
  const has = (letter: string): boolean => font.hasGlyphForCodePoint(letter.codePointAt(0) as number);
  const missing = [...new Set(text.replace(/\p{C}/gu, ""))].filter((letter) => !has(letter));
  if (missing.length === 0) return;
  throw new InputError(
    `The font has no ${quoted(missing.join(""))}. Use the SVG, or run \`recount export --font FILE\` with a font that has.`,
  );
}

/** One page of the figure's size, in vectors, with its fonts embedded. The same picture gives the same bytes. */
export function toPdf(picture: Picture, fonts: Fonts): Promise<Uint8Array> {
  requireLetters(picture, fonts);
  const [width, height] = [picture.width * POINTS_PER_PIXEL, picture.height * POINTS_PER_PIXEL];
  const info = {Creator: "Recount", CreationDate: new Date(0)};
  const pdf = new PDFDocument({size: [width, height], margin: 0, font: "", info, pdfVersion: "1.5"});
  for (const [weight, bytes] of Object.entries(fonts)) pdf.registerFont(weight, bytes);
  const bytes = toBytes(pdf);
  drawSvg(pdf, picture.svg, 0, 0, {width, height, fontCallback: (_, isBold) => (isBold ? "bold" : "regular")});
  pdf.end();
  return bytes;
}
