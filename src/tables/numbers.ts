const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** How R, pandas, Excel, SPSS and Stata write an empty cell. */
const NOT_AVAILABLE = /^(|na|n\/a|#n\/a|<na>|nan|null|#null!|none|\.)$/i;

export function isBlankNumber(text: string): boolean {
  return NOT_AVAILABLE.test(text.trim());
}

/** Narrower than for numbers, because "none" and "null" are also names of conditions. */
export function isBlankLabel(text: string): boolean {
  return /^\s*(NA|#N\/A|<NA>|NaN|nan)\s*$/.test(text);
}

/** A decimal number, or NaN. Unlike `Number`, it refuses blanks, hexadecimal and `Infinity`. */
export function parseNumber(text: string): number {
  const plain = text.trim().replace("−", "-");
  return DECIMAL.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : Number.NaN;
}

/** `1,200.5`, `1.200,5` and `1 200,5`: a mark of each kind settles which is which. */
const GROUPED = /^\s*[+−-]?\d{1,3}([,. \u00a0\u202f])\d{3}(?:\1\d{3})*(?!\1)([.,])\d+\s*$/;

function withoutGrouping(texts: readonly string[], [, mark, point]: RegExpExecArray): string[] | undefined {
  const fits = new RegExp(`^\\s*[+−-]?(\\d+|[1-9]\\d{0,2}([${mark}]\\d{3})+)([${point}]\\d+)?\\s*$`);
  if (!texts.every((text) => fits.test(text) || isBlankNumber(text))) return undefined;
  return texts.map((text) => text.replaceAll(mark, "").replace(",", "."));
}

/**
 * Reads `3,5` as 3.5 unless the column leaves it open whether the comma groups thousands, as `1,234` alone does.
 * Returns undefined for a column that has no decimal commas, or that is ambiguous.
 */
export function withDecimalPoints(texts: readonly string[]): string[] | undefined {
  const withComma = texts.filter((text) => text.includes(","));
  const grouped = GROUPED.exec(withComma.find((text) => GROUPED.test(text)) ?? "");
  if (grouped) return withoutGrouping(texts, grouped);
  const settled = withComma.some((text) => !/^\s*[+−-]?[1-9]\d{0,2},\d{3}\s*$/.test(text));
  if (!settled || !withComma.every((text) => /^\s*[+−-]?\d+,\d+(e[+-]?\d+)?\s*$/i.test(text))) return undefined;
  if (texts.some((text) => /\d\.\d/.test(text))) return undefined;
  return texts.map((text) => text.replace(",", "."));
}
