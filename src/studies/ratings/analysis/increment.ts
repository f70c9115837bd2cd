import type {Replicates, Totalled} from "../../../stats/bootstrap.js";
import {compact} from "../../../stats/factor.js";
import {countBy, gather, gatherCodes, mean} from "../../../stats/vectors.js";
import {type Estimate, estimate, joinNotes, type Keys} from "../../../study/estimate.js";
import {type Audit, type Model, type RecordSample, type Scores, scoredIn} from "./audit.js";
import {TOO_FEW_GROUPS} from "./candidates.js";
import {fitRules, fixedGain, type GainData, gainColumns, gainOf, participantWeights, RULES} from "./gain-fit.js";

const SAME_RATERS = "same raters in training and test";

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
      ...recordWeights,
      {name: "no_purge", withoutPurge: true},
    ],
    [{name: "largest_wave", keeps: (record: number) => waves.codes[record] === largest}],
    ...(records.flagged.includes(1) ? [[unflagged]] : []),
  ];
}

export function sampleFor(audit: Audit, scores: readonly Scores[], {keeps}: Variant = MAIN): RecordSample {
  const isScored = scoredIn(...scores);
  return audit.recordsWhere((record) => isScored(audit.records.item[record]) && (keeps?.(record) ?? true));
}

/** Where everyone rates everything, the purge leaves nothing to train on. */
export function canPurge(sample: RecordSample): boolean {
  return sample.splits(true).every(({train}) => train.length > 0);
}

export function gainData({records, settings}: Audit, scores: Scores, sample: RecordSample, variant = MAIN): GainData {
  const {rows} = sample;
  const [first, added] = variant.reversed ? (["focal", "base"] as const) : (["base", "focal"] as const);
  const items = gatherCodes(records.item, rows);
  return {
    outcome: gather(records[added], rows),
    weights:
      variant.weighsRecords || settings.weighting === "records" ? sample.ones : participantWeights(sample.people),
    wave: gatherCodes(records.wave, rows),
    given: variant.withoutControl ? undefined : gather(records[first], rows),
    first: gather(scores[first], items),
    added: gather(scores[added], items),
  };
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
  const {rows} = sample;
  const cannotPurge = !variant.withoutPurge && !canPurge(sample);
  const splits = sample.splits(!variant.withoutPurge && !cannotPurge);
  const fits = fitRules(gainData(audit, scores, sample, variant), splits, audit.scale);

  const note = cannotPurge ? SAME_RATERS : undefined;
  const unselected = splits.filter(({inner}) => inner.length === 0).length;
  const notes = {
    fixed: note,
    selected: joinNotes([
      note,
      unselected > 0 && `too few raters to select a predictor in ${unselected} of ${splits.length} folds`,
    ]),
  };
  return {
    clustering: sample.clustering,
    columns: fits.flatMap(gainColumns),
    finish: (totals) => {
      const gains = RULES.map((_, rule) => gainOf(totals.slice(2 * rule)));
      const estimates = RULES.flatMap((rule, index) => {
        const extras = {note: notes[rule], reason: TOO_FEW_GROUPS};
        const risks = ["baseline", "extended"].map((predictors, set) =>
          estimate(`${prefix}risk`, {...by, rule, predictors}, mean(fits[index].losses[set]), rows.length, {
            ...extras,
            detail: rule === "selected" ? {chosen: fits[index].chosen[set]} : undefined,
          }),
        );
        const detail = {participants: sample.people.count, groups: sample.clustering.clusters.count};
        const gain = {...fixedGain(fits[0], gains[0], sample.clustering), replicates: gains[index]};
        return [audit.intervals.estimate(`${prefix}gain`, {...by, rule}, gain, {...extras, detail}), ...risks];
      });
      return {estimates, gains, note};
    },
  };
}

/** The models' gains under each variant. */
export function gains(audit: Audit, models: readonly Model[], variants: readonly Variant[] = [MAIN]): Estimate[] {
  const increments = variants.flatMap((variant) =>
    models.map(({name, scores}) =>
      increment(audit, scores, sampleFor(audit, [scores], variant), variant, {model: name, variant: variant.name}),
    ),
  );
  return audit.intervals.finish(increments).flatMap(({estimates}) => estimates);
}
