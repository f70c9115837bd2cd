export const FONT_SIZE = 12;
export const LINE_HEIGHT = 14;

/** A generous guess, so that a chart is laid out the same with or without a browser to measure in. */
export function textWidth(text: string): number {
  let ems = 0;
  for (const letter of text) {
    if (letter >= "⺀") ems += 1;
    else ems += /[ijlft.,:;'()[\] ·-]/.test(letter) ? 0.35 : /[A-Zmw%]/.test(letter) ? 0.78 : 0.6;
  }
  return ems * FONT_SIZE;
}

export function widest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, textWidth(text)), 0);
}

/** Cuts the middle, because long names tend to differ at their ends. */
export function shorten(text: string, width: number): string {
  const letters = [...text];
  let short = text;
  for (let kept = Math.min(letters.length - 1, 200); kept > 1 && textWidth(short) > width; kept--) {
    short = `${letters.slice(0, kept - (kept >> 1)).join("")}…${letters.slice(-(kept >> 1)).join("")}`;
  }
  return short;
}

/** Breaks after spaces, slashes and hyphens. The last line takes whatever is left, shortened. */
export function wrap(text: string, width: number, mostLines = 2): string[] {
  const lines = [""];
  for (const word of text.split(/(?<=[ /-])(?!·)/)) {
    const line = lines[lines.length - 1];
    if (line && lines.length < mostLines && textWidth((line + word).trimEnd()) > width) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines.map((line) => shorten(line.trimEnd(), width));
}
