export const FONT_SIZE = 12;
export const LINE_HEIGHT = 14;
/** How much wider bold text runs. */
export const BOLD = 1.15;
/** Enough for a whole model name on a phone: two names may differ anywhere. */
const MOST_LINES = 7;

/** A generous guess, so that a chart is laid out the same with or without a browser to measure in. */
export function textWidth(text: string): number {
  let ems = 0;
  for (const letter of text) {
    if (letter >= "⺀") ems += 1;
    else if (/[%+−=<>mwMW]/.test(letter)) ems += 0.9;
    else if (/[ijlft.,:;'()[\] ·-]/.test(letter)) ems += 0.35;
    else ems += /[A-Z]/.test(letter) ? 0.72 : /\d/.test(letter) ? 0.64 : 0.6;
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

/** Breaks after spaces, and after slashes and hyphens in a word too long for a line. The last line takes whatever is left, shortened. */
export function wrap(text: string, width: number, mostLines = MOST_LINES): string[] {
  const lines = [""];
  const words = text.split(/(?<= )(?!·)/).flatMap((word) => (textWidth(word) > width ? word.split(/(?<=[/-])/) : word));
  for (const word of words) {
    const line = lines[lines.length - 1];
    if (line && lines.length < mostLines && textWidth((line + word).trimEnd()) > width) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines.map((line) => shorten(line.trimEnd(), width));
}

/** Cuts a list into as few lots of at most `most` as it takes, all of about one size. */
export function inEvenLots<Item>(items: readonly Item[], most: number): Item[][] {
  const size = Math.ceil(items.length / Math.ceil(items.length / Math.max(1, Math.floor(most))));
  return Array.from({length: Math.ceil(items.length / size)}, (_, lot) => items.slice(lot * size, (lot + 1) * size));
}
