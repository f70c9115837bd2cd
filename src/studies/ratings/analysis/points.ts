import {centre, clamp, gather, mean, multiply, subtract, sum} from "../../../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../../../study/estimate.js";
import {groupBy} from "../../../study/group.js";
import {getOrAdd} from "../../../tables/get-or-add.js";
import {QUESTIONS} from "../tables.js";
import {type Audit, type Model, type Sample, type Scores, scoredIn} from "./audit.js";
import {betweenModels, residualPairs} from "./persistence.js";
import {reconstruct} from "./reconstruction.js";

/** The key of a dot's detail that lists its items. */
export const ITEMS = "items";

/** Dots are rounded to this many steps across the rating scale, which bounds their number however many items there are. */
const STEPS = 24;

/** The data behind the audit's statistics, for one model, as dots and lines to draw. */
export class Points {
  private readonly by: Keys;
  private readonly spots = new Map<number, number>();

  constructor(
    private readonly audit: Audit,
    private readonly model: Model,
    private readonly itemNames: readonly string[],
  ) {
    this.by = {model: model.name};
  }

  /** Each score against people's mean rating, with the three ways of turning one into the other. */
  againstPeople(): Estimate[] {
    const {audit, model} = this;
    const sample = audit.ratedItems(model);
    if (sample.rows.length === 0) return [];
    const target = gather(audit.meanRating, sample.rows);
    return QUESTIONS.flatMap((question) => {
      const score = gather(model.scores[question], sample.rows);
      const offset = mean(subtract(target, score));
      const lines = {raw: (x: number) => x, offset: (x: number) => x + offset, affine: straightLine(score, target)};
      return [
        ...this.dots("score_dot", {question}, sample, score, target),
        ...Object.entries(lines).flatMap(([calibration, line]) =>
          this.line("score_line", {question, calibration}, score, (x) => clamp(line(x), ...audit.scale.bounds)),
        ),
      ];
    });
  }

  /** The focal score against the base score, with the held-out predictions that R² rests on. */
  againstBase(): Estimate[] {
    const sample = this.audit.items(scoredIn(this.model.scores));
    const {base, focal, heldOutResidual} = reconstruct(this.model.scores, sample, this.audit.scale);
    const predictions = groupBy([...subtract(focal, heldOutResidual).entries()], ([row]) => this.rounded(base[row]));
    const predicted = (x: number): number => mean(Float64Array.from(predictions.get(x) ?? [], ([, value]) => value));
    return [
      ...this.dots("focal_dot", {}, sample, base, focal),
      ...this.line("focal_line", {predictor: "selected"}, base, predicted),
      ...this.line("focal_line", {predictor: "affine"}, base, straightLine(base, focal)),
    ];
  }

  /** The residuals behind each correlation between formats, or between two answers to one prompt. */
  acrossFormats(): Estimate[] {
    const {audit, model} = this;
    const panels = (by: Keys, sample: Sample, ...scores: [Scores, Scores]): Estimate[] => {
      const fits = scores.map((own) => reconstruct(own, sample, audit.scale));
      const kinds = Object.entries(residualPairs(fits, sample, audit.scale));
      return kinds.flatMap(([kind, [x, y]]) => this.dots("residual_dot", {...by, kind}, sample, x, y));
    };
    const shared = audit.items(scoredIn(...model.formats.values()));
    return [
      ...[...model.formats].slice(1).flatMap(([format, scores]) => panels({format}, shared, model.scores, scores)),
      ...[...model.retests].flatMap(([format, second]) => {
        const first = model.formats.get(format) as Scores;
        return panels({format, asked: "again"}, audit.items(scoredIn(first, second)), first, second);
      }),
    ];
  }

  /** The residuals behind this model's correlation with each other one. */
  acrossModels(): Estimate[] {
    const {audit, model} = this;
    return audit.models.flatMap((other) => {
      if (other === model) return [];
      const [sample, [x, y]] = betweenModels(audit, model, other);
      return this.dots("model_residual_dot", {other: other.name}, sample, x, y);
    });
  }

  private rounded(value: number): number {
    const [lo, hi] = this.audit.scale.bounds;
    const step = (hi - lo) / STEPS;
    const steps = Math.round(value / step);
    return getOrAdd(this.spots, steps, () => Number((steps * step).toPrecision(4)) + 0);
  }

  /** One estimate for the items that round to each spot. It lies at their mean. */
  private dots(measure: string, by: Keys, {rows}: Sample, x: Float64Array, y: Float64Array): Estimate[] {
    const defined = [...x.keys()].filter((row) => !Number.isNaN(x[row] + y[row]));
    return [...groupBy(defined, (row) => `${this.rounded(x[row])}, ${this.rounded(y[row])}`)].map(([near, own]) => {
      const at = Int32Array.from(own);
      const detail = {
        x: Number(mean(gather(x, at)).toPrecision(4)),
        [ITEMS]: own.map((row) => this.itemNames[rows[row]]),
      };
      return estimate(measure, {...this.by, ...by, near}, mean(gather(y, at)), own.length, {detail});
    });
  }

  private line(measure: string, by: Keys, xs: Float64Array, y: (x: number) => number): Estimate[] {
    const spots = [...new Set(xs.map((x) => this.rounded(x)))].sort((a, b) => a - b);
    return spots.map((x) => estimate(measure, {...this.by, ...by, near: String(x)}, y(x), xs.length, {detail: {x}}));
  }
}

/** Least squares on all the items. Where x never varies, it is flat. */
function straightLine(x: Float64Array, y: Float64Array): (x: number) => number {
  const spread = centre(x);
  const slope = sum(multiply(spread, y)) / sum(multiply(spread, spread)) || 0;
  const intercept = mean(y) - slope * mean(x);
  return (at) => intercept + slope * at;
}
