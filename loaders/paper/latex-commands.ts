import {LETTER_COMMANDS} from "../../src/publish/exports/latex-text.js";
import type {Style} from "../../src/publish/paper/manuscript.js";

/** What the commands of LaTeX and its common packages print. Patterns of arguments are those of `Cursor.read`. */

function table<Value>(groups: [names: string, value: Value][]): Map<string, Value> {
  return new Map(groups.flatMap(([names, value]) => names.split(" ").map((name) => [name, value] as const)));
}

export const SYMBOLS = new Map<string, string>([
  ...LETTER_COMMANDS.map(([letter, name]) => [name, letter] as const),
  ...[..."%$&#_{}"].map((sign) => [sign, sign] as const),
  ...[" ", "\n", ";", ":", "quad", "qquad", "enspace", "hfill", "newline", "linebreak", "space"].map(
    (name) => [name, " "] as const,
  ),
  ...table([
    [", thinspace", "\u2009"],
    ["pm textpm", "±"],
    ["times texttimes", "×"],
    ["leq leqslant", "≤"],
    ["geq geqslant", "≥"],
    ["lt textless", "<"],
    ["gt textgreater", ">"],
    ["sim textasciitilde", "∼"],
    ["ast star textasteriskcentered", "*"],
    ["dag dagger textdagger", "†"],
    ["ddag ddagger", "‡"],
    ["uparrow textuparrow blacktriangle", "↑"],
    ["downarrow textdownarrow blacktriangledown", "↓"],
    ["rightarrow textrightarrow Rightarrow", "→"],
    ["ldots dots cdots", "…"],
    ["cdot textperiodcentered", "·"],
    ["textminus", "−"],
    ["textendash", "–"],
    ["textemdash", "—"],
    ["percent", "%"],
    ["epsilon", "ε"],
    ["S", "§"],
    ["ss", "ß"],
    ["o", "ø"],
    ["l", "ł"],
    ["i", "i"],
    ["checkmark", "✓"],
    ["textbackslash", "\\"],
    ["textasciicircum", "^"],
    ["LaTeX", "LaTeX"],
  ]),
]);

/** Each with its combining mark. */
export const ACCENTS = new Map(
  "'\u0301 `\u0300 ^\u0302 \"\u0308 ~\u0303 =\u0304 c\u0327 v\u030c u\u0306 H\u030b"
    .split(" ")
    .map((pair) => [pair[0], pair[1]]),
);

/** These print their last argument. */
export const WRAPPERS = table<[pattern: string, style?: Style]>([
  ["textbf mathbf bm boldsymbol pmb", ["m", {isBold: true}]],
  ["emph textit textsl", ["m", {isItalic: true}]],
  ["text textrm textsf texttt textsc textup textnormal mathrm mathit mathsf mathtt mathcal mathbb operatorname", ["m"]],
  ["underline uline ul hl mbox fbox rlap llap smash hat bar tilde overline centerline added gls ac", ["om"]],
  ["makecell thead shortstack makebox num tablenum numprint si unit", ["oom"]],
  ["textcolor colorbox rotatebox scalebox raisebox adjustbox parbox href", ["omom"]],
  ["resizebox", ["mmm"]],
  ["multirow", ["omomom"]],
  ["multicolumn", ["mmm"]],
  ["url", ["m", {isSkipped: true}]],
]);

/** These print each of their arguments, after the sign that is given for it. */
export const JOINED = table([
  ["frac dfrac tfrac", ["", "/"]],
  ["numrange", ["", "–"]],
  ["SIrange qtyrange", ["", "–", "\u2009"]],
  ["SI qty", ["", "\u2009"]],
]);

/** These set the style of the rest of their group. */
export const DECLARATIONS = table<Style>([
  ["bf bfseries boldmath", {isBold: true}],
  ["it em itshape", {isItalic: true}],
  ["normalfont rm", {isBold: undefined, isItalic: undefined}],
]);

/** These print nothing that belongs on the Paper page. Any other command's arguments are left out too, with a warning. */
export const SILENT = table([
  ["centering small footnotesize scriptsize tiny normalsize large Large noindent left right maketitle", ""],
  ["raggedright sc tt sf displaystyle protect relax unskip bigskip medskip smallskip bgroup begingroup", ""],
  ["cellcolor rowcolor color arrayrulecolor vspace hspace phantom hphantom vphantom includegraphics noalign", "om"],
  ["author thanks affiliation affil address institute email date todo marginpar bibliography sisetup", "om"],
  ["cmidrule cline", "opm"],
  ["addlinespace toprule midrule bottomrule", "o"],
  ["setlength addtolength rule", "omm"],
  ["specialrule definecolor", "mmm"],
]);

export const HEADINGS = table([
  ["title", 1],
  ["chapter section", 2],
  ["subsection", 3],
  ["subsubsection paragraph subparagraph", 4],
]);

/** The arguments of each kind of table, before its rows. */
export const TABULARS = table([
  ["tabular longtable tblr longtblr NiceTabular", "om"],
  ["tabular* tabularx tabulary xltabular", "mom"],
]);

export const FLOATS = table([
  ["table table* figure figure* sidewaystable", "o"],
  ["subtable subfigure minipage", "ooom"],
  ["wraptable wrapfigure", "omom"],
]);

/** Neither checked nor published. */
export const LEFT_OUT =
  /^(thebibliography|tikzpicture|algorithmic|lstlisting|minted|[vV]erbatim|filecontents|comment|CCSXML|icmlauthorlist)\*?$/;
export const RULES = /^(toprule|midrule|bottomrule|hline|hdashline|specialrule|Xhline)$/;
