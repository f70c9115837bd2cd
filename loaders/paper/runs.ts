import type {Place, Run, Style} from "../../src/publish/paper/manuscript.js";

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

const isAlike = (a: Run, b: Run): boolean =>
  (["file", "line", "isBold", "isItalic", "shift", "isSkipped", "keyed"] as const).every((key) => a[key] === b[key]);

/** Word processors and PDFs have several signs for one. A thin space stays, because it may group a number's digits. */
const plainly = (text: string): string =>
  text
    .replace(/[\u00ad\u200b\u2060\ufeff]/g, "")
    .replace(/\u202f/g, "\u2009")
    .replace(/[^\S\u2009]+/g, " ")
    .replace(/[‐‑‒－]/g, "-")
    .replace(/[∗＊]/g, "*")
    .replace(/％/g, "%");

/** Adds text to a passage, with no leading or doubled spaces. */
export function append(runs: Run[], text: string, {file, line}: Place, style: Style = {}): void {
  const last = runs.at(-1);
  const plain = plainly(text);
  const run = {text: !last || last.text.endsWith(" ") ? plain.replace(/^ /, "") : plain, file, line, ...style};
  if (!run.text) return;
  if (last && isAlike(last, run)) last.text += run.text;
  else runs.push(run);
}

/** Adds a superscript or a subscript so that it cannot join the number before it, nor a note's mark the name before it. */
export function appendShifted(runs: Run[], shifted: readonly Run[], shift: "sup" | "sub"): void {
  const text = shifted.map((run) => run.text).join("");
  if (shift === "sup" && /^[-−]?\d+$/.test(text)) {
    const raised = text.replace(/./g, (letter) => SUPERSCRIPTS[Number(letter)] ?? "⁻");
    runs.push({...shifted[0], text: raised});
    return;
  }
  const gap = (shift === "sup" || /\d$/.test(runs.at(-1)?.text ?? "")) && /^[-−+\w.]/.test(text) ? "\u2009" : "";
  runs.push(...shifted.map((run, index) => ({...run, shift, text: index === 0 ? gap + run.text : run.text})));
}
