import regularFont from "@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf";
import boldFont from "@expo-google-fonts/arimo/700Bold/Arimo_700Bold.ttf";
import {PNG_SCALE, withResolution} from "../../publish/exports/png.js";
import type {Picture} from "../../publish/exports/svg.js";

export async function toPng({svg, width, height}: Picture): Promise<Uint8Array> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(Math.round(width * PNG_SCALE), Math.round(height * PNG_SCALE));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return withResolution(new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer()));
}

async function fetchFont(url: string): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`A font could not be loaded (HTTP ${response.status}).`);
  return new Uint8Array(await response.arrayBuffer());
}

export async function toPdf(picture: Picture): Promise<Uint8Array> {
  const [writer, regular, bold] = await Promise.all([
    import("../../publish/exports/pdf.js"),
    fetchFont(import.meta.resolve(regularFont)),
    fetchFont(import.meta.resolve(boldFont)),
  ]);
  return writer.toPdf(picture, {regular, bold});
}
