import type {Figure} from "../study/figure.js";
import {columnWords} from "../study/format.js";
import {MOST_INTERACTIONS} from "./comparisons.js";
import {type Contrast, contrastsOf, type Design, outcomeLabel, pairsOf} from "./design.js";
import {Findings} from "./findings.js";
import {leadingContrast, stageOf} from "./plan.js";

/** The most pairs that are drawn one to a row. */
const MOST_ROWS = 40;

export const slug = (name: string): string => name.replace(/[^A-Za-z0-9]+/g, "_");

const INTERVALS =
  "An item's repeats are reduced to one value, and then each item counts once. " +
  "Intervals allow for items that share a cluster, such as questions on one passage.";
const TESTS =
  "Each test swaps the two levels within whole clusters, and its p-value is corrected for the other comparisons in its family. The result is called q.";
const SAMPLE =
  "The intervals cover the chance in the choice of items and in the replies. They say nothing of other prompts or other models.";
const whenAbsent = "This needs items that have an outcome at both levels.";

export type Figures = [id: string, figure: Figure][];

/** One outcome's figures. Ids end with the outcome's name, as in `table_correct` and `contrast_condition_correct`. */
class OutcomeFigures {
  private readonly findings: Findings;
  private readonly label: string;
  private readonly leading?: Contrast;

  constructor(
    private readonly design: Design,
    private readonly outcome: string,
  ) {
    this.findings = new Findings(design, outcome);
    this.label = outcomeLabel(design, outcome);
    this.leading = leadingContrast(design);
  }

  all(): Figures {
    const {factors, breakdowns} = this.design;
    const contrasts = contrastsOf(this.design).filter(
      ({factor}) => factors.includes(factor) && this.findings.levels(factor).length > 1,
    );
    const ordered = contrasts.toSorted(
      (a, b) => Number(b.factor === this.leading?.factor) - Number(a.factor === this.leading?.factor),
    );
    const figures: Figures = [
      ["table", this.table()],
      ...ordered.flatMap((contrast) => this.ofContrast(contrast)),
      ...(contrasts.length > 1 && this.pairs(contrasts[0]) * this.pairs(contrasts[1]) <= MOST_INTERACTIONS
        ? [this.interaction(contrasts[0], contrasts[1])]
        : []),
      ...breakdowns.flatMap((name) => this.ofBreakdown(name)),
      ["repeats", this.repeats()],
    ];
    return figures.map(([id, figure]) => [`${id}_${this.outcome}`, figure]);
  }

  private pairs(contrast: Contrast): number {
    return pairsOf(contrast, this.findings.levels(contrast.factor)).length;
  }

  private stages(...parts: Parameters<typeof stageOf>[0][]): string[] {
    return parts.map((part) => stageOf(part, this.outcome));
  }

  /** Lays out every cell of the design, with the factor that has fewest levels running across. */
  private cells(): {rows: string[]; across?: string} {
    const {factors} = this.design;
    const size = (name: string): number => this.findings.levels(name).length;
    const across = factors.length > 1 ? factors.toSorted((a, b) => size(a) - size(b))[0] : undefined;
    return {rows: factors.filter((name) => name !== across), across};
  }

  private table(): Figure {
    const {factors} = this.design;
    const {rows, across} = this.cells();
    const marks =
      this.leading &&
      ` ▲ and ▼ mark a mean that is higher or lower than under the ${columnWords(this.leading.factor)} ` +
        `${this.findings.name(this.leading.factor, this.leading.against)}, by more than chance would explain.`;
    return {
      prominence: "lead",
      title: `${this.label}, by ${factors.map(columnWords).join(" and ")}`,
      stages: this.stages("table"),
      shows: {measure: "mean", ...this.findings.only(factors)},
      alsoLists: {measure: "missing", ...this.findings.only(factors)},
      chart: {kind: "table", rows, columns: across},
      finding: (drawn, all) => this.findings.table(drawn, all),
      caption: `Each cell gives a mean and its interval.${marks ?? ""}`,
      method: `${INTERVALS} ${TESTS}`,
      caveat:
        "Do not compare two means by whether their intervals overlap. Their difference is taken item by item, which is more precise.",
      whenAbsent: "No row has a value of this outcome.",
    };
  }

  private ofContrast(contrast: Contrast): Figures {
    const {factor, against} = contrast;
    const others = this.design.factors.filter((name) => name !== factor && this.findings.levels(name).length > 1);
    const pooled = {measure: "difference", contrast: factor, ...this.findings.only([factor])};
    const shared = {
      method: `A difference is taken on each item that has both levels, and then averaged. ${INTERVALS} ${TESTS}`,
      caveat: SAMPLE,
      whenAbsent,
    };
    const stages = this.stages("table", "contrasts");
    const isMatrix = against === undefined && this.findings.levels(factor).length > 2;
    const isSplit = !isMatrix && others.length > 0;
    const differences: Figure = {
      ...shared,
      prominence: "summary",
      title: `${this.label}: differences by ${columnWords(factor)}`,
      stages: [...stages, ...(this.design.breakdowns.length > 0 ? this.stages("breakdowns") : [])],
      shows: isSplit ? Object.fromEntries(Object.entries(pooled).filter(([key]) => key !== others[0])) : pooled,
      alsoLists: {...pooled, measure: ["detectable_difference", "items_needed", "bounded_difference"]},
      finding: (drawn, all) => this.findings.contrast(factor, drawn, all),
      brief: (drawn, all) => this.findings.contrast(factor, drawn, all, {isBrief: true}),
      ...(isMatrix
        ? {
            chart: {kind: "matrix", rows: factor, columns: "against", starBelow: 0.05},
            caption:
              "Each cell is its row's level less its column's. A star marks a difference that chance would not explain.",
          }
        : {
            chart: {
              kind: "intervals",
              rows: isSplit ? others[0] : factor,
              unkeyed: "Average",
              panels: isSplit ? factor : undefined,
              reference: 0,
              axis: `Difference from ${this.findings.name(factor, against)}`,
            },
            caption: `A dot to the right of the rule means a higher value than under ${this.findings.name(factor, against)}.`,
          }),
    };
    const ranks: Figure = {
      ...shared,
      title: `${this.label}: the rank of each ${columnWords(factor)}`,
      stages,
      shows: {measure: "rank", ...this.findings.only([factor])},
      chart: {kind: "intervals", rows: factor, sorted: true, axis: "Rank, where 1 is best"},
      finding: (drawn) => this.findings.ranks(factor, drawn),
      caption: "A dot is the rank of the mean. Its line spans the ranks that the tests of every pair cannot rule out.",
    };
    return [
      [`contrast_${slug(factor)}`, differences],
      ...(isMatrix ? [[`ranks_${slug(factor)}`, ranks] as Figures[0]] : []),
    ];
  }

  private interaction(first: Contrast, second: Contrast): Figures[0] {
    const [own, across] = [first, second].map(({factor, against}, at) =>
      against === undefined ? [factor, at ? "across_against" : "against"] : [factor],
    );
    const isLong = this.pairs(first) * this.pairs(second) > MOST_ROWS;
    const baseline = isLong ? (second.against ?? this.findings.levels(second.factor)[0]) : second.against;
    const axis = `Difference of differences${baseline === undefined ? "" : `, from ${this.findings.term(second.factor, baseline)}`}`;
    const figure: Figure = {
      prominence: "detail",
      title: `${this.label}: does the effect of the ${columnWords(first.factor)} depend on the ${columnWords(second.factor)}?`,
      stages: this.stages("more"),
      shows: {
        measure: "interaction",
        outcome: this.outcome,
        contrast: first.factor,
        across: second.factor,
        ...(isLong && {across_against: baseline}),
      },
      chart: {kind: "intervals", rows: isLong ? second.factor : across, panels: own, reference: 0, axis},
      finding: (drawn) => this.findings.interaction(drawn),
      caption:
        `A dot on the rule means that the ${columnWords(first.factor)} makes the same difference for both levels of ` +
        `${columnWords(second.factor)}. Where a row names two, it is the first less the second.`,
      method: `The paired difference at one level of ${columnWords(second.factor)} is subtracted from that at the other, item by item. ${TESTS}`,
      caveat: "A level that starts near a limit has less room to move, which alone can make two effects differ.",
      whenAbsent,
    };
    return ["interaction", figure];
  }

  private ofBreakdown(name: string): Figures {
    const {factors} = this.design;
    const factor = this.leading?.factor ?? factors[0];
    const shared = {
      stages: this.stages("breakdowns"),
      method: `Each ${columnWords(name)} is analysed on its own. ${INTERVALS}`,
      caveat: "Each part has fewer items than the whole, and with many parts some will stand out by chance.",
      whenAbsent,
    };
    const means: Figure = {
      ...shared,
      prominence: "detail",
      title: `${this.label}, by ${columnWords(name)} and ${columnWords(factor)}`,
      shows: {measure: "mean", ...this.findings.only([factor, name])},
      chart:
        this.findings.levels(factor).length > this.findings.levels(name).length
          ? {kind: "table", rows: factor, columns: name}
          : {kind: "table", rows: name, columns: factor},
      finding: (drawn) => this.findings.extremes(drawn),
      caption: "Each cell gives a mean and its interval.",
    };
    if (!this.leading || this.pairs(this.leading) === 0) return [[`breakdown_${slug(name)}`, means]];
    const against = this.leading.against ?? this.findings.levels(factor)[0];
    const differences: Figure = {
      ...shared,
      title: `${this.label}: differences by ${columnWords(factor)}, in each ${columnWords(name)}`,
      shows: {measure: "difference", contrast: factor, against, ...this.findings.only([factor, name])},
      chart: {
        kind: "intervals",
        rows: name,
        panels: factor,
        reference: 0,
        axis: `Difference from ${this.findings.name(factor, against)}`,
      },
      finding: (drawn) => this.findings.breakdown(name, drawn),
      caption: `A dot to the right of the rule means a higher value than under ${this.findings.name(factor, against)}.`,
    };
    return [
      [`breakdown_${slug(name)}`, means],
      [`contrast_within_${slug(name)}`, differences],
    ];
  }

  private repeats(): Figure {
    const {rows, across} = this.cells();
    return {
      prominence: "detail",
      title: `${this.label}: more items, or more repeats?`,
      stages: this.stages("more"),
      shows: {measure: ["variance_between", "variance_within"], outcome: this.outcome},
      chart: {kind: "dumbbells", rows, panels: across, series: "measure", reference: 0, axis: "Variance"},
      finding: (drawn) => this.findings.repeats(drawn),
      caption: "Repeats average away only the variance among an item's own replies.",
      method: "Each cell's variance is split by a one-way analysis of variance with items as the groups.",
      caveat:
        "New items help less than this suggests if they come from clusters that you already have, such as the same passages.",
      whenAbsent: "No item was tried more than once, or repeats are not averaged.",
    };
  }
}

/** The default figures of a design: for each outcome, the main table, the contrasts, the breakdowns and the repeats. */
export function figuresOfDesign(design: Design): Record<string, Figure> {
  return Object.fromEntries(
    Object.keys(design.outcomes).flatMap((outcome) => new OutcomeFigures(design, outcome).all()),
  );
}
