import type {Figure} from "../../study/figure.js";
import {columnWords} from "../../study/format.js";
import type {Terms} from "../../study/study.js";
import {type Contrast, contrastsOf, type Design, outcomeLabel, pairsOf} from "../design.js";
import {type Figures, slug} from "../figures.js";
import {stageOf} from "../plan.js";
import {JudgeFindings} from "./findings.js";

export const JUDGE_TERMS: Terms = {
  judge_says: {yes: "Judge: yes", no: "Judge: no"},
  people_say: {yes: "People: yes", no: "People: no"},
};

/** The most differences that are drawn, three marks each. Beyond it, only those from the first level are. */
const MOST_PAIRS = 10;
/** Beyond this many cells, the means are drawn for the levels of one factor. */
const MOST_CELLS = 24;

const METHOD =
  "Each cell is corrected from its own labels, since a judge may err more on one model than on another. For a yes-or-no judge, " +
  "the labels' rate under each verdict is weighed by that verdict's share of all the rows. For scores, the labels are regressed " +
  "on the judge's. The interval carries the choice of items, their clusters and the few labels.";
const CAVEAT =
  "The correction takes people's labels to be right. It holds only if the labelled rows are a random sample " +
  "of each cell of the design, such as one model under one condition.";
const THREE =
  "“Judge alone” uses every row and no label, “Labels alone” only the labelled rows, and the corrected number both.";
const whenAbsent = "No row has both the judge's verdict and a label yet.";

/** A judged outcome's own figures, and then those of the judge's numbers, which say that they are uncorrected. */
function figuresOfJudged(design: Design, outcome: string, plain: Figures): Figures {
  const findings = new JudgeFindings(design, outcome);
  const {words} = findings;
  const label = outcomeLabel(design, outcome);
  const main = design.factors.includes("model") ? "model" : design.factors[0];
  const further = design.factors.filter((name) => name !== main);
  const others = Object.fromEntries(Object.entries(words.only([main])).filter(([key]) => key !== main));
  const rows =
    design.factors.reduce((cells, name) => cells * words.levels(name).length, 1) > MOST_CELLS ? [main] : design.factors;
  const shared = {stages: [stageOf("judge", outcome)], method: METHOD, caveat: CAVEAT, whenAbsent};
  const ofLabels = {
    ...shared,
    caveat:
      "These rest on the labelled rows alone. People disagree with each other too, so no judge should reach perfection.",
  };

  const means: Figure = {
    ...shared,
    prominence: "lead",
    title: `${label}: by the judge, by people's labels, and corrected`,
    shows: {measure: ["judge_mean", "labelled_mean", "corrected_mean"], ...words.only(rows)},
    alsoLists: {measure: ["judge_bias", "labels_needed", "label_imbalance"], outcome},
    chart: {kind: "intervals", rows, series: "measure", axis: label},
    table: {
      shows: {measure: "corrected_mean", ...words.only(design.factors)},
      rows: [main, ...further.slice(0, -1)],
      columns: further.at(-1),
      average: true,
      caption: `${label}, corrected by people's labels.`,
    },
    finding: (drawn, all) => findings.means(drawn, all),
    caption: THREE,
  };
  const contrast = (declared: Contrast): Figures[0] => {
    const {factor} = declared;
    const isLong = pairsOf(declared, words.levels(factor)).length > MOST_PAIRS;
    const against =
      declared.against ?? (isLong || words.levels(factor).length === 2 ? words.levels(factor)[0] : undefined);
    const pooled = {contrast: factor, ...words.only([factor]), ...(against !== undefined && {against})};
    const figure: Figure = {
      ...shared,
      prominence: "summary",
      title: `${label}: corrected differences by ${columnWords(factor)}`,
      stages: (["table", "judge", "contrasts"] as const).map((part) => stageOf(part, outcome)),
      shows: {measure: ["judge_difference", "labelled_difference", "corrected_difference"], ...pooled},
      alsoLists: {measure: "bias_difference", ...pooled},
      chart: {
        kind: "intervals",
        rows: against === undefined ? [factor, "against"] : factor,
        series: "measure",
        reference: 0,
        axis:
          against === undefined ? "The first level less the second" : `Difference from ${words.term(factor, against)}`,
      },
      table: {
        shows: {measure: "corrected_difference", ...pooled},
        rows: factor,
        columns: against === undefined ? "against" : undefined,
      },
      finding: (_, all) => findings.contrast(factor, all),
      brief: (_, all) => findings.contrast(factor, all, {isBrief: true}),
      caption: THREE,
    };
    return [`corrected_contrast_${slug(factor)}`, figure];
  };
  const agreement: Figure = {
    ...ofLabels,
    prominence: "summary",
    title: `${label}: how well the judge agrees with people`,
    shows: {measure: ["agreement", "kappa", "sensitivity", "specificity", "correlation", "mean_error"], ...others},
    chart: {kind: "intervals", rows: main, unkeyed: "All", panels: "measure", independent: true},
    finding: (_, all) => findings.agreement(main, all),
    brief: (_, all) => findings.agreement(main, all, {isBrief: true}),
    caption:
      "Sensitivity is the share of people's yeses that the judge finds, and specificity the share of their noes. Each panel has its own scale.",
    method: "Every labelled row counts once. Kappa's limits are those of the agreement, less what chance gives.",
  };
  const confusion: Figure = {
    ...ofLabels,
    title: `${label}: the judge's verdicts against people's`,
    shows: {measure: "confusion", ...words.only([])},
    chart: {kind: "matrix", rows: "judge_says", columns: "people_say"},
    finding: (drawn) => findings.confusion(drawn),
    caption:
      "The judge's verdicts are the rows of the matrix, and people's the columns. Choose a cell to read its replies.",
    method:
      "A confusion matrix counts the labelled rows by what the judge said and what people said. Scores are rounded first.",
  };
  const labellers: Figure = {
    ...ofLabels,
    title: `${label}: how well people agree with each other`,
    shows: {measure: ["people_agreement", "people_kappa", "people_correlation"], outcome},
    chart: {kind: "intervals", rows: ["labeller", "other_labeller"], panels: "measure", independent: true},
    finding: (drawn) => findings.labellers(drawn),
    caption: "Each row is two people, on the replies that both labelled.",
    method: "Where several people labelled a reply, the corrected numbers use the mean of their labels.",
    whenAbsent: "No reply was labelled by two people. Those who label with the same seed are shown the same replies.",
  };
  const own: Figures = [
    ["corrected", means],
    ...contrastsOf(design)
      .filter(({factor}) => design.factors.includes(factor) && words.levels(factor).length > 1)
      .toSorted((a, b) => Number(b.against !== undefined) - Number(a.against !== undefined))
      .map(contrast),
    ["agreement", agreement],
    ["confusion", confusion],
    ...(Object.keys(design.found?.labellers?.[outcome] ?? {}).length > 1
      ? [["labellers", labellers] as Figures[0]]
      : []),
  ];
  return [
    ...own.map(([id, figure]): Figures[0] => [`${id}_${outcome}`, figure]),
    ...plain.map(([id, figure]): Figures[0] => [id, uncorrected(design, figure)]),
  ];
}

/** Says of a figure that it rests on the judge alone, and leads its finding with the corrected number where there is one. */
export function uncorrected<Settings>(design: Design, figure: Figure<Settings>): Figure<Settings> {
  const {outcome = Object.keys(design.outcomes)[0]} = figure.shows as {outcome?: string};
  return {
    ...figure,
    prominence: "detail",
    brief: undefined,
    title: `${figure.title} (judge alone)`,
    stages: [...figure.stages, stageOf("judge", outcome)],
    finding: (drawn, all, settings) =>
      new JudgeFindings(design, outcome).beforeJudges(figure.finding(drawn, all, settings), all),
  };
}

/** A design's figures, with those of each outcome that has a `truth` led by its corrected numbers. */
export function withJudges(design: Design, figures: Record<string, Figure>): Record<string, Figure> {
  const outcomes = Object.entries(design.outcomes).flatMap(([outcome, {truth}]) => {
    const plain = Object.entries(figures).filter(([, {shows}]) => shows.outcome === outcome);
    return truth ? figuresOfJudged(design, outcome, plain) : plain;
  });
  return {
    ...Object.fromEntries(outcomes),
    ...Object.fromEntries(Object.entries(figures).filter(([, {shows}]) => !shows.outcome)),
  };
}
