import type {Replicates, Totalled} from "../../stats/bootstrap.js";
import {crossValidate} from "../../stats/cross-validation.js";
import {type Design, design} from "../../stats/design.js";
import {byValue, compact, cross} from "../../stats/factor.js";
import {percentileInterval} from "../../stats/interval.js";
import type {Candidate} from "../../stats/ridge.js";
import {
  countBy,
  gather,
  gatherCodes,
  mean,
  multiply,
  ratio,
  squaredErrors,
  subtract,
  tabulate,
} from "../../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../estimate.js";
import {type Audit, type RecordSample, type Scores, scoredIn} from "./audit.js";
import {columnRange, family, TOO_FEW_GROUPS} from "./candidates.js";
import type {Scale} from "./scale.js";

export const RULES = ["fixed", "selected"] as const;
export const SAME_RATERS = "same raters in training and test";

/** Each variant changes one thing of the main analysis. */
export interface Variant {
  name: string;
  withoutControl?: boolean;
  reversed?: boolean;
  weighsRecords?: boolean;
  withoutPurge?: boolean;
  keeps?(record: number): boolean;
}

export const MAIN: Variant = {name: "main"};

/** The other variants that the data allows, in batches that share a sample. */
export function variantBatches({records, settings}: Audit): Variant[][] {
  const waves = compact(records.wave);
  const sizes = countBy(waves.codes, waves.count);
  const largest = sizes.indexOf(sizes.reduce((most, size) => Math.max(most, size), 0));
  const recordWeights = settings.weighting === "records" ? [] : [{name: "record_weights", weighsRecords: true}];
  const unflagged = {name: "unflagged", keeps: (record: number) => records.flagged[record] !== 1};
  return [
    [
      {name: "companion", withoutControl: true},
      {name: "reverse", reversed: true},
    ],
    [...recordWeights, {name: "no_purge", withoutPurge: true}],
    [{name: "largest_wave", keeps: (record: number) => waves.codes[record] === largest}],
    ...(records.flagged.includes(1) ? [[unflagged]] : []),
  ];
}

export function sampleFor(audit: Audit, scores: readonly Scores[], {keeps}: Variant = MAIN): RecordSample {
  const isScored = scoredIn(...scores);
  return audit.recordsWhere((record) => isScored(audit.records.item[record]) && (keeps?.(record) ?? true));
}

/** Weights that make people count equally, with a mean of 1. */
function participantWeights({people, rows}: RecordSample): Float64Array {
  const records = countBy(people.codes, people.count);
  return tabulate(rows.length, (row) => rows.length / (people.count * records[people.codes[row]]));
}

/** The intercept, each wave but the first, and ramps of the person's own answer to the other question. */
function controlColumns(waveOfRow: Int32Array, given: Float64Array | undefined, scale: Scale): Design {
  const waves = compact(waveOfRow);
  const width = Math.max(waves.count, 1) + (given ? scale.knots - 1 : 0);
  return design(given ? cross(waves, byValue(given)) : waves, width, (row) => [
    1,
    ...columnRange(1, waves.count - 1).map((wave) => Number(waves.codes[row] === wave)),
    ...(given ? scale.ramps(given[row]) : []),
  ]);
}

/** u, u², ramps of the first score; then v, v², uv, ramps of the added score. */
function scoreColumns(first: Float64Array, added: Float64Array, scale: Scale): Design {
  return design(cross(byValue(first), byValue(added)), 5 + 2 * (scale.knots - 1), (row) => {
    const [u, v] = [scale.z(first[row]), scale.z(added[row])];
    return [u, u * u, ...scale.ramps(first[row]), v, v * v, u * v, ...scale.ramps(added[row])];
  });
}

/** The fixed rule's baseline and extended predictor, then the selected rule's two sets of candidates. */
function candidateSets({knots}: Scale): Candidate[][] {
  const penalties = [100, 10, 1, 0];
  const [u, uu, v, vv, uv] = [0, 1, knots + 1, knots + 2, knots + 3];
  const [firstRamps, addedRamps] = [columnRange(2, knots - 1), columnRange(knots + 4, knots - 1)];
  const baseline = [
    ...family("none", []),
    ...family("linear", [u], penalties),
    ...family("quadratic", [u, uu], penalties),
    ...family("levels", firstRamps, penalties),
  ];
  const extensions = [
    ...family("linear+", [u, v], penalties),
    ...family("quadratic+", [u, uu, v, vv, uv], penalties),
    ...family("levels+", [...firstRamps, ...addedRamps], penalties),
  ];
  return [family("linear", [u]), family("linear+", [u, v]), baseline, [...baseline, ...extensions]];
}

/**
 * Does the added score lower the held-out error in people's ratings? `prefix` goes before each measure's name.
 * Also gives each rule's gain by replicate, for paired differences.
 */
export function increment(
  audit: Audit,
  scores: Scores,
  sample: RecordSample,
  variant: Variant,
  by: Keys,
  prefix = "",
): Totalled<{estimates: Estimate[]; gains: Replicates[]; note?: string}> {
  const {records, scale, settings} = audit;
  const {rows} = sample;
  const [first, added] = variant.reversed ? (["focal", "base"] as const) : (["base", "focal"] as const);
  const items = gatherCodes(records.item, rows);
  const outcome = gather(records[added], rows);
  const given = variant.withoutControl ? undefined : gather(records[first], rows);
  const weights = variant.weighsRecords || settings.weighting === "records" ? sample.ones : participantWeights(sample);
  const cannotPurge = !variant.withoutPurge && sample.splits(true).some(({train}) => train.length === 0);
  const splits = sample.splits(!variant.withoutPurge && !cannotPurge);
  const controls = controlColumns(gatherCodes(records.wave, rows), given, scale);
  const predictors = scoreColumns(gather(scores[first], items), gather(scores[added], items), scale);
  const fits = crossValidate(
    {controls, predictors, outcome, weights, bounds: scale.bounds},
    splits,
    candidateSets(scale),
  );
  const losses = fits.map(({predictions}) => multiply(weights, squaredErrors(predictions, outcome)));

  const note = cannotPurge ? SAME_RATERS : undefined;
  const unselected = splits.filter(({inner}) => inner.length === 0).length;
  const notes = {
    fixed: note,
    selected:
      [note, unselected > 0 && `too few raters to select a predictor in ${unselected} of ${splits.length} folds`]
        .filter(Boolean)
        .join("; ") || undefined,
  };
  return {
    clustering: sample.clustering,
    columns: [losses[0], subtract(losses[0], losses[1]), losses[2], subtract(losses[2], losses[3])],
    finish: (totals) => {
      const gains = RULES.map((_, rule) => {
        const [baseline, saved] = totals.slice(2 * rule);
        return tabulate(baseline.length, (r) => 100 * ratio(saved[r], baseline[r]));
      });
      const estimates = RULES.flatMap((rule, index) => {
        const extras = {note: notes[rule], reason: TOO_FEW_GROUPS};
        const risks = ["baseline", "extended"].map((predictors, set) =>
          estimate(`${prefix}risk`, {...by, rule, predictors}, mean(losses[2 * index + set]), rows.length, {
            ...extras,
            detail: rule === "selected" ? {chosen: fits[2 * index + set].chosen} : undefined,
          }),
        );
        const detail = {participants: sample.people.count, groups: sample.clustering.clusters.count};
        const gain = percentileInterval(gains[index]);
        return [estimate(`${prefix}gain`, {...by, rule}, gain, rows.length, {...extras, detail}), ...risks];
      });
      return {estimates, gains, note};
    },
  };
}
