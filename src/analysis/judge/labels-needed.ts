import {Z_95} from "../../stats/classical.js";
import {studentCritical} from "../../stats/distributions.js";
import {sum} from "../../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../../study/estimate.js";
import {formatValue} from "../../study/format.js";
import {jackknife} from "../jackknife.js";
import type {Scores} from "../scores.js";
import {labelsIn, rowsIn, type Stratum} from "./calibration.js";
import type {Judged} from "./judged.js";
import {steadiedNoise} from "./uncertainty.js";

/** With fewer labels in a cell, its interval is too wide to say much. */
export const ENOUGH_LABELS = 10;
/** Unless the setting `width` says otherwise: 10 points either way for a share, and half a standard deviation for a score. */
const USUAL_WIDTH = {share: 0.2, deviations: 0.5};

/** Further labels shrink only the labels' part of the variance. The part that the choice of items adds stays. */
export function labelsNeeded(
  {overall, scale}: Judged,
  judge: Scores,
  cell: Keys,
  strata: readonly Stratum[],
  {lo, hi, format}: Estimate,
): Estimate[] {
  if (strata.length === 0 || judge.reducer !== "mean") return [];
  const [labels, rows] = [labelsIn(strata), rowsIn(strata)];
  const isShare = overall.scale.isBinary;
  const deviation = Math.sqrt(overall.noise + (overall.slope ** 2 * overall.xx) / overall.degrees);
  const usual = isShare ? USUAL_WIDTH.share : Number((USUAL_WIDTH.deviations * deviation).toPrecision(1));
  const width = judge.settings.width ?? usual;
  if (!(width > 0)) return [];
  const noiseOf = (one: Stratum): number => {
    const rate = (one.mean * one.labels + 0.5) / (one.labels + 1);
    return overall.isYesNo ? rate * (1 - rate) : steadiedNoise(one, overall.noise);
  };
  const noise = sum(strata.map((one) => (noiseOf(one) * one.rows) / rows));
  const slope = overall.isYesNo && strata.length > 1 ? strata[1].mean - strata[0].mean : strata[0].slope;
  const {variance, degrees} = jackknife(judge.mean(judge.grid.whole, cell), judge.grid.whole.strata);
  const room = (width / 2 / studentCritical(0.05, degrees)) ** 2 - slope ** 2 * variance;
  // Even a judge that no label contradicts keeps Wilson's allowance on each side.
  const inAll = Math.ceil(
    Math.max(room > 0 ? noise / room : Infinity, isShare ? (2 * Z_95 ** 2) / width : 0, ENOUGH_LABELS),
  );
  const isReached = lo !== null && hi !== null && hi - lo <= width;
  const more = Math.max(Math.min(ENOUGH_LABELS, rows) - labels, isReached ? 0 : Math.max(1, inAll - labels));
  const unit = {unit: isShare ? "points" : "number", digits: scale.isBinary ? 0 : scale.digits} as const;
  const reason = "even a label on every row would leave the interval wider than that, so it needs more items";
  const detail = {labels, width: formatValue(width, {...format, ...unit, label: "", formula: "", counts: ""})};
  return [
    estimate("labels_needed", {outcome: judge.name, ...cell}, labels + more <= rows ? more : Number.NaN, rows, {
      reason,
      detail,
    }),
  ];
}
