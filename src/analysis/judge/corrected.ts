import {Z_95} from "../../stats/classical.js";
import {studentCritical, studentTwoSided} from "../../stats/distributions.js";
import type {Range} from "../../stats/small-samples.js";
import {clamp, sum, tabulate} from "../../stats/vectors.js";
import {type Estimate, estimate, joinNotes, type Keys} from "../../study/estimate.js";
import {formatValue} from "../../study/format.js";
import {scopesOf} from "../comparisons.js";
import {type Contrast, pairsOf} from "../design.js";
import type {Subset} from "../grid.js";
import {jackknife, jackknifeInterval} from "../jackknife.js";
import {type Quantity, subtracted} from "../quantity.js";
import {Scores} from "../scores.js";
import {OUTSIDE} from "../sql.js";
import {CORRECTIONS} from "../tests.js";
import {Calibration, type Stratum} from "./calibration.js";
import type {Judged} from "./judged.js";
import {reachOfScores, reachOfShares, steadiedNoise, type Term} from "./uncertainty.js";

/** The intervals are measured to hold their level from this many labels in each cell. */
export const ENOUGH_LABELS = 10;

export const BY_VERDICT = "the labels' rate under each verdict, weighed by that verdict's share of the rows";
const BY_SLOPE = "the labels' mean, moved by their slope on the judge's scores to the judge's mean on all the rows";
const HOW = "by a jackknife over clusters, with the uncertainty of the labels";
/** Unless the setting `width` says otherwise: 10 points either way for a share, and half a standard deviation for a score. */
const USUAL_WIDTH = {share: 0.2, deviations: 0.5};

/** A mean at some levels, or its difference from the mean at another level of one factor or breakdown. */
interface Target {
  subset: Subset;
  by: Keys;
  contrast?: {factor: string; against: string};
}

/** A judged outcome's means and differences: by the judge alone, by the labels alone, and corrected. */
export class Corrected {
  private readonly calibration: Calibration;
  private readonly corrected: Scores;
  private readonly labels: Scores;

  /** `note` qualifies every number that rests on the labels. */
  constructor(
    private readonly judged: Judged,
    private readonly judge: Scores,
    private readonly note?: string,
    breakdown?: string,
  ) {
    const {name, grid, overall, scores, labels} = judged;
    const settings = {...judge.settings, repeats: "mean"};
    this.calibration = new Calibration(judged, breakdown);
    this.corrected = new Scores(name, grid, overall.scale, settings, this.calibration.values);
    const labelled = tabulate(scores.length, (row) =>
      Number.isFinite(scores[row] + labels[row]) ? labels[row] : OUTSIDE,
    );
    this.labels = new Scores(name, grid, overall.scale, settings, labelled);
  }

  means(subset: Subset): Estimate[] {
    const {grid} = this.judge;
    return scopesOf(grid.design.factors).flatMap((scope) =>
      grid.combinations(scope).flatMap((by) => {
        const target = {subset, by};
        const corrected = this.correct("corrected_mean", target);
        if (subset !== grid.whole) return corrected;
        return [
          this.plain("judge_mean", this.judge, target),
          this.plain("labelled_mean", this.labels, target),
          corrected,
          ...(this.isComparable() ? [this.bias("judge_bias", target)] : []),
          ...(scope.length === grid.design.factors.length ? this.labelsNeeded(target, corrected) : []),
        ];
      }),
    );
  }

  /** Each family of tests is the contrast's pairs over the other factors' cells, as for the judge's own differences. */
  differences(subset: Subset, contrast: Contrast): Estimate[] {
    const {grid} = this.judge;
    const {factor} = contrast;
    return scopesOf(grid.design.factors.filter((name) => name !== factor)).flatMap((scope) => {
      const targets = pairsOf(contrast, grid.levels[factor]).flatMap(([level, against]) =>
        grid
          .combinations(scope)
          .map((within) => ({subset, by: {[factor]: level, ...within}, contrast: {factor, against}})),
      );
      const corrected = this.asFamily(targets.map((target) => this.correct("corrected_difference", target)));
      if (subset !== grid.whole || scope.length > 0 || !grid.design.factors.includes(factor)) return corrected;
      return [
        ...targets.map((target) => this.plain("judge_difference", this.judge, target)),
        ...targets.map((target) => this.plain("labelled_difference", this.labels, target)),
        ...corrected,
        ...(this.isComparable() ? this.asFamily(targets.map((target) => this.bias("bias_difference", target))) : []),
      ];
    });
  }

  /** A verdict of yes or no cannot be subtracted from a score out of five. */
  private isComparable(): boolean {
    return this.judged.overall.isYesNo || !this.judged.scale.isBinary;
  }

  private asFamily(family: Estimate[]): Estimate[] {
    const q = CORRECTIONS[this.judge.settings.correction](family.map(({p}) => p ?? Number.NaN));
    return family.map((one, at) => (one.p === undefined ? one : {...one, q: q[at]}));
  }

  /** Few items have a label at both levels, so the labels alone are compared without pairing. */
  private quantity(scores: Scores, {subset, by, contrast}: Target): Quantity {
    if (!contrast) return scores.mean(subset, by);
    const {factor, against} = contrast;
    if (scores !== this.labels && scores.grid.design.factors.includes(factor))
      return scores.difference(subset, by, factor, against);
    const [own, other] = [by, {...by, [factor]: against}].map((side) => scores.mean(subset, side));
    const answers = own.answers && other.answers && Math.min(own.answers, other.answers);
    return {...subtracted(own, other), range: differenceRange(scores.scale.range), answers};
  }

  private keys({subset, by, contrast}: Target): Keys {
    return {
      ...subset.by,
      ...(contrast && {contrast: contrast.factor}),
      ...by,
      ...(contrast && {against: contrast.against}),
    };
  }

  private plain(measure: string, scores: Scores, target: Target): Estimate {
    const quantity = this.quantity(scores, target);
    const {by, format, detail} = scores.fields(measure, this.keys(target), target.contrast !== undefined);
    const interval = jackknifeInterval(jackknife(quantity, target.subset.strata), quantity);
    const reason = "one of the cells that it rests on has no rows or no labels";
    return estimate(measure, by, interval, quantity.n, {format, reason, detail: {...detail, interval: HOW}});
  }

  private correct(measure: string, target: Target): Estimate {
    const {range} = this.corrected.scale;
    const quantity = this.quantity(this.corrected, target);
    return this.withLabels(measure, target, {...quantity, range: target.contrast ? differenceRange(range) : range}, 1);
  }

  /** The judge's number less the corrected one. */
  private bias(measure: string, target: Target): Estimate {
    const [judge, corrected] = [this.judge, this.corrected].map((scores) => this.quantity(scores, target));
    return this.withLabels(measure, target, subtracted(judge, corrected, judge.n), -1);
  }

  /** For each cell that a target rests on, its strata with their weights. */
  private termsOf({subset, by, contrast}: Target, sign: number): Term[][] {
    const sides = contrast ? [by, {...by, [contrast.factor]: contrast.against}] : [by];
    return sides.flatMap((side, at) =>
      this.judge.grid.cellsWithin({...subset.by, ...side}).map((cell, _, {length}) => {
        const strata = this.calibration.strataOf(cell);
        const rows = sum(strata.map((one) => one.rows));
        return strata.map((one) => ({...one, weight: ((at === 0 ? sign : -sign) * one.rows) / rows / length}));
      }),
    );
  }

  /** `sign` is that of the corrected number within the quantity. */
  private withLabels(measure: string, target: Target, quantity: Quantity, sign: number): Estimate {
    const {overall} = this.judged;
    const isChange = target.contrast !== undefined || sign < 0;
    const {by, format, detail} = this.corrected.fields(measure, this.keys(target), isChange);
    const cells = this.termsOf(target, sign);
    const counts = cells.map(labelsIn);
    const fewest = counts.reduce((least, count) => Math.min(least, count));
    const facts = {
      format,
      detail: {...detail, labels: sum(counts), method: overall.isYesNo ? BY_VERDICT : BY_SLOPE, interval: HOW},
    };
    const lacking =
      (this.judge.reducer !== "mean" &&
        `labels can correct only a mean of repeats, and these are reduced by ${this.judge.reducer}`) ||
      (fewest === 0 && "one of the cells that it rests on has no labels");
    if (lacking) return estimate(measure, by, Number.NaN, quantity.n, {...facts, reason: lacking});
    const spread = jackknife(quantity, target.subset.strata);
    const {down, up, degrees} = overall.scale.isBinary
      ? reachOfShares(spread, cells.flat())
      : reachOfScores(spread, cells.flat(), overall.noise);
    const [least, most] = quantity.range ?? [-Infinity, Infinity];
    const center = clamp(spread.value, least, most);
    const interval = {value: center, lo: clamp(center - down, least, most), hi: clamp(center + up, least, most)};
    const t = (studentCritical(0.05, degrees) * center) / (center > 0 ? down : up);
    const isFew = cells.some((strata) => labelsIn(strata) < Math.min(ENOUGH_LABELS, sum(strata.map(({rows}) => rows))));
    return estimate(measure, by, interval, quantity.n, {
      ...facts,
      p: target.contrast && Number.isFinite(t) ? studentTwoSided(t, degrees) : undefined,
      note: joinNotes([
        isFew && `a cell has fewer than ${ENOUGH_LABELS} labels, which is too few to trust the interval`,
        this.note,
      ]),
    });
  }

  /** Further labels shrink only the labels' part of the variance. The part that the choice of items adds stays. */
  private labelsNeeded(target: Target, {lo, hi, format}: Estimate): Estimate[] {
    const {overall, scale} = this.judged;
    const strata = this.calibration.strataOf(target.by);
    if (strata.length === 0 || this.judge.reducer !== "mean") return [];
    const [labels, rows] = [labelsIn(strata), sum(strata.map((one) => one.rows))];
    const isShare = overall.scale.isBinary;
    const deviation = Math.sqrt(overall.noise + (overall.slope ** 2 * overall.xx) / overall.degrees);
    const usual = isShare ? USUAL_WIDTH.share : Number((USUAL_WIDTH.deviations * deviation).toPrecision(1));
    const width = this.judge.settings.width ?? usual;
    if (!(width > 0)) return [];
    const noiseOf = (one: Stratum): number => {
      const rate = (one.mean * one.labels + 0.5) / (one.labels + 1);
      return overall.isYesNo ? rate * (1 - rate) : steadiedNoise(one, overall.noise);
    };
    const noise = sum(strata.map((one) => (noiseOf(one) * one.rows) / rows));
    const slope = overall.isYesNo && strata.length > 1 ? strata[1].mean - strata[0].mean : strata[0].slope;
    const {variance, degrees} = jackknife(this.judge.mean(target.subset, target.by), target.subset.strata);
    const room = (width / 2 / studentCritical(0.05, degrees)) ** 2 - slope ** 2 * variance;
    // Even a judge that no label contradicts keeps Wilson's allowance on each side.
    const inAll = Math.ceil(
      Math.max(room > 0 ? noise / room : Infinity, isShare ? (2 * Z_95 ** 2) / width : 0, ENOUGH_LABELS),
    );
    const isReached = lo !== null && hi !== null && hi - lo <= width;
    const more = Math.max(Math.min(ENOUGH_LABELS, rows) - labels, isReached ? 0 : Math.max(1, inAll - labels));
    const unit = {unit: isShare ? "points" : "number", digits: scale.isBinary ? 0 : scale.digits} as const;
    return [
      estimate(
        "labels_needed",
        {outcome: this.judge.name, ...target.by},
        labels + more <= rows ? more : Number.NaN,
        rows,
        {
          reason: "even a label on every row would leave the interval wider than that, so it needs more items",
          detail: {labels, width: formatValue(width, {...format, ...unit, label: "", formula: "", counts: ""})},
        },
      ),
    ];
  }
}

const labelsIn = (strata: readonly Stratum[]): number => sum(strata.map(({labels}) => labels));

const differenceRange = (range?: Range): Range | undefined => range && [range[0] - range[1], range[1] - range[0]];
