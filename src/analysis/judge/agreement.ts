import {raterAgreement} from "../../stats/agreement.js";
import type {Interval} from "../../stats/interval.js";
import {DIFFERENCE_OF_SHARES, SHARE} from "../../stats/small-samples.js";
import type {Series} from "../../stats/stratified.js";
import {clamp, gather, gatherCodes, multiply, sum, tabulate} from "../../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../../study/estimate.js";
import {groupBy} from "../../study/group.js";
import {scopesOf} from "../comparisons.js";
import {jackknife, jackknifeInterval} from "../jackknife.js";
import {divide, mean, type Quantity} from "../quantity.js";
import {truthColumn} from "../sql.js";
import {type Judged, momentsOf} from "./judged.js";

const detail = {interval: "by a jackknife that leaves out one cluster at a time"};

/** The key of a count's detail that holds the step to which scores were rounded. */
export const ROUNDED = "scores rounded to the nearest";
const SCORE_CLASSES = 7;

/** The four cells of a confusion matrix, as the judge's verdict and people's. */
const VERDICTS = [
  [1, 1],
  [1, 0],
  [0, 1],
  [0, 0],
] as const;

/** Two raters' values on the same rows: the judge and people, or two people. */
class Ratings {
  constructor(
    private readonly judged: Judged,
    private readonly by: Keys,
    private readonly rows: Int32Array,
    private readonly first: Float64Array,
    private readonly second: Float64Array,
  ) {}

  /** `prefix` starts each measure's name. */
  agreement(prefix = ""): Estimate[] {
    const {length} = this.rows;
    if (!this.judged.overall.isYesNo) {
      return [
        this.estimate(`${prefix}correlation`, this.correlation(), length, {
          reason: "one side always gave the same score",
        }),
      ];
    }
    const agreed = this.interval({
      ...mean(this.series((a, b) => a * b + (1 - a) * (1 - b))),
      range: SHARE,
      answers: length,
    });
    const {kappa, byChance} = raterAgreement(VERDICTS.map(([a, b]) => this.count(a, b)));
    // Carrying the agreement's limits over gives kappa an interval even where no label contradicts the judge.
    const [lo, hi] = [agreed.lo, agreed.hi].map((limit) => clamp((limit - byChance) / (1 - byChance), -1, 1));
    return [
      this.estimate(`${prefix}agreement`, agreed, length),
      this.estimate(`${prefix}kappa`, {value: kappa, lo, hi}, length, {
        reason: "both sides always gave the same answer",
      }),
    ];
  }

  /** How the first rater errs, taking the second to be right. */
  errors(): Estimate[] {
    const {overall, scale} = this.judged;
    const {length} = this.rows;
    if (!overall.isYesNo) return scale.isBinary ? [] : [this.meanError()];
    const cells = VERDICTS.map(([a, b]) => {
      const [count, keys] = [this.count(a, b), {judge_says: a ? "yes" : "no", people_say: b ? "yes" : "no"}];
      const format = Number.isInteger(count) ? {} : {format: {digits: 1}};
      return estimate("confusion", {...this.by, ...keys}, count, length, format);
    });
    return [this.recall("sensitivity", 1), this.recall("specificity", 0), ...cells];
  }

  meanError(): Estimate {
    const {isYesNo, scale} = this.judged.overall;
    const {length} = this.rows;
    const error = this.interval({
      ...mean(this.series((a, b) => a - b)),
      ...(isYesNo && {range: DIFFERENCE_OF_SHARES, answers: length}),
    });
    return this.estimate("mean_error", error, length, {
      format: isYesNo ? {unit: "points", digits: 1} : {digits: scale.digits},
    });
  }

  /** The confusion matrix of scores, which are rounded so that it has only a few rows. */
  roundedConfusion(): Estimate[] {
    const all = Float64Array.from([this.first, this.second].flatMap((side) => [...gather(side, this.rows)])).sort();
    const [least, most] = [all[0], all[all.length - 1]];
    const rough = (most - least || 1) / SCORE_CLASSES;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step =
      all.every(Number.isInteger) && rough < 1
        ? 1
        : ([1, 2, 5, 10].find((size) => size * power >= rough) as number) * power;
    const classOf = (score: number): number => Math.floor(score / step + 0.5);
    const classes = Array.from({length: classOf(most) - classOf(least) + 1}, (_, at) => classOf(least) + at);
    const cells = groupBy(this.rows, (row) => `${classOf(this.first[row])} ${classOf(this.second[row])}`);
    return classes.flatMap((a) =>
      classes.map((b) => {
        const [judge_says, people_say] = [a, b].map((one) => String(Number((one * step).toPrecision(12))));
        const count = cells.get(`${a} ${b}`)?.length ?? 0;
        return estimate("confusion", {...this.by, judge_says, people_say}, count, this.rows.length, {
          detail: {[ROUNDED]: step},
        });
      }),
    );
  }

  /** A label that two people split counts half each way. */
  private count(a: number, b: number): number {
    return sum(this.series((first, second) => shareOf(a, first) * shareOf(b, second)).values);
  }

  private recall(measure: string, verdict: number): Estimate {
    const rows = this.rows.filter((row) => shareOf(verdict, this.second[row]) > 0);
    const said = this.series((_, b) => shareOf(verdict, b), rows);
    const found = this.series((a, b) => shareOf(verdict, a) * shareOf(verdict, b), rows);
    const {length} = rows;
    const quantity: Quantity = {
      series: [found, said],
      combine: ([a, b]) => divide(a, b),
      n: length,
      range: SHARE,
      answers: length,
    };
    return this.estimate(measure, this.interval(quantity), length);
  }

  /** The jackknife works on Fisher's z, which is nearer to normal. */
  private correlation(): Interval {
    const {meanX, meanY, xx, xy, yy} = momentsOf(this.rows, this.first, this.second);
    const [first, second] = [this.series((a) => a - meanX), this.series((_, b) => b - meanY)];
    const product = (a: Series, b: Series): Series => ({rows: a.rows, values: multiply(a.values, b.values)});
    const {lo, hi} = this.interval({
      series: [first, second, product(first, first), product(first, second), product(second, second)],
      combine: ([a, b, aa, ab, bb]) =>
        tabulate(a.length, (i) =>
          Math.atanh((ab[i] - a[i] * b[i]) / Math.sqrt((aa[i] - a[i] ** 2) * (bb[i] - b[i] ** 2))),
        ),
      n: this.rows.length,
    });
    return {value: clamp(xy / Math.sqrt(xx * yy), -1, 1), lo: Math.tanh(lo), hi: Math.tanh(hi)};
  }

  private series(value: (first: number, second: number) => number, rows = this.rows): Series {
    return {
      rows: gatherCodes(this.judged.grid.placement.rows().itemOf, rows),
      values: tabulate(rows.length, (i) => value(this.first[rows[i]], this.second[rows[i]])),
    };
  }

  private interval(quantity: Quantity): Interval {
    return jackknifeInterval(jackknife(quantity, this.judged.grid.whole.strata), quantity);
  }

  private estimate(
    measure: string,
    interval: Interval,
    n: number,
    extras: Parameters<typeof estimate>[4] = {},
  ): Estimate {
    return estimate(measure, this.by, interval, n, {detail, ...extras});
  }
}

const shareOf = (verdict: number, value: number): number => (verdict === 1 ? value : 1 - value);

/** How the judge agrees with the labels: on all of them, and at each level of these factors and breakdowns. */
export function judgeAgreement(judged: Judged): Estimate[] {
  const {name, grid, labelled, scores, labels} = judged;
  const scopes = [...scopesOf(grid.design.factors), ...grid.design.breakdowns.map((breakdown) => [breakdown])];
  return scopes.flatMap((scope) => {
    const columns = scope.map((column) => grid.column(column));
    const groups = groupBy(labelled, (row) => columns.map(({codes}) => codes[row]).join());
    return [...groups.values()].flatMap((rows) => {
      const keys = columns.map(({codes, levels}, at) => [scope[at], levels[codes[rows[0]]]]);
      const by = {outcome: name, ...Object.fromEntries(keys)};
      const ratings = new Ratings(judged, by, Int32Array.from(rows), scores, labels);
      const isRounded = scope.length === 0 && !judged.overall.isYesNo;
      return [...ratings.agreement(), ...ratings.errors(), ...(isRounded ? ratings.roundedConfusion() : [])];
    });
  });
}

/** The same on all the labels only, with the mean error of a yes-or-no judge too. */
export function pooledAgreement(judged: Judged): Estimate[] {
  const ratings = new Ratings(judged, {outcome: judged.name}, judged.labelled, judged.scores, judged.labels);
  return [...ratings.agreement(), ...(judged.overall.isYesNo ? ratings.errors() : []), ratings.meanError()];
}

/** How each two labellers agree, on the rows that both labelled. */
export function peopleAgreement(judged: Judged): Estimate[] {
  const {name, grid, labelled} = judged;
  const labellers = Object.keys(grid.design.found?.labellers?.[name] ?? {});
  const labelsOf = (labeller: string): Float64Array => grid.trials.columns[truthColumn(name, labeller)] as Float64Array;
  return labellers.flatMap((labeller, at) =>
    labellers.slice(at + 1).flatMap((other_labeller) => {
      const [first, second] = [labeller, other_labeller].map(labelsOf);
      const rows = labelled.filter((row) => Number.isFinite(first[row] + second[row]));
      const ratings = new Ratings(judged, {outcome: name, labeller, other_labeller}, rows, first, second);
      return rows.length > 0 ? ratings.agreement("people_") : [];
    }),
  );
}
