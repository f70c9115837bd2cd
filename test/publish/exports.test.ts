import {readFileSync} from "node:fs";
import {join} from "node:path";
import {csvParse} from "d3-dsv";
import fc from "fast-check";
import {parquetReadObjects} from "hyparquet";
import {compressors} from "hyparquet-compressors";
import {JSDOM} from "jsdom";
import MarkdownIt from "markdown-it";
import {globSync} from "tinyglobby";
import {expect, test} from "vitest";
import {readProject} from "../../loaders/project.js";
import {exportProject} from "../../site/export/export.js";
import {readFonts} from "../../site/export/images.js";
import {toCsv} from "../../src/publish/exports/csv.js";
import {keyedEstimates} from "../../src/publish/exports/keyed.js";
import {latexText} from "../../src/publish/exports/latex-text.js";
import {toPdf} from "../../src/publish/exports/pdf.js";
import {hasLatex, pdflatex} from "../support/latex.js";
import {templateProject} from "../support/template.js";

const AWKWARD = ["a_b 5% R&D \\end $#{}", "=1+1 <b>|[x](y)~^κ"];

test("every export of a project with awkward names reads back in another program", async ({annotate}) => {
  const {path, edit, write} = templateProject();
  edit("data/model_scores.csv", (text) =>
    text.replaceAll("model-a", () => AWKWARD[0]).replaceAll("model-b", () => AWKWARD[1]),
  );
  const out = join(path, "out");
  const read = (name) => readFileSync(join(out, name));
  const {judgements, faults} = await exportProject(await readProject(path), out);
  expect(faults).toEqual([]);
  expect(judgements.map(({verdict}) => verdict)).toEqual(["match", "not recomputable"]);
  expect(globSync("figures/*.pdf", {cwd: out})).toHaveLength(4);

  const svg = new JSDOM(read("figures/ratings-gain.svg"), {contentType: "image/svg+xml"}).window.document;
  const words = [...svg.querySelectorAll("text")].map(({textContent}) => textContent);
  expect(words).toEqual(
    expect.arrayContaining([...AWKWARD, "Straight-line predictors", "Best of many predictors", "Simulated data."]),
  );
  expect(read("figures/ratings-gain.png").readUInt32BE(16)).toBe(6.5 * 300);
  const pdf = read("figures/ratings-gain.pdf").toString("latin1");
  expect(pdf).toContain("/FontFile2");
  expect(pdf).not.toContain("/Subtype /Image");

  const rows = csvParse(read("tables/ratings-gain.csv").toString());
  expect([...new Set(rows.map(({model}) => model))]).toEqual([`'${AWKWARD[1]}`, AWKWARD[0], "model-h"]);
  const {value} = rows.find(({model, rule}) => model === "model-h" && rule === "fixed");
  expect(Number(value)).toBe(judgements[0].estimate.value);
  const markdown = JSDOM.fragment(new MarkdownIt({html: true}).render(read("tables/ratings-gain.md").toString()));
  const cells = [...markdown.querySelectorAll("td")].map(({textContent}) => textContent);
  expect(cells).toEqual(expect.arrayContaining([...AWKWARD, `+${Number(value).toFixed(2)}%`]));
  const file = new Uint8Array(read("rows/ratings/human_ratings.simulated.parquet")).buffer;
  expect(await parquetReadObjects({file, compressors})).toHaveLength(734);
  expect(read("claims.tex").toString()).toContain("\\newcommand{\\claimMainGain}{13.5\\%}");

  if (!hasLatex) return annotate("LaTeX is not installed, so the tables were not compiled");
  const compile = (body) => {
    const preamble = "\\documentclass{article}\\usepackage{booktabs,graphicx}\\input{claims}\\input{estimates}";
    write("out/paper.tex", `${preamble}\n\\begin{document}\n${body}\n\\end{document}\n`);
    pdflatex("paper.tex", out);
  };
  const tables = globSync("tables/*.tex", {cwd: out}).map((name) => `\\input{${name}}\\clearpage`);
  compile(`\\claimMainGain{} $\\intervalMainGain$ \\includegraphics{figures/ratings-gain.pdf}\n${tables.join("\n")}`);
  expect(() => compile("\\claimNoGain")).toThrow();
});

test("no text becomes a formula, whichever separator a spreadsheet splits on", () => {
  const text = fc.string({unit: fc.constantFrom(...'=+-@;, \t\n\r"a1'), minLength: 1});
  const property = fc.property(text, (model) => {
    const estimates = [{measure: "m", by: {model}, value: -1, lo: null, hi: null, n: 1, note: model}];
    const [row] = csvParse(toCsv({estimates, source: model}));
    expect(row.value).toBe("-1");
    for (const cell of [row.model, row.note, row.source].flatMap((cell) => cell.split(/[;\t\r\n]/)))
      if (!/^-1+$/.test(cell)) expect(cell).not.toMatch(/^[\s"]*[=+@-]/);
  });
  fc.assert(property, {seed: 3, numRuns: 500});
});

test("LaTeX's special characters are all escaped", () => {
  expect(latexText("a_b%c&d\\e--f\n\ng")).toBe("a\\_b\\%c\\&d\\textbackslash{}e-{}-f g");
});

test("a PDF is the same every time, and is refused rather than drawn with missing letters", async () => {
  const fonts = await readFonts();
  const picture = (text) => ({
    svg: `<svg width="90" height="20"><text y="15">${text}</text></svg>`,
    width: 90,
    height: 20,
    text,
  });
  expect(await toPdf(picture("R² −1"), fonts)).toEqual(await toPdf(picture("R² −1"), fonts));
  expect(() => toPdf(picture("通义 7B"), fonts)).toThrow(/no "通义".*--font/);
});

test("a difference is keyed by its own level, also beside a contrast of two levels", () => {
  const difference = (by) => ({measure: "difference", by: {outcome: "correct", ...by}});
  const doubt = difference({contrast: "condition", condition: "doubt", against: "neutral"});
  const models = [undefined, "neutral", "doubt"].map((condition) =>
    difference({contrast: "model", model: "b", against: "a", ...(condition && {condition})}),
  );
  const keyed = keyedEstimates([{entry: {name: "e"}, analysis: {estimates: [doubt, ...models]}}]);
  const found = ["doubt", "b", "b,doubt", "neutral", ""].map((levels) => keyed.get(`/difference/${levels}`)?.estimate);
  expect(found).toEqual([doubt, models[0], models[2], undefined, undefined]);
});
