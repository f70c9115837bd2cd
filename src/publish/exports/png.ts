/** 300 dots an inch, at the size that the PDF has. */
export const PNG_SCALE = 300 / 96;

/** A pHYs chunk for 11,811 pixels a metre each way: its length, name, contents and checksum. */
const RESOLUTION = [0, 0, 0, 9, 112, 72, 89, 115, 0, 0, 46, 35, 0, 0, 46, 35, 1, 120, 165, 63, 118];
const HEADER_END = 33;

/** Without this, a word processor or LaTeX takes the picture for one of 72 or 96 dots an inch, and far too large. */
export function withResolution(png: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(png.length + RESOLUTION.length);
  bytes.set(png.subarray(0, HEADER_END));
  bytes.set(RESOLUTION, HEADER_END);
  bytes.set(png.subarray(HEADER_END), HEADER_END + RESOLUTION.length);
  return bytes;
}
