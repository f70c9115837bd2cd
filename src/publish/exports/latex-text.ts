const GREEK =
  "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma τtau " +
  "υupsilon φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega";
const OPERATORS = "≤le ≥ge ≠ne ≈approx ∞infty √surd ∈in →to";

/** Letters and signs, each with the name of its command. */
export const LETTER_COMMANDS = `${GREEK} ${OPERATORS}`.split(" ").map((pair) => [pair[0], pair.slice(1)] as const);

/** What pdfLaTeX, with no packages, would misread or refuse. */
const REPLACEMENTS = new Map<string, string>([
  ...[..."$_%&#{}"].map((letter) => [letter, `\\${letter}`] as const),
  // After a row's \\, a bracket or a star would be read as its option.
  ...[..."[]*"].map((letter) => [letter, `{${letter}}`] as const),
  ...[..."<>|"].map((letter) => [letter, `\\ensuremath{{${letter}}}`] as const),
  ...LETTER_COMMANDS.map(([letter, name]) => [letter, `\\ensuremath{{\\${name}}}`] as const),
  ...[..."₀₁₂₃₄₅₆₇₈₉"].map((letter, digit) => [letter, `\\textsubscript{${digit}}`] as const),
  ["\\", "\\textbackslash{}"],
  ["~", "\\textasciitilde{}"],
  ["^", "\\textasciicircum{}"],
  ["`", "\\textasciigrave{}"],
  ['"', "\\texttt{\\char34}"],
  ["−", "\\ensuremath{-}"],
  ["▲", "\\ensuremath{\\bigtriangleup}"],
  ["▼", "\\ensuremath{\\bigtriangledown}"],
  ["²", "\\textsuperscript{2}"],
  ["′", "\\ensuremath{'}"],
  ["\u00a0", "~"],
]);

/** Any text, as LaTeX that prints it and does nothing else. */
export function latexText(text: string): string {
  const letters = [...text.normalize().replace(/[\p{Cc}\u2028\u2029]+/gu, " ")];
  return letters
    .map((letter) => REPLACEMENTS.get(letter) ?? letter)
    .join("")
    .replace(/-(?=-)/g, "-{}");
}

/** In a formula, a thousands comma must add no space, and a sign after a bracket must not read as a sum. */
export function latexNumber(text: string): string {
  return latexText(text)
    .replace(/,(?=\d)/g, "{,}")
    .replace("{[}", "\\ensuremath{[}");
}
