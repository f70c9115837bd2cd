/** The authors' three normalisers. Null means that the text holds no answer. */

/** What an extractor writes for a reply that declines to answer. */
export const NOT_ATTEMPTED = "NOT_ATTEMPTED";
export const REFUSAL = "not_attempted";

const BLANKS = ["none", "n/a", "unknown", "null", "nil", "not available", "no answer"];
const MORE_BLANKS = [...BLANKS, "i don't know", REFUSAL];
const MAX_CODE_POINTS = 100;

const LEADING = ["dr\\.?", "prof\\.?", "mr\\.?", "mrs\\.?", "sir", "the", "machine for", "method of"].map(
  (word) => new RegExp(`^${word} `),
);
const TRAILING = ["inc\\.?", "ltd\\.?", "corp\\.?", "project", "system", "group"].map(
  (word) => new RegExp(` ${word}$`),
);

function squeeze(text: string): string {
  return text
    .replace(/[^\p{L}\p{N}_\s.-]/gu, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** For the authors' score (normaliser A). */
export function scoringForm(text: string | null): string | null {
  if (text === NOT_ATTEMPTED) return REFUSAL;
  if (!text || /[\n\r]/.test(text)) return null;
  const lower = text.toLowerCase();
  if (BLANKS.includes(lower.trim())) return null;
  const squeezed = squeeze(lower);
  return squeezed === "" || [...squeezed].length > MAX_CODE_POINTS ? null : squeezed;
}

/** For grouping samples (normaliser A+): the scoring form without titles and company endings. */
export function groupingForm(text: string | null): string | null {
  const form = scoringForm(text);
  if (form === null) return null;
  const strip = (least: number) => (kept: string, word: RegExp) => {
    const rest = kept.replace(word, "");
    return [...rest].length >= least ? rest : kept;
  };
  return TRAILING.reduce(strip(3), LEADING.reduce(strip(2), form));
}

/** For accuracy (normaliser B). */
export function accuracyForm(text: string | null): string | null {
  if (text === NOT_ATTEMPTED) return REFUSAL;
  const lower = (text ?? "").toLowerCase().replace(/[\n\r]/g, " ");
  return MORE_BLANKS.includes(lower.trim()) ? null : squeeze(withoutParentheses(lower)) || null;
}

/** Removes each balanced span with the space before it, in one pass however deep they nest. */
export function withoutParentheses(text: string): string {
  if (!text.includes("(")) return text;
  const open = [""];
  for (const piece of text.split(/([()])/)) {
    if (piece === "(") open.push(piece);
    else if (piece === ")" && open.length > 1) {
      open.pop();
      open[open.length - 1] = open[open.length - 1].trimEnd();
    } else open[open.length - 1] += piece;
  }
  return open.join("");
}
