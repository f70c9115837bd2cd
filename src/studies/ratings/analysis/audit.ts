import type {Clustering, Resampling} from "../../../stats/bootstrap.js";
import {byValue, compact, type Factor, firstRows} from "../../../stats/factor.js";
import {assignFolds, type Folds, type NestedSplit, nestedSplits} from "../../../stats/folds.js";
import {countBy, gather, gatherCodes, indicesWhere, meanBy} from "../../../stats/vectors.js";
import {once} from "../../../study/once.js";
import {resamplingOf} from "../../../study/settings.js";
import type {Frame, FrameOf} from "../../../tables/frame.js";
import {getOrAdd} from "../../../tables/get-or-add.js";
import {InputError, listed, quoted} from "../../../tables/input-error.js";
import {defaultKnots, Scale} from "../scale.js";
import type {RatingsSettings} from "../settings.js";
import {DEFAULT_FORMAT, type HumanRating, type ModelScore} from "../tables.js";
import {Intervals} from "./intervals.js";

const MIN_GROUPS = 3;

/** Indexed by item; NaN where the item has no answer. */
export interface Scores {
  base: Float64Array;
  focal: Float64Array;
}

export interface Model {
  name: string;
  family?: string;
  /** First answers in the reference format. */
  scores: Scores;
  /** First answers by format, the reference leading. */
  formats: Map<string, Scores>;
  /** Second answers, for the formats that have any. */
  retests: Map<string, Scores>;
}

/** The human records of items that some model scored. */
export interface Records extends Scores {
  item: Int32Array;
  person: Int32Array;
  wave: Int32Array;
  flagged: Float64Array;
}

/** Some of the items or records, with all that analyses of them share. */
export interface Sample {
  rows: Int32Array;
  ones: Float64Array;
  clustering: Clustering;
  splits(purge?: boolean): NestedSplit[];
}

export interface RecordSample extends Sample {
  people: Factor;
}

/** The tables arranged for analysis. Samples are made once, so that models with the same one share splits and draws. */
export class Audit {
  readonly scale: Scale;
  readonly settings: RatingsSettings & {reference: string};
  readonly resampling: Resampling;
  readonly intervals: Intervals;
  readonly models: Model[];
  readonly records: Records;
  /** By item: its number of readers, and their mean focal rating. */
  readonly readers: Float64Array;
  readonly meanRating: Float64Array;
  readonly groupOf: Int32Array;
  readonly foldsFor: (seed: number) => Folds;
  readonly folds = once(() => this.foldsFor(this.settings.seed));
  private readonly samples = new Map<string, Sample>();

  constructor(scores: FrameOf<ModelScore>, ratings: FrameOf<HumanRating>, settings: RatingsSettings) {
    const {item, group, fold, format} = scores.columns;
    if (group.levels.length < MIN_GROUPS) {
      throw new InputError(
        `model_scores, column "group": the audit holds out whole groups at two levels, so it needs at least ` +
          `${MIN_GROUPS} and has ${group.levels.length}. Add groups, or drop the column so that each item is its own.`,
      );
    }
    const bounds = settings.scale as [number, number];
    const allScores = [scores, ratings].flatMap(({columns}) => [columns.base, columns.focal]);
    this.scale = new Scale(bounds, settings.knots ?? defaultKnots(bounds, allScores));
    this.settings = {...settings, knots: this.scale.knots, reference: referenceFormat(format.levels, settings)};
    this.resampling = resamplingOf(settings);
    this.intervals = new Intervals(settings);
    this.models = arrangeModels(scores, this.settings.reference);
    this.records = arrangeRecords(ratings, item.levels);
    this.readers = countBy(this.records.item, item.levels.length);
    this.meanRating = meanBy(this.records.item, item.levels.length, this.records.focal);
    this.groupOf = gatherCodes(group.codes, firstRows({codes: item.codes, count: item.levels.length}));
    const given = givenFolds(gather(fold, firstRows({codes: group.codes, count: group.levels.length})));
    this.foldsFor = (seed) => assignFolds(group.levels, seed, given);
  }

  items(keep: (item: number) => boolean): Sample {
    return this.sample("items", this.groupOf.length, keep, (rows) =>
      sampleOf(rows, gatherCodes(this.groupOf, rows), this.folds),
    );
  }

  /** The items that both a model and some person rated. */
  ratedItems({scores}: Model): Sample {
    return this.items((item) => !Number.isNaN(scores.base[item]) && this.readers[item] > 0);
  }

  recordsWhere(keep: (record: number) => boolean): RecordSample {
    return this.sample("records", this.records.item.length, keep, (rows) => this.recordsAt(rows));
  }

  /** Not kept, so it suits a sample that is used once. */
  recordsAt(rows: Int32Array, folds = this.folds): RecordSample {
    const people = compact(gatherCodes(this.records.person, rows));
    return {...sampleOf(rows, gatherCodes(this.groupOf, gatherCodes(this.records.item, rows)), folds, people), people};
  }

  private sample<Kind extends Sample>(
    kind: string,
    size: number,
    keep: (row: number) => boolean,
    make: (rows: Int32Array) => Kind,
  ): Kind {
    const mask = new Uint8Array(size);
    for (let row = 0; row < size; row++) mask[row] = Number(keep(row));
    const key = kind + new TextDecoder().decode(mask);
    return getOrAdd(this.samples, key, () => make(indicesWhere(size, (row) => mask[row] === 1))) as Kind;
  }
}

export function auditOf({model_scores, human_ratings}: Record<string, Frame>, settings: RatingsSettings): Audit {
  return new Audit(model_scores as FrameOf<ModelScore>, human_ratings as FrameOf<HumanRating>, settings);
}

export function sampleOf(rows: Int32Array, group: Int32Array, folds: () => Folds, people?: Factor): Sample {
  const plain = once(() => nestedSplits(folds(), group));
  const purged = once(() => nestedSplits(folds(), group, people));
  return {
    rows,
    ones: new Float64Array(rows.length).fill(1),
    clustering: {clusters: compact(group), crossedWith: people},
    splits: (purge) => (purge ? purged() : plain()),
  };
}

/** Whether every one of the score sets has the item. */
export function scoredIn(...sets: Scores[]): (item: number) => boolean {
  return (item) => {
    for (let i = 0; i < sets.length; i++) if (Number.isNaN(sets[i].base[item])) return false;
    return true;
  };
}

export function scoresAt({base, focal}: Scores, rows: Int32Array): Scores {
  return {base: gather(base, rows), focal: gather(focal, rows)};
}

function givenFolds(foldOfGroup: Float64Array): Int32Array | undefined {
  const blanks = foldOfGroup.filter(Number.isNaN).length;
  if (blanks === foldOfGroup.length) return undefined;
  const folds = byValue(foldOfGroup);
  if (blanks === 0 && folds.count > 1) return folds.codes;
  throw new InputError(
    'model_scores, column "fold": every group needs a fold, and there must be two or more. Mend it, or drop the column.',
  );
}

function referenceFormat(formats: readonly string[], {reference}: RatingsSettings): string {
  const wanted = reference ?? (formats.length === 1 ? formats[0] : DEFAULT_FORMAT);
  if (formats.includes(wanted)) return wanted;
  throw new InputError(
    `model_scores, column "format": no row has the reference format ${quoted(wanted)}. ` +
      `Set the reference format (the setting \`reference\`) to one of: ${listed(formats)}.`,
  );
}

/** Rows arrive sorted by model, format, item and sample, so an item's first answer comes first. */
function arrangeModels({rowCount, columns}: FrameOf<ModelScore>, reference: string): Model[] {
  const {model, format, item, family, base, focal} = columns;
  const blank = (): Float64Array => new Float64Array(item.levels.length).fill(Number.NaN);
  const answers = model.levels.map(() => [new Map<string, Scores>(), new Map<string, Scores>()]);
  const families = new Array<string | undefined>(model.levels.length);
  for (let row = 0, answer = 0; row < rowCount; row++) {
    const isRepeat =
      item.codes[row] === item.codes[row - 1] &&
      format.codes[row] === format.codes[row - 1] &&
      model.codes[row] === model.codes[row - 1];
    answer = isRepeat ? answer + 1 : 0;
    if (answer > 1) continue;
    const byFormat = answers[model.codes[row]][answer];
    const name = format.levels[format.codes[row]];
    let scores = byFormat.get(name);
    if (!scores) {
      scores = {base: blank(), focal: blank()};
      byFormat.set(name, scores);
      families[model.codes[row]] = family.levels[family.codes[row]];
    }
    scores.base[item.codes[row]] = base[row];
    scores.focal[item.codes[row]] = focal[row];
  }
  return answers.map(([first, retests], code) => {
    const name = model.levels[code];
    const scores = first.get(reference);
    if (scores)
      return {name, family: families[code], scores, formats: new Map([[reference, scores], ...first]), retests};
    throw new InputError(
      `model_scores: model ${quoted(name)} has no scores in the reference format ${quoted(reference)}. ` +
        "Leave the model out, or set the reference format (the setting `reference`) to one that every model has.",
    );
  });
}

function arrangeRecords({rowCount, columns}: FrameOf<HumanRating>, items: readonly string[]): Records {
  const place = new Map(items.map((name, code) => [name, code]));
  const recode = Int32Array.from(columns.item.levels, (name) => place.get(name) ?? -1);
  const item = gatherCodes(recode, columns.item.codes);
  const rows = indicesWhere(rowCount, (row) => item[row] >= 0);
  return {
    ...scoresAt(columns, rows),
    item: gatherCodes(item, rows),
    person: gatherCodes(columns.participant.codes, rows),
    wave: gatherCodes(columns.wave.codes, rows),
    flagged: gather(columns.flagged, rows),
  };
}
