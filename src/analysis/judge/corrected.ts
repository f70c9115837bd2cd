import {studentCritical, studentTwoSided} from "../../stats/distributions.js";
import type {Range} from "../../stats/small-samples.js";
import {clamp, sum, tabulate} from "../../stats/vectors.js";
import {type Estimate, estimate, joinNotes, type Keys} from "../../study/estimate.js";
import {scopesOf} from "../comparisons.js";
import {type Contrast, pairsOf} from "../design.js";
import type {Subset} from "../grid.js";
import {jackknife, jackknifeInterval} from "../jackknife.js";
import {type Quantity, subtracted} from "../quantity.js";
import {Scores} from "../scores.js";
import {OUTSIDE} from "../sql.js";
import {CORRECTIONS} from "../tests.js";
import {Calibration, labelsIn, rowsIn} from "./calibration.js";
import type {Judged} from "./judged.js";
import {labelsNeeded} from "./labels-needed.js";
import {reachOfScores, reachOfShares, type Term} from "./uncertainty.js";

/** With fewer labels of scores in a cell, the intervals were measured to cover under 93%. Those of shares hold from one. */
const FEWEST_SCORES = 5;

export const BY_VERDICT = "the labels' rate under each verdict, weighed by that verdict's share of the rows";
const BY_SLOPE = "the labels' mean, moved by their slope on the judge's scores to the judge's mean on all the rows";
const HOW = "by a jackknife over clusters, with the uncertainty of the labels";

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
          ...(scope.length === grid.design.factors.length
            ? labelsNeeded(this.judged, this.judge, by, this.calibration.strataOf(by), corrected)
            : []),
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
      const each = (estimateOf: (target: Target) => Estimate): Estimate[] =>
        targets.map((target) => {
          for (const scores of [this.judge, this.corrected]) scores.forgetDifferences();
          return estimateOf(target);
        });
      const corrected = this.asFamily(each((target) => this.correct("corrected_difference", target)));
      if (subset !== grid.whole || scope.length > 0 || !grid.design.factors.includes(factor)) return corrected;
      return [
        ...each((target) => this.plain("judge_difference", this.judge, target)),
        ...each((target) => this.plain("labelled_difference", this.labels, target)),
        ...corrected,
        ...(this.isComparable() ? this.asFamily(each((target) => this.bias("bias_difference", target))) : []),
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
        const rows = rowsIn(strata);
        return strata.map((one) => ({
          ...one,
          share: one.rows / rows,
          weight: ((at === 0 ? sign : -sign) * one.rows) / rows / length,
        }));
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
    const [least, most] = quantity.range ?? [-Infinity, Infinity];
    const center = clamp(spread.value, least, most);
    if (!overall.scale.isBinary && cells.some((strata) => labelsIn(strata) < Math.min(FEWEST_SCORES, rowsIn(strata)))) {
      const note = joinNotes([
        `a cell has fewer than ${FEWEST_SCORES} labels, which is too few for an interval`,
        this.note,
      ]);
      return estimate(measure, by, center, quantity.n, {...facts, note});
    }
    const {down, up, degrees} = overall.scale.isBinary
      ? reachOfShares(spread, cells.flat())
      : reachOfScores(spread, cells.flat(), overall.noise);
    const interval = {value: center, lo: clamp(center - down, least, most), hi: clamp(center + up, least, most)};
    const t = (studentCritical(0.05, degrees) * center) / (center > 0 ? down : up);
    return estimate(measure, by, interval, quantity.n, {
      ...facts,
      p: target.contrast && Number.isFinite(t) ? studentTwoSided(t, degrees) : undefined,
      note: this.note,
    });
  }
}

const differenceRange = (range?: Range): Range | undefined => range && [range[0] - range[1], range[1] - range[0]];
