import {readFile} from "node:fs/promises";
import {createRequire} from "node:module";
import {initWasm, Resvg} from "@resvg/resvg-wasm";
import {create} from "fontkit";
import {type Fonts, requireLetters} from "../../src/publish/exports/pdf.js";
import {PNG_SCALE, withResolution} from "../../src/publish/exports/png.js";
import type {Picture} from "../../src/publish/exports/svg.js";
import {InputError} from "../../src/tables/input-error.js";

const readPackaged = (path: string): Promise<Buffer> => readFile(createRequire(import.meta.url).resolve(path));

/** Arimo has Helvetica's widths, and covers Latin, Greek and Cyrillic. */
export async function readFonts(path?: string): Promise<Fonts> {
  if (path === undefined) {
    const arimo = (weight: string): Promise<Buffer> =>
      readPackaged(`@expo-google-fonts/arimo/${weight}/Arimo_${weight}.ttf`);
    return {regular: await arimo("400Regular"), bold: await arimo("700Bold")};
  }
  const bytes = await readFile(path);
  const type = await Promise.resolve(bytes)
    .then(create)
    .catch(() => undefined);
  if (type?.type !== "TTF") throw new InputError(`${path} is not a single font. Give a .ttf or .otf file.`);
  return {regular: bytes, bold: bytes};
}

let ready: Promise<void> | undefined;

export async function toPng(picture: Picture, fonts: Fonts): Promise<Uint8Array> {
  requireLetters(picture, fonts);
  ready ??= readPackaged("@resvg/resvg-wasm/index_bg.wasm").then(initWasm);
  await ready;
  const font = {fontBuffers: [fonts.regular, fonts.bold]};
  const renderer = new Resvg(picture.svg, {font, fitTo: {mode: "zoom", value: PNG_SCALE}});
  const image = renderer.render();
  const bytes = image.asPng();
  image.free();
  renderer.free();
  return withResolution(bytes);
}
