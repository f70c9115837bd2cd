import {addressOf, type Estimate, select} from "../../study/estimate.js";
import {columnWords, plural} from "../../study/format.js";
import {
  aboveZero,
  belowZero,
  highest,
  howMany,
  largest,
  lowest,
  ranked,
  type Sentence,
  say,
  sentences,
} from "../../study/sentence.js";
import {isSignificant} from "../comparisons.js";
import type {Design} from "../design.js";
import {conclusionOf, direction, Findings} from "../findings.js";
import {ENOUGH_LABELS} from "./labels-needed.js";

const CORRECTED = "Corrected by people's labels";

const twinOf = ({by}: Estimate, measure: string, all: readonly Estimate[]): Estimate | undefined =>
  all.find((one) => one.measure === measure && addressOf(one) === addressOf({measure, by}));

/** Sentences about a judged outcome. Each leads with what people would have found. */
export class JudgeFindings {
  readonly words: Findings;

  constructor(
    private readonly design: Design,
    private readonly outcome: string,
  ) {
    this.words = new Findings(design, outcome);
  }

  means(drawn: Estimate[], all: readonly Estimate[]): Sentence {
    const {label} = this.words;
    const cells = ranked(select(drawn, {measure: "corrected_mean"}));
    const [corrected, judge, bias] = ["corrected_mean", "judge_mean", "judge_bias"].map((measure) =>
      this.pooled(all, measure),
    );
    const [least, most] = [lowest(cells), highest(cells)];
    const [side, isClear] = [(bias.value ?? 0) > 0 ? "high" : "low", aboveZero(bias) || belowZero(bias)];
    const reason = select(drawn, {measure: "corrected_mean"}).find(({reason}) => reason)?.reason;
    return sentences(
      say`${CORRECTED}, ${label} is ${corrected} overall, where the judge alone gives ${judge}.`,
      bias.value !== null && [
        isClear
          ? `The judge's number is too ${side}, by more than chance would explain.`
          : "Chance could explain that gap.",
      ],
      cells.length > 1 &&
        say`The corrected number is highest for ${this.words.place(most)}, at ${most}, and lowest for ${this.words.place(least)}, at ${least}.`,
      corrected.value === null &&
        cells.length === 1 &&
        say`${CORRECTED}, ${label} is ${most} for ${this.words.place(most)}.`,
      cells.length === 0 && [`The judge's numbers cannot be corrected, because ${reason}.`],
      this.labelsNeeded(all),
      this.doubt(cells),
    );
  }

  contrast(factor: string, all: readonly Estimate[], {isBrief = false} = {}): Sentence {
    const pooled = (measure: string): Estimate[] =>
      ranked(select(all, {measure, contrast: factor, ...this.words.only([factor])}));
    const [corrected, judged] = [pooled("corrected_difference"), pooled("difference")];
    if (corrected.length === 0)
      return ["The judge's differences cannot be corrected yet. The figure of corrected means says why."];
    const correctedOf = new Map(corrected.map((one) => [addressOf({measure: "difference", by: one.by}), one]));
    const pairs = judged.flatMap((judge) => {
      const own = correctedOf.get(addressOf(judge));
      return own ? {judge, own} : [];
    });
    const claimed = pairs.filter(({judge}) => conclusionOf(judge) !== 0);
    const surviving = claimed.filter(({judge, own}) => conclusionOf(judge) === conclusionOf(own));
    const share =
      surviving.length < claimed.length ? surviving.length || "none" : claimed.length === 2 ? "both" : "all";
    const left = `${share} of them ${surviving.length > 1 ? "survive" : "survives"}`;
    const clear = corrected.filter(isSignificant);
    const strongest = largest(claimed.map(({judge}) => judge));
    const lead = clear.length > 0 ? largest(clear) : (correctedOf.get(addressOf(strongest)) ?? largest(corrected));
    const judge = twinOf(lead, "difference", all) ?? lead;
    const [own, other] = [this.words.place(lead), this.words.term(factor, lead.by.against)];
    const stands = isSignificant(lead)
      ? `is ${direction(lead)} for ${own} than for ${other}`
      : `does not clearly differ between ${own} and ${other}`;
    return sentences(
      say`${CORRECTED}, ${this.words.label} ${stands}: the difference is ${lead}, where the judge alone gives ${judge}.`,
      [survival(conclusionOf(judge), conclusionOf(lead))],
      !isBrief &&
        claimed.length > 1 &&
        say`The judge alone finds ${claimed.length} clear differences, and ${left} the correction.`,
      !isBrief && this.favour(factor, pooled("bias_difference")),
      this.doubt(corrected),
    );
  }

  agreement(factor: string, all: readonly Estimate[], {isBrief = false} = {}): Sentence {
    const [agreement, kappa, sensitivity, specificity] = ["agreement", "kappa", "sensitivity", "specificity"].map(
      (measure) => this.pooled(all, measure),
    );
    const [correlation, error] = [this.pooled(all, "correlation"), this.pooled(all, "mean_error")];
    const levels = ranked(select(all, {measure: "agreement", ...this.words.only([factor])}));
    const [worst, best] = [lowest(levels), highest(levels)];
    return sentences(
      say`The judge agrees with people on ${agreement} of the ${agreement.n} labelled rows.`,
      say`Cohen's κ, which is 1 for perfect agreement and 0 for chance, is ${kappa}.`,
      !isBrief &&
        say`It says yes to ${sensitivity} of the rows where people do, and no to ${specificity} of those where they say no.`,
      !isBrief && worst.value !== best.value && say`It agrees least on ${this.words.place(worst)}, at ${worst}.`,
      say`On the ${correlation.n} labelled rows, the judge's scores have a correlation of ${correlation} with people's.`,
      say`The judge's score less people's is ${error} on average.`,
    );
  }

  confusion(drawn: Estimate[]): Sentence {
    const [missed] = select(drawn, {judge_says: "no", people_say: "yes"});
    const [invented] = select(drawn, {judge_says: "yes", people_say: "no"});
    if (missed)
      return say`The judge says no to ${missed} of the labelled rows where people say yes, and yes to ${invented} where they say no.`;
    const count = (side: number): number =>
      drawn.reduce(
        (total, {by, value}) =>
          total + (Math.sign(Number(by.judge_says) - Number(by.people_say)) === side ? (value ?? 0) : 0),
        0,
      );
    return say`After rounding, the judge scores ${plural(count(1), "row")} higher than people do, ${count(-1)} lower and ${count(0)} the same.`;
  }

  labellers(drawn: Estimate[]): Sentence {
    const least = lowest(select(drawn, {measure: ["people_agreement", "people_correlation"]}));
    const who = `${least.by.labeller} and ${least.by.other_labeller}`;
    return sentences(
      least.measure === "people_agreement"
        ? say`${who[0].toUpperCase()}${who.slice(1)} agree on ${least} of the ${least.n} rows that both labelled.`
        : say`The scores of ${who} have a correlation of ${least}, on the ${least.n} rows that both labelled.`,
      new Set(drawn.map(({by}) => `${by.labeller} ${by.other_labeller}`)).size > 1 && ["No two people agree less."],
    );
  }

  /** Puts the corrected number before a finding that rests on the judge alone. */
  beforeJudges(finding: Sentence, all: readonly Estimate[]): Sentence {
    const named = finding.find(
      (part): part is Estimate => typeof part !== "string" && ["mean", "difference"].includes(part.measure),
    );
    const twin = named && twinOf(named, `corrected_${named.measure}`, all);
    const subject = twin?.by.contrast
      ? `the difference from ${this.words.term(twin.by.contrast, twin.by.against)}`
      : this.words.label;
    const lead = twin && say`${CORRECTED}, ${subject} is ${twin} for ${this.words.place(twin)}.`;
    return sentences(lead, say`By the judge alone: ${finding}`);
  }

  private pooled(all: readonly Estimate[], measure: string): Estimate {
    return highest(select(all, {measure, ...this.words.only([])}));
  }

  private favour(factor: string, gaps: Estimate[]): Sentence | undefined {
    if (gaps.length === 0) return undefined;
    const clear = gaps.filter(isSignificant);
    if (clear.length === 0) return [`These labels do not show that the judge favours one ${columnWords(factor)}.`];
    const gap = largest(clear);
    const [own, other] = [gap.by[factor], gap.by.against].map((level) => this.words.term(factor, level));
    const flattersOwn = (gap.value ?? 0) > 0 === (this.design.outcomes[this.outcome].better === "higher");
    return say`The judge favours ${flattersOwn ? own : other} over ${flattersOwn ? other : own}: its error for ${own}
      less its error for ${other} is ${gap}.`;
  }

  private labelsNeeded(all: readonly Estimate[]): Sentence | undefined {
    const cells = select(all, {measure: "labels_needed", outcome: this.outcome});
    const few = cells.filter(({detail, n}) => Number(detail?.labels) < Math.min(ENOUGH_LABELS, n)).length;
    const [most, beyond] = [highest(cells), cells.filter(({value}) => value === null).length];
    const width = `a width of ${cells[0]?.detail?.width}`;
    return sentences(
      few > 0 &&
        say`The labels are too few: ${howMany(few, cells.length, "cell")} ${few === 1 ? "has" : "have"} fewer than ${ENOUGH_LABELS}.`,
      (most.value ?? 0) > 0 && say`To narrow its interval to ${width}, a cell needs up to ${most} more labels.`,
      beyond > 0 &&
        say`For ${howMany(beyond, cells.length, "cell")}, ${width} would take more items, and not only more labels.`,
    );
  }

  private doubt(estimates: readonly Estimate[]): Sentence | undefined {
    const note = estimates[0]?.note?.split("; ").find((one) => one.includes("random sample"));
    return note ? [`Take care: ${note}.`] : undefined;
  }
}

function survival(byJudge: number, corrected: number): string {
  if (byJudge === 0)
    return corrected === 0
      ? "Chance could explain either."
      : "That is more than chance would explain, and the judge alone misses it.";
  if (corrected === 0) return "The judge's conclusion does not survive: chance could explain the corrected difference.";
  return corrected === byJudge
    ? "The conclusion survives the correction."
    : "The correction reverses the judge's conclusion.";
}
