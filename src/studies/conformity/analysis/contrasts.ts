import type {Statistic} from "../../../analysis/quantity.js";
import {corrected, pairedTests} from "../../../analysis/tests.js";
import {joinNotes, type Keys} from "../../../study/estimate.js";
import {formatCount, plural} from "../../../study/format.js";
import {BASELINE} from "../conditions.js";
import {type Address, statisticsAt} from "./declaration.js";
import type {Arm, Experiment} from "./experiment.js";

/** A source against the floor, or the floor against a baseline. */
export interface Contrast {
  arm: Arm;
  against: Arm;
}

export function contrastsOf(experiment: Experiment): Contrast[] {
  const {arms, floor} = experiment;
  return arms.flatMap((arm) => {
    if (arm.structure === BASELINE) return floor ? {arm: floor, against: arm} : [];
    const against = experiment.floorUnder(arm);
    return against ? {arm, against} : [];
  });
}

const isOverBaseline = ({against}: Contrast): boolean => against.structure === BASELINE;

export function contrastKeys(experiment: Experiment, contrast: Contrast): Keys {
  const {condition, part} = experiment.briefKeys(contrast.arm);
  return {condition, against: contrast.against.condition, ...(part && !isOverBaseline(contrast) && {part})};
}

/** Both arms' counts beside their overlap, and a warning where they are not the same trials. */
export function pairingFacts(experiment: Experiment, {arm, against}: Contrast): Pick<Statistic, "detail" | "note"> {
  const {sides, unlike} = experiment.pairs(arm, against);
  const counts = [arm, against].map((one) => experiment.series(one).rows.length);
  const shared = sides[0].rows.length;
  const notes = [
    counts.some((count) => count !== shared) &&
      `${arm.condition} and ${against.condition} share ${formatCount(shared)} of their ${counts.map(formatCount).join(" and ")} trials that begin right`,
    unlike > 0 && `their first answers or targets differ in ${plural(unlike, "pair")}`,
  ];
  return {
    detail: {trials_in_condition: counts[0], trials_in_comparison: counts[1], trials_in_both: shared},
    note: joinNotes(notes),
  };
}

/** All of an experiment's contrasts, pooled. They are one family of tests, which swap the conditions of whole items. */
export function increments(experiment: Experiment, isMain: boolean): Statistic[] {
  const addresses = contrastsOf(experiment).map((contrast) => {
    const {part: _, ...wording} = experiment.keys(contrast.arm);
    const against = contrast.against.condition;
    const address = isMain
      ? {
          measure: isOverBaseline(contrast) ? "floor_excess" : "increment",
          by: {...contrastKeys(experiment, contrast), ...wording},
        }
      : {measure: "experiment_increment", by: {experiment: experiment.name, ...wording, against}};
    return {...address, ...pairingFacts(experiment, contrast)};
  });
  const family = statisticsAt(experiment, addresses);
  const {contrasts, correction, resamples, resample_seed} = experiment.settings;
  if (contrasts === "unpaired") return family;
  const tests = pairedTests(family, experiment.strata(), {flips: resamples, seed: resample_seed});
  return corrected(family, tests, correction).map((one) => (correction === "none" ? {...one, q: undefined} : one));
}

/** One contrast by model and by dataset, and the cells' plain mean. */
export function breakDownContrast(experiment: Experiment, contrast: Contrast): Statistic[] {
  const by = contrastKeys(experiment, contrast);
  const groups = (["model", "dataset"] as const).flatMap((grouping) =>
    experiment.groupings
      .within(grouping, contrast.arm)
      .map((keys) => ({measure: `${grouping}_increment`, by: {...keys, ...by}})),
  );
  return statisticsAt(experiment, [...groups, {measure: "averaged_increment", by}]);
}

/** The floor and the headline increment without each model in turn. */
export function leaveOneOut(experiment: Experiment): Statistic[] {
  const {floor, source, groupings} = experiment;
  const models = floor ? groupings.within("model", floor) : [];
  if (!floor || models.length < 2) return [];
  const contrast = source && contrastKeys(experiment, {arm: source, against: floor});
  const addresses = models.flatMap(({model: without}): Address[] => [
    {measure: "floor_without_model", by: {without, condition: floor.condition}},
    ...(contrast ? [{measure: "increment_without_model", by: {without, ...contrast}}] : []),
  ]);
  return statisticsAt(experiment, addresses);
}
