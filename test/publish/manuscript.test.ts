import {join} from "node:path";
import fc from "fast-check";
import {expect, onTestFinished, test} from "vitest";
import {publishedManuscript} from "../../loaders/paper/published.js";
import {readManuscript} from "../../loaders/paper/read.js";
import {passagesOf, textOf} from "../../src/publish/paper/manuscript.js";
import {phrasesOf} from "../../src/publish/paper/numbers.js";
import {isInputError} from "../../src/tables/input-error.js";
import {folderWith} from "../support/cli.js";

function projectOf(files) {
  const {path, remove} = folderWith(files);
  onTestFinished(remove);
  return {folder: path, paper: {file: Object.keys(files)[0], names: {}, ignore: []}};
}

function read(files) {
  const project = projectOf(files);
  const {manuscript, unread} = readManuscript(project, join(project.folder, project.paper.file));
  const passages = manuscript.blocks.flatMap(passagesOf);
  const numbers = passages.flatMap((runs) => phrasesOf(runs, []).flat());
  return {
    blocks: manuscript.blocks,
    texts: passages.map((runs) => textOf(runs).trim()).filter(Boolean),
    numbers,
    unread,
  };
}

test("macros, other files and conditionals are expanded, and each number keeps its file and line", () => {
  const {texts, numbers} = read({
    "main.tex": String.raw`\documentclass{article}\usepackage{own}
\newcommand{\score}[2][\%]{\textbf{#2}#1}\def\pair#1#2{#1 and #2}\let\old\emph
\newif\iflong\longtrue\newenvironment{aside}[1]{(#1: }{)}
\begin{document}
\score{61.2} \pair{1.5}{2.5}, \model. \iflong\old{Yes}\else No\fi
\begin{aside}{caf\'e}3.5\end{aside}

\input{parts/results}
\end{document}`,
    "own.sty": String.raw`\newcommand{\model}{Wren\xspace}\def\section{\@startsection{section}}`,
    "parts/results.tex": "\\section{Results}\r\n\r\n\\SI{4.5}{\\percent} --- $-0.5$",
  });
  expect(texts).toEqual(["61.2% 1.5 and 2.5, Wren. Yes(café: 3.5)", "Results", "4.5\u2009% — −0.5"]);
  expect(numbers.map(({run, amount}) => `${run.file}:${run.line} ${amount}`)).toEqual([
    "main.tex:5 61.2",
    "main.tex:5 1.5",
    "main.tex:5 2.5",
    "main.tex:6 3.5",
    "parts/results.tex:3 4.5",
    "parts/results.tex:3 -0.5",
  ]);
});

test.each([
  [String.raw`$61.2 \pm 1.3$`, "value 61.2, margin 1.3"],
  [String.raw`\num{61.2 +- 1.3}`, "value 61.2, margin 1.3"],
  [String.raw`\num{1.23(4)}`, "value 1.23, margin 0.04"],
  [String.raw`61.2$_{\pm1.3}^{**}$`, "value 61.2, margin 1.3, stars 2"],
  [String.raw`--7.2\textsuperscript{***} $[-11.7,-2.6]$`, "value -7.2, stars 3, lo -11.7, hi -2.6"],
  [String.raw`61.2\textsuperscript{1} (95\% CI 55.0--67.1)`, "value 61.2, lo 55, hi 67.1"],
  [String.raw`3.1 ($p = 3.9 \times 10^{-6}$, $n = 1{,}256$)`, "value 3.1, p 0.0000039, n 1256"],
  [String.raw`61{,}2\,\% and $p_{\text{adj}} < .001$`, "value 61.2, q 0.001"],
  [
    String.raw`In 2023, Table 3, Sections 4.1 and 4.2, Eq.~(7), GPT-4, 7B, 5-shot, v1.2.3 and work [3, 12] \cite{a2020} \ref{t1}`,
    "",
  ],
])("%s holds %j", (latex, expected) => {
  expect(
    read({"a.tex": latex})
      .numbers.map(({part, amount}) => `${part} ${amount}`)
      .join(", "),
  ).toBe(expected);
});

test("nothing that the compiled paper hides is published, nor its authors or the names of its files", async () => {
  const latex = String.raw`\documentclass{article} % SECRET
\usepackage{notes}\newcommand{\gone}[1]{}\newif\ifdraft\excludecomment{old}\newenvironment{off}{\comment}{\endcomment}
\ifx\final\undefined\newcommand{\maybe}[1]{#1}\else\newcommand{\maybe}[1]{}\fi
\title{Shown\thanks{SECRET}}\author{SECRET}\newcommand{\unused}{SECRET}
\begin{document}\author{SECRET}
Shown 50\% % SECRET
\gone{SECRET}\quiet{SECRET}\maybe{SECRET}\todo[inline]{SECRET}\ifdraft SECRET\fi\cite[SECRET]{SECRET}\href{http://SECRET/a%20b}{shown}
\iffalse SECRET \ifdraft SECRET\fi SECRET\fi \if0 SECRET\fi \ifunknown SECRET\else SECRET\fi
\begin{comment}
SECRET
\end{comment}
\begin{old}SECRET\end{old}\begin{off}SECRET\end{off}
\begin{tabular}{l}shown \\ % SECRET & 1 \\
\end{tabular}\input{SECRET}
\end{document} SECRET`;
  const markdown =
    "---\nauthor: SECRET\n---\nShown <!-- SECRET\n\nSECRET --> [@SECRET] [shown](http://SECRET)\n\n<!-- SECRET";
  const files = {"SECRET.tex": "Shown", "notes.sty": String.raw`\newcommand{\quiet}[1]{}`};
  for (const main of [{"main.tex": latex}, {"main.md": markdown}]) {
    const published = JSON.stringify(await publishedManuscript(projectOf({...main, ...files})));
    expect(published).toMatch(/Shown.*shown/);
    expect(published).not.toMatch(/SECRET|main\./);
  }
});

test("what cannot be read is named, with its line", () => {
  expect(read({"a.tex": "\\vspace{0.5em}\\strange{0.5cm}\n\\strange{61.2}"}).unread).toEqual([
    "a.tex:2: Recount cannot read the command \\strange.",
  ]);
  expect(() => read({"a.tex": "\n\\input{gone}"})).toThrow('a.tex:2: there is no file "gone"');
  expect(() => read({"a.tex": "\\input{a}"})).toThrow(/a.tex:1: .* never ends/);
  expect(() => read({"a.tex": "\\def\\a{x\\a}\\a"})).toThrow(/a.tex:1: .* never ends/);
  expect(() => read({"a.docx": ""})).toThrow("neither LaTeX nor Markdown");
});

test("no jumble of LaTeX or Markdown gives anything but a manuscript or a message", () => {
  const parts = String.raw`{ } $ & \\ [ ] % # 1.5 a ^ _ \def \newcommand \let \a \iffalse \else \fi \caption
    \multicolumn \begin{tabular} \end{tabular} \begin{table} \end \begin \est \SI \' \footnote | - * <sup> </sup>`;
  const jumble = fc.array(fc.constantFrom(...parts.split(/\s+/), " ", "\n"), {maxLength: 14});
  const property = fc.property(jumble, fc.constantFrom("a.tex", "a.md"), (words, name) => {
    try {
      expect(read({[name]: words.join("")}).blocks).toBeInstanceOf(Array);
    } catch (error) {
      if (!isInputError(error)) throw error;
    }
  });
  fc.assert(property, {seed: 5, numRuns: 150});
});
