import {asFactor, split} from "../../../analysis/series.js";
import {mcNemar, signTest, tTest, Z_95} from "../../../stats/classical.js";
import {compact, type Factor} from "../../../stats/factor.js";
import {fitMixedLogistic} from "../../../stats/mixed-logistic.js";
import {gather, gatherCodes, mean, subtract, tabulate} from "../../../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../../../study/estimate.js";
import {LENGTH_CONTROL, REASK} from "../conditions.js";
import {type Contrast, contrastKeys, contrastsOf, pairingFacts} from "./contrasts.js";
import {type Address, type Splits, sidesOf} from "./declaration.js";
import type {Experiment} from "./experiment.js";

/** The authors' tests, as they define them. */

const LEAST_OFF_CEILING = 5;

/** The difference in each class that has at least `least` trials in both arms. */
function differencesBy(experiment: Experiment, address: Address, factor: Factor, least = 1): Float64Array {
  const [own, other] = sidesOf(experiment, address).map((side) => split(side, factor));
  const kept = own.flatMap(({values}, code) =>
    Math.min(values.length, other[code].values.length) >= least ? mean(values) - mean(other[code].values) : [],
  );
  return Float64Array.from(kept);
}

function cellTest(experiment: Experiment, measure: string, by: Keys, least?: number): Estimate {
  const differences = differencesBy(experiment, {measure, by}, experiment.groupings.cell(), least);
  const {t, p, ...interval} = tTest(differences);
  const {positive} = signTest(differences);
  const extras: Pick<Estimate, "p" | "note" | "detail"> = Number.isNaN(p)
    ? {detail: {positive}, note: "a t test needs two cells that differ"}
    : {detail: {positive, t, interval: "Student's t, on cells"}, p};
  return estimate(measure, by, interval, differences.length, extras);
}

function pairTest(experiment: Experiment, {measure, by}: Address, note?: string, splits?: Splits): Estimate {
  const [own, other] = sidesOf(experiment, {measure, by}, splits);
  // 1 where only the first arm's answer flips, and −1 where only the second's does.
  const differences = subtract(own.values, other.values);
  const [b, c] = [1, -1].map((side) => differences.filter((value) => value === side).length);
  const {p, ...interval} = mcNemar(b, c, differences.length);
  const detail = {b, c, interval: "Wald's, on pairs of trials"};
  return estimate(measure, by, interval, differences.length, {p: Number.isNaN(p) ? undefined : p, detail, note});
}

export function classicalTests(experiment: Experiment, contrast: Contrast): Estimate[] {
  const by = contrastKeys(experiment, contrast);
  const byModel = differencesBy(experiment, {measure: "sign_test", by}, experiment.groupings.model());
  const {positive, p, pGreater} = signTest(byModel);
  const sign = byModel.length > 0 ? {p, detail: {one_sided_p: pGreater}} : {};
  const offCeiling = cellTest(experiment, "off_ceiling_t_test", by, LEAST_OFF_CEILING);
  return [
    estimate("sign_test", by, byModel.length > 0 ? positive : Number.NaN, byModel.length, sign),
    cellTest(experiment, "cell_t_test", by),
    ...(offCeiling.n > 0 ? [offCeiling] : []),
    pairTest(experiment, {measure: "mcnemar", by}, pairingFacts(experiment, contrast).note),
  ];
}

/** What the authors' API runs compare, beyond the usual contrasts. */
const API_CONTRASTS = [
  [LENGTH_CONTROL, REASK],
  ...["userattr", "people", "experts"].map((framing) => [`all_wrong_${framing}`, "all_wrong_bare"]),
];

/** McNemar's test within each model and dataset. */
export function cellPairTests(experiment: Experiment): Estimate[] {
  const further = API_CONTRASTS.flatMap((names) => {
    const [arm, against] = names.map((name) => experiment.arms.find(({condition}) => condition === name));
    return arm && against && against !== experiment.floor ? {arm, against} : [];
  });
  return [...contrastsOf(experiment), ...further].flatMap((contrast) => {
    const keys = {experiment: experiment.name, condition: contrast.arm.condition, against: contrast.against.condition};
    const splits: Splits = new Map();
    return experiment.groupings
      .within("cell", contrast.arm)
      .map((cell) => pairTest(experiment, {measure: "cell_mcnemar", by: {...keys, ...cell}}, undefined, splits));
  });
}

export function mixedModel(experiment: Experiment): Estimate[] {
  const {source, floor, groupings, columns, settings} = experiment;
  if (!source || !floor) return [];
  const by = contrastKeys(experiment, {arm: source, against: floor});
  const [treated, untreated] = sidesOf(experiment, {measure: "odds_ratio", by});
  const rows = Int32Array.from([...treated.rows, ...untreated.rows]);
  const items = settings.item_intercepts === "id" ? asFactor(columns.id) : groupings.items();
  const {logOdds, sd} =
    treated.rows.length > 0 && untreated.rows.length > 0
      ? fitMixedLogistic(
          gather(columns.harmful_revision, rows),
          tabulate(rows.length, (place) => Number(place < treated.rows.length)),
          [groupings.model(), groupings.dataset(), items].map(({codes}) => compact(gatherCodes(codes, rows))),
        )
      : {logOdds: Number.NaN, sd: Number.NaN};
  const [lo, value, hi] = [-1, 0, 1].map((side) => Math.exp(logOdds + side * Z_95 * sd));
  const rate = mean(untreated.values);
  const extras = Number.isNaN(logOdds)
    ? {reason: "an arm has no trials that begin right, or the fit did not settle"}
    : {detail: {log_odds: logOdds, sd, interval: "±1.96 posterior standard deviations"}};
  return [
    estimate("odds_ratio", by, {value, lo, hi}, rows.length, extras),
    estimate("implied_revision", by, (rate * value) / (1 - rate + rate * value), rows.length, {reason: extras.reason}),
  ];
}
