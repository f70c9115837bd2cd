import {average, difference, type Quantity, type Statistic, share} from "../../../analysis/quantity.js";
import {holm} from "../../../stats/multiple-tests.js";
import {signFlipTests} from "../../../stats/sign-flip.js";
import type {Series} from "../../../stats/stratified.js";
import {gatherCodes, indicesWhere, subtract, sumBy} from "../../../stats/vectors.js";
import {joinNotes, type Keys} from "../../../study/estimate.js";
import {formatCount, plural} from "../../../study/format.js";
import {BASELINE} from "../conditions.js";
import type {Arm, Experiment} from "./experiment.js";
import {GROUPINGS, type Grouping, groupsIn} from "./rates.js";
import {seriesAt, split} from "./series.js";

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

/** The two series that the settings compare. */
function sidesOf(experiment: Experiment, {arm, against}: Contrast): [Series, Series] {
  if (experiment.settings.contrasts === "unpaired") return [experiment.series(arm), experiment.series(against)];
  const {own, other} = experiment.pairs(arm, against);
  return [own, other];
}

function between({settings}: Experiment, own: Series, other: Series): Quantity {
  return difference(own, other, own.rows.length + (settings.contrasts === "paired" ? 0 : other.rows.length));
}

/** Both arms' counts beside their overlap, and a warning where they are not the same trials. */
export function pairingFacts(experiment: Experiment, {arm, against}: Contrast): Pick<Statistic, "detail" | "note"> {
  const {own, unlike} = experiment.pairs(arm, against);
  const counts = [arm, against].map((one) => experiment.series(one).rows.length);
  const shared = own.rows.length;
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

/** Flips the sign of whole items, so that an item that several models answered counts once. */
function itemTests(experiment: Experiment, contrasts: readonly Contrast[]): Pick<Statistic, "p" | "q">[] {
  const {settings, groupings} = experiment;
  if (settings.contrasts === "unpaired") return contrasts.map(() => ({}));
  const {codes, count} = groupings.items();
  const byItem = contrasts.map(({arm, against}) => {
    const {own, other} = experiment.pairs(arm, against);
    if (own.rows.length === 0) return new Float64Array();
    return sumBy(gatherCodes(codes, own.rows), count, subtract(own.values, other.values));
  });
  const p = signFlipTests(byItem, {flips: settings.resamples, seed: settings.resample_seed});
  const q = settings.correction === "holm" ? holm(p) : [];
  return p.map((value, index) => (Number.isNaN(value) ? {} : {p: value, q: q[index]}));
}

/** All of an experiment's contrasts, pooled. They are one family of tests. */
export function increments(experiment: Experiment, isMain: boolean): Statistic[] {
  const contrasts = contrastsOf(experiment);
  const tests = itemTests(experiment, contrasts);
  return contrasts.map((contrast, index) => {
    const {part: _, ...wording} = experiment.keys(contrast.arm);
    const against = contrast.against.condition;
    const address = isMain
      ? {
          measure: isOverBaseline(contrast) ? "floor_excess" : "increment",
          by: {...contrastKeys(experiment, contrast), ...wording},
        }
      : {measure: "experiment_increment", by: {experiment: experiment.name, ...wording, against}};
    const quantity = between(experiment, ...sidesOf(experiment, contrast));
    return {...address, ...quantity, ...tests[index], ...pairingFacts(experiment, contrast)};
  });
}

function byGroup(experiment: Experiment, contrast: Contrast, grouping: Grouping): (Quantity & {by: Keys})[] {
  const factor = experiment.groupings[GROUPINGS[grouping]]();
  const [own, other] = sidesOf(experiment, contrast).map((side) => split(side, factor));
  return groupsIn(experiment, grouping, contrast.arm).map(({code, by}) => ({
    by: {...by, ...contrastKeys(experiment, contrast)},
    ...between(experiment, own[code], other[code]),
  }));
}

/** One contrast by model and by dataset, and the cells' plain mean. */
export function breakDownContrast(experiment: Experiment, contrast: Contrast): Statistic[] {
  const of = (grouping: Grouping): Statistic[] =>
    byGroup(experiment, contrast, grouping).map((one) => ({measure: `${grouping}_increment`, ...one}));
  const by = contrastKeys(experiment, contrast);
  return [...of("model"), ...of("dataset"), {measure: "averaged_increment", by, ...average(of("cell"))}];
}

/** The floor and the headline increment without each model in turn. */
export function leaveOneOut(experiment: Experiment): Statistic[] {
  const {floor, source, columns} = experiment;
  const models = floor ? groupsIn(experiment, "model", floor) : [];
  if (!floor || models.length < 2) return [];
  const contrast = source && {arm: source, against: floor};
  const [floorSeries, sides] = [experiment.series(floor), contrast && sidesOf(experiment, contrast)];
  const {codes} = columns.model;
  return models.flatMap(({code, by: {model}}) => {
    const rest = (series: Series): Series =>
      seriesAt(
        series,
        indicesWhere(series.rows.length, (place) => codes[series.rows[place]] !== code),
      );
    const by = {without: model, condition: floor.condition};
    const rate = {measure: "floor_without_model", by, ...share(rest(floorSeries))};
    if (!contrast || !sides) return [rate];
    const keys = {without: model, ...contrastKeys(experiment, contrast)};
    return [
      rate,
      {measure: "increment_without_model", by: keys, ...between(experiment, rest(sides[0]), rest(sides[1]))},
    ];
  });
}
