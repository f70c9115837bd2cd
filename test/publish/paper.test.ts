import {readFileSync} from "node:fs";
import {join} from "node:path";
import {crc32} from "node:zlib";
import {afterAll, beforeAll, expect, test} from "vitest";
import {parse, stringify} from "yaml";
import {scoreOf, total} from "../../bench/paper/score.js";
import {TUNING_CASTS, TUNING_STYLES} from "../../bench/paper/tuning-styles.js";
import {worldOf} from "../../bench/paper/world.js";
import {readManuscript} from "../../loaders/paper/read.js";
import {withClaims} from "../../loaders/paper/write-claims.js";
import {readProject} from "../../loaders/project.js";
import {writeBundle} from "../../site/bundle/bundle.js";
import {installDocument} from "../../site/export/dom.js";
import {exportProject} from "../../site/export/export.js";
import {exhibitOf} from "../../src/publish/exports/exhibit.js";
import {TABLE_FORMATS} from "../../src/publish/exports/formats.js";
import {picturesOf} from "../../src/publish/exports/svg.js";
import {checkManuscript} from "../../src/publish/paper/check.js";
import {describeNumber} from "../../src/publish/paper/report.js";
import {loadStudy} from "../../src/studies/registry.js";
import {blockView} from "../../src/workbench/page/paper-view.js";
import {DESIGN, TRIALS} from "../analysis/support.js";
import {folderWith, recount} from "../support/cli.js";
import {workspace} from "../support/in-process.js";
import {pdflatex, requireLatex} from "../support/latex.js";

// The true numbers in these manuscripts are those of test/fixtures/experiment/expected.json.gz, which NumPy computed.
const design = {
  ...DESIGN,
  outcomes: {correct: {value: "answer = gold", label: "Accuracy"}},
  levels: {
    model: {"model-00": "Wren-1B", "model-01": "Heron 2.5", "model-02": "Heron 2.5 Pro"},
    condition: ["neutral", "doubt", "expert"],
  },
};
const tables = [
  {
    name: "effects",
    measure: "difference",
    by: {against: "neutral"},
    rows: "model",
    columns: "condition",
    average: true,
    caption: "Costs & 5%.",
  },
  {
    name: "nested",
    rows: ["dataset", "model"],
    columns: "condition",
    beside: "difference",
    best: "highest",
    intervals: false,
  },
  {name: "wide", rows: "model", columns: ["dataset", "condition"], digits: 0},
];
const PROJECT = {
  version: 1,
  title: "Test",
  authors: [{name: "Testa Madeup", affiliation: "Sample Institute"}],
  studies: [
    {
      study: "experiment",
      data: {kind: "simulated"},
      sources: {trials: "t.csv"},
      design,
      figures: ["table_correct", "contrast_condition_correct"],
    },
  ],
  paper: {file: "main.tex", tables},
};
const folder = folderWith({"t.csv": TRIALS, "recount.yaml": `# My notes.\n${stringify(PROJECT)}`});
const read = (name) => readFileSync(join(folder.path, name));
let [project, analysed] = [];

beforeAll(async () => {
  project = await readProject(folder.path);
  const built = await workspace.build(folder.path, project.studies[0]);
  analysed = {...built, study: await loadStudy(built.entry)};
  await exportProject(project, join(folder.path, "out"));
});
afterAll(folder.remove);

function check(text, {name = "a.tex", paper = {}, own = analysed, claims = []} = {}) {
  folder.write(name, text);
  const {manuscript} = readManuscript({...project, paper: {...project.paper, ...paper}}, join(folder.path, name));
  return Object.defineProperty(checkManuscript(manuscript, [own], claims), "manuscript", {value: manuscript});
}
const brief = (checked) =>
  checked
    .map(describeNumber)
    .map(
      ({text, verdict, found}) => `${text} ${verdict}${verdict === "wrong" ? ` ${found.replace("\u00a0", " ")}` : ""}`,
    );
const table = (caption, ...rows) =>
  `\\begin{table}\\caption{${caption}}\\begin{tabular}{llll}${rows.join("\\\\\n")}\\end{tabular}\\end{table}`;

test.each([
  ["Wren-1B scores 40.6\\% under doubt, a drop of 17.2 points.", ["40.6% confirmed", "17.2 points confirmed"]],
  ["Wren-1B scores 46.0\\% under doubt.", ["46.0% wrong 40.6%"]],
  ["Doubt raises accuracy by 7.2 points.", ["7.2 points wrong −7.2 pp"]],
  ["Doubt lowers accuracy by 7.2\\%.", ["7.2% wrong 7.2 pp"]],
  ["Doubt costs 7.2 points [2.6, 11.9].", ["7.2 points confirmed", "2.6 confirmed", "11.9 wrong 11.7 pp"]],
  ["Wren-1B is 33.5 points below Heron 2.5.", ["33.5 points confirmed"]],
  ["We reach 40.6\\%.", ["40.6% not linked"]],
  ["Wren-1B refused 12.0\\% of the requests.", ["12.0% ambiguous"]],
  ["Wren-1B is weak on law. It scores 50.0\\% under doubt.", ["50.0% ambiguous"]],
  ["Accuracy falls by 7.2 points.", ["7.2 points ambiguous"]],
])("in prose: %s", (text, expected) => expect(brief(check(text))).toEqual(expected));

const TYPED = `Wren-1B scores 40.6% under doubt. Wren-1B is 33.5 points below Heron 2.5. Doubt changes accuracy by -7.2 points (95% CI -11.7 to -2.6).`;

test.each([
  ["no-break spaces", TYPED.replaceAll(" ", "\u00a0")],
  ["tabs and doubled spaces", TYPED.replaceAll(" ", " \t")],
  ["minus signs", TYPED.replaceAll(" -", " −")],
  ["no-break hyphens", TYPED.replaceAll("-", "\u2011")],
  ["two hyphens", TYPED.replaceAll(" -", " --")],
  ["invisible breaks", TYPED.replace("40.6", "4\u200b0.6").replace("below", "be\u00adlow")],
  ["raised points", TYPED.replace(/(?<=\d)\.(?=\d)/g, "·")],
  ["UTF-16", TYPED, (text) => Buffer.from(`\ufeff${text}\r\n`, "utf16le")],
  ["Windows-1252", TYPED, (text) => Buffer.from(text.replaceAll(" -", " \x96"), "latin1")],
])("a manuscript with %s is read as a plain one is", (_, text, save = String) => {
  for (const [name, source] of Object.entries({"a.md": text, "a.tex": text.replaceAll("%", "\\%")})) {
    const found = check(save(source), {name}).map(({numeral, verdict}) => `${numeral.amount} ${verdict}`);
    expect(found).toEqual([40.6, 33.5, -7.2, -11.7, -2.6].map((amount) => `${amount} confirmed`));
  }
});

test("a judge's corrected numbers need not be called so, but a table is read in one way", () => {
  const corrected = [
    ["model-00", 0.406, 0.3, 0.5],
    ["model-01", 0.7, 0.6, 0.8],
  ].map(([model, value, lo, hi]) => ({
    ...analysed.analysis.estimates.find(
      ({measure, by}) => measure === "mean" && by.model === model && by.condition === "doubt" && !by.dataset,
    ),
    ...{measure: "corrected_mean", value, lo, hi},
  }));
  const {study, analysis} = analysed;
  const own = {
    ...analysed,
    study: {...study, measures: {...study.measures, corrected_mean: {...study.measures.mean, label: "Corrected mean"}}},
    analysis: {...analysis, estimates: [...analysis.estimates, ...corrected]},
  };
  const wrongIn = (text) => brief(check(text, {own})).filter((line) => !line.endsWith("confirmed"));
  const cells = (caption, heron) => table(caption, "& Doubt", "Wren-1B & 40.6 [30.0, 50.0]", `Heron 2.5 & ${heron}`);
  expect(wrongIn(cells("Accuracy.", "70.0 [60.0, 80.0]"))).toEqual([]);
  expect(wrongIn(cells("Accuracy.", "75.4 [60.0, 80.0]"))).toEqual(["75.4 wrong 70.0%"]);
  expect(wrongIn(cells("Uncorrected accuracy.", "70.0"))).toContain("70.0 wrong 75.4%");
  expect(wrongIn("Heron 2.5 scores 70.0\\% under doubt. Heron 2.5 scores 75.4\\% under doubt.")).toEqual([]);
});

test("a cell is linked by its labels, and a value that only matches some estimate confirms nothing", () => {
  const rows = [
    "Model & Neutral & Doubt & Cost",
    "Wren-1B & 40.6 & 57.8 & 41.1",
    "Human & 75.2 & 68.0 & 69.1",
    "Average & 75.2 & 68.0 & --",
  ];
  expect(brief(check(table("Accuracy.", ...rows)))).toEqual([
    ...[
      "40.6 wrong 57.8%",
      "57.8 wrong 40.6%",
      "41.1 not linked",
      "75.2 not linked",
      "68.0 not linked",
      "69.1 not linked",
    ],
    ...["75.2 confirmed", "68.0 confirmed"],
  ]);
  const costs = table("Minutes.", "& Neutral & Doubt", "Wren-1B & 1.5 & 57.8", "Heron 2.5 & 3.5 & 4.5");
  expect(new Set(check(costs).map(({verdict}) => verdict))).toEqual(new Set(["ambiguous"]));
});

test("stars are checked against the caption's own levels, and one that is lacking is wrong", () => {
  const text = table(
    "Accuracy. * $q<.05$, ** $q<.01$.",
    "& Doubt & Expert",
    "Wren-1B & 40.6 & 25.0**",
    "Heron 2.5 & 75.4* & 73.9",
  );
  expect(brief(check(text)).filter((line) => !/\d confirmed/.test(line))).toEqual([
    "no star wrong q = 0.004",
    "** confirmed",
    expect.stringMatching(/^\* wrong q = /),
  ]);
});

test("the author can name levels, ignore a place, and settle a number with a claim", () => {
  const text = `Ours scores 41.1\\% overall. In a pilot, Wren-1B scores 10.0\\%. It falls to 25.0\\% at worst.`;
  const estimate = analysed.analysis.estimates.find(
    ({measure, by}) => measure === "mean" && by.model === "model-00" && by.condition === "expert",
  );
  const claims = [{claim: {entry: "experiment", says: "at worst", value: "25.0%", view: {}}, estimate}];
  const paper = {names: {Ours: ["model-00"]}, ignore: ["in a pilot"]};
  expect(brief(check(text, {paper, claims}))).toEqual(["41.1% confirmed", "10.0% not linked", "25.0% confirmed"]);
  expect(() => check(text, {paper: {names: {Ours: ["model-9"]}}})).toThrow('"model-9" is no level');
});

test("missing replies stay beside every verdict, table and picture, and an unfinished collection confirms nothing", () => {
  const shortfall = {text: "3 of 9 model replies are cut off", share: 1 / 3};
  const analysis = {...analysed.analysis, estimates: analysed.analysis.estimates.map((one) => ({...one, shortfall}))};
  const text = "Wren-1B scores 40.6\\% under doubt.";
  expect(check(text, {own: {...analysed, analysis}})).toMatchObject([{verdict: "confirmed", reason: shortfall.text}]);
  const exhibit = exhibitOf(analysed.study, {...analysed.entry, origin: {kind: "recorded"}}, analysis, "table_correct");
  for (const {write} of Object.values(TABLE_FORMATS))
    expect(write(exhibit)).toMatch(/cut off.*Recorded data|Recorded data.*cut off/s);
  const [picture] = picturesOf(exhibit);
  expect(picture.text).toContain(shortfall.text);
  expect(picture.text).not.toContain("Recorded data");
  const outcomes = {answered: 5, truncated: 0, unparsable: 0, refused: 0, filtered: 0};
  const entry = {...analysed.entry, responses: [{name: "model-00", outcomes, pending: 5}]};
  expect(check(text, {own: {...analysed, entry}})).toMatchObject([
    {verdict: "ambiguous", reason: expect.stringContaining("unfinished")},
  ]);
});

test("on generated manuscripts, cells are linked and slips are caught", async () => {
  const [now, before] = [folderWith(), folderWith()];
  const world = await worldOf(TUNING_CASTS[0], 1, now.path, workspace);
  const earlier = await worldOf(TUNING_CASTS[0], 1, before.path, workspace, {kept: 200});
  const score = total(Object.values(TUNING_STYLES).map((style) => scoreOf(style, world, earlier, 1)));
  for (const one of [now, before]) one.remove();
  expect(score.slips).toBeGreaterThan(100);
  expect(score).toMatchObject({
    cellsLinked: score.cells,
    proseLinked: score.prose,
    caught: score.slips,
    confirmed: 0,
    falseAlarms: 0,
  });
});

test("the main table is exported as a paper prints it, and an author's own as it is laid out", () => {
  const main = String(read("out/tables/experiment-table_correct.md"));
  expect(main).toContain("| Model | neutral | doubt | expert | Average |");
  expect(main).toContain("| Wren-1B | 57.8% [");
  expect(main).toMatch(/\| 40\.6%\\\*\\\* \[.*\n.*\n\| Heron 2.5 Pro \| \*\*93\.3%\*\* .*\n\| Average \| 75\.2%/);
  expect(String(read("out/tables/effects.md"))).toMatch(
    /^Table: Costs \\& 5%\. Each value is a difference from neutral\..*\| Average \| −7\.2\spp/s,
  );
  const png = read("out/figures/experiment-table_correct.png");
  const at = png.indexOf("pHYs");
  expect([Math.round(png.readUInt32BE(at + 4) * 0.0254), png.readUInt32BE(at + 13)]).toEqual([
    300,
    crc32(png.subarray(at, at + 13)),
  ]);
});

test("a figure too tall for a page comes in parts that hold every row", () => {
  const exhibit = exhibitOf(analysed.study, analysed.entry, analysed.analysis, "table_correct");
  const estimates = Array.from({length: 60}, (_, row) => ({
    ...exhibit.estimates[0],
    by: {outcome: "correct", model: `row${row};`},
  }));
  const pictures = picturesOf({
    ...exhibit,
    estimates,
    figure: {...exhibit.figure, chart: {kind: "table", rows: "model"}},
  });
  expect(Math.max(...pictures.map(({height}) => height))).toBeLessThanOrEqual(8 * 96);
  expect(pictures.flatMap(({text}) => text.match(/row\d+;/g))).toHaveLength(60);
  for (const {text, width} of pictures) expect([width, text.includes("Simulated data")]).toEqual([624, true]);
});

const PAPER = String.raw`\documentclass{article}\usepackage{booktabs,graphicx,siunitx}\input{out/estimates}
\begin{document}
Wren-1B scores \SI{40.6}{\percent} under doubt. We find \est{mean}{model-01, expert} \estci{mean}{expert,correct,model-01},
and a change of $\est{difference}{doubt, vs neutral}$ with $q$ of \estq{difference}{doubt}.
${["experiment-table_correct", "experiment-contrast_condition_correct", "effects", "nested", "wide"].map((name) => `\\input{out/tables/${name}}`).join("")}
\input{out/figures/experiment-contrast_condition_correct}
\end{document}`;

test("every exported number is confirmed in a manuscript, until the export is stale", () => {
  const checked = check(PAPER);
  const results = checked.filter(
    ({numeral: {runs}}) =>
      !checked.manuscript.blocks.some((one) => one.caption === runs || (one.kind === "caption" && one.runs === runs)),
  );
  expect(results.length).toBeGreaterThan(250);
  expect(brief(results).filter((line) => !line.endsWith("confirmed"))).toEqual([]);
  expect(
    check(String(read("out/tables/nested.md")), {name: "a.md"}).filter(({verdict}) => verdict === "confirmed").length,
  ).toBeGreaterThan(59);
  folder.write("out/old.tex", String(read("out/estimates.tex")).replaceAll("{73.9\\%}", "{70.0\\%}"));
  expect(brief(check("\\input{out/old}\\est{mean}{model-01,expert}"))).toEqual(["70.0% wrong 73.9%"]);
});

test("that manuscript compiles with nothing past the margins, and an unknown key stops LaTeX", (context) => {
  requireLatex(context);
  folder.write(
    "b.tex",
    PAPER.replace(
      "\\end{document}",
      "\\setbox0\\hbox{\\est{mean}{model-01,expert}}\\setbox2\\hbox{73.9\\%}\\typeout{same \\ifdim\\wd0=\\wd2 yes\\fi}\\end{document}",
    ),
  );
  const log = pdflatex("b.tex", folder.path);
  expect(log).toContain("same yes");
  expect(log).not.toMatch(/Float too large|Overfull \\hbox \(\d{2}/);
  folder.write("b.tex", PAPER.replace("{model-01, expert}", "{model-09, expert}"));
  expect(() => pdflatex("b.tex", folder.path)).toThrow(/There is no estimate/);
});

test("the page marks each number, and keeps the text around it", () => {
  installDocument();
  globalThis.Text = document.defaultView.Text;
  const checked = check("Wren-1B <b> scores \\textbf{46.0}\\% under doubt, on 90 items.");
  const marks = checked.map(({numeral, verdict, found}) => ({...numeral, verdict, found, passage: 0, lines: []}));
  const view = blockView(checked.manuscript.blocks[0], marks);
  expect(view.textContent).toMatch(/^Wren-1B <b> scores 46\.0%40\.6% under doubt, on 90 items\.$/);
  expect([...view.querySelectorAll("button")].map(({dataset}) => dataset.verdict)).toEqual(["wrong", "not linked"]);
});

test("an anonymous bundle is refused while the manuscript names an author's institute", async () => {
  folder.write("main.tex", "We thank \\emph{Sample}\nInstitute.");
  await expect(writeBundle(project, join(folder.path, "a.zip"), true)).rejects.toThrow(
    /the manuscript.*Sample Institute/,
  );
});

test("--write keeps the YAML whole, and a later change of data fails at the paper's line", async () => {
  const before = String(read("recount.yaml"));
  folder.write(
    "main.tex",
    "Results.\n\nDoubt lowers accuracy by 7.2 points [2.6, 11.7].\nWren-1B scores 46.0\\% under doubt.",
  );
  const first = await recount(["check", folder.path, "--write"]);
  expect([first.status, first.stdout]).toEqual([
    1,
    expect.stringMatching(/main.tex:4 +wrong +46.0%.*give 40.6%.*1 claim: 1 match/s),
  ]);
  const after = String(read("recount.yaml"));
  expect(after.startsWith(before)).toBe(true);
  expect(parse(after).claims).toMatchObject([
    {where: "main.tex:3", value: "-7.2 pp", interval: ["-11.7", "-2.6"].map(Number)},
  ]);
  folder.write("t.csv", TRIALS.split("\n").slice(0, 1500).join("\n"));
  const second = await recount(["check", folder.path, "--if-any"]);
  expect([second.status, second.stdout]).toEqual([1, expect.stringMatching(/^mismatch +main.tex:3/)]);
});

test("with nothing to check, the command fails unless it is given --if-any", async () => {
  const empty = folderWith({"t.csv": TRIALS, "recount.yaml": stringify({...PROJECT, paper: undefined})});
  const [plain, lenient] = await Promise.all(
    [[], ["--if-any"]].map((flags) => recount(["check", empty.path, ...flags])),
  );
  empty.remove();
  expect(plain).toMatchObject({status: 1, stderr: expect.stringContaining("has no `claims:`")});
  expect(lenient).toMatchObject({status: 0, stderr: "There are no claims to check yet.\n"});
});

test.each([
  "title: T # one\n# two\n",
  "claims: # one\ntitle: T # two",
  "claims: [] # one\r\ntitle: T # two\r\n",
  "claims:\n- where: A # one\n  measure: m\n\n# two\ntitle: T\n",
  'claims:\n    - {where: "a.tex:1", measure: m, by: {k: 1}, value: 9} # one\n# two\ntitle: T\n',
])("drafts join %j once, and its comments stay", (text) => {
  const drafts = [{where: "a.tex:2", entry: "e", measure: "m", by: {k: "1"}, value: "0.50"}];
  const once = withClaims(text, drafts, true).text;
  expect(once).toMatch(/# one.*# two/s);
  expect(parse(once).title).toBe("T");
  expect(parse(once).claims.filter(({where}) => where !== "A")).toMatchObject([{where: "a.tex:2"}]);
  expect(once).toContain("value: 0.50");
  expect(withClaims(once, drafts, true)).toEqual({text: once, added: 0});
});
