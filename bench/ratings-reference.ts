import {addressOf, type Estimate, type Keys} from "../src/study/estimate.js";

/** Sets Recount's estimates beside the output of numpy/ratings.py. */

// biome-ignore lint/suspicious/noExplicitAny: the reference's nested JSON
type Json = any;

interface Expected {
  measure: string;
  by: Keys;
  number: number | null | {est: number | null; lo: number | null; hi: number | null};
  /** Fields of the estimate, or of its detail, that must be equal. */
  exact: Record<string, unknown>;
}

const POINT_TOLERANCE = 1e-8;
const each = (object: Json): [string, Json][] => Object.entries(object ?? {});

function flatten(reference: Json): Expected[] {
  const all: Expected[] = [];
  const add = (measure: string, by: Keys, number: Expected["number"], exact = {}): void =>
    void all.push({measure, by, number, exact});
  const reconstruction = (prefix: string, by: Keys, own: Json, n?: number): void => {
    for (const predictor of ["selected", "affine"]) {
      const exact = {n, chosen: predictor === "selected" ? own.chosen : undefined};
      add(`${prefix}reconstruction_r2`, {...by, predictor}, own[predictor].r2, exact);
      add(`${prefix}reconstruction_rmse`, {...by, predictor}, own[predictor].rmse, exact);
    }
    add(`${prefix}reconstruction_rmse`, {...by, predictor: "constant"}, own.constant_rmse);
    add(`${prefix}within_share`, by, own.within_share);
  };
  const increment = (prefix: string, by: Keys, own: Json): void => {
    for (const rule of ["fixed", "selected"]) {
      add(`${prefix}gain`, {...by, rule}, own[rule].gain, {n: own.records, participants: own.participants});
      ["baseline", "extended"].forEach((predictors, set) => {
        add(`${prefix}risk`, {...by, rule, predictors}, own[rule][`mse${set}`], {chosen: own[rule][`chosen${set}`]});
      });
    }
  };

  const {items, one_reader, noise} = reference.human_reference;
  for (const question of ["base", "focal"])
    add("one_reader_mse", {question}, one_reader[`${question}_mse`], {n: items});
  for (const [part, number] of each(noise)) add("noise_diagnostic", {part}, number, {n: items});
  for (const [model, own] of each(reference.models)) {
    reconstruction("", {model}, own.reconstruction);
    for (const [variant, result] of each(own.increment)) increment("", {model, variant}, result);
    for (const calibration of ["raw", "offset", "affine"]) {
      for (const question of ["base", "focal"]) {
        add("calibration_mse", {model, question, calibration}, own.calibration[calibration][`${question}_mse`]);
        add("calibration_ratio", {model, question, calibration}, own.calibration[calibration][`${question}_ratio`]);
      }
      add("calibration_difference", {model, calibration}, own.calibration[calibration].focal_minus_base);
    }
    add("calibration_mse", {model, calibration: "constant"}, own.calibration.constant_mse);
    for (const measure of ["removed_by_affine", "matched_by_constant"]) add(measure, {model}, own.calibration[measure]);
    for (const question of ["base", "focal"]) add("screening_lift", {model, question}, own.screening[question]);
    add("screening_difference", {model}, own.screening.base_minus_focal);
  }
  for (const [model, own] of each(reference.formats)) {
    for (const [format, result] of each(own.by_format)) {
      reconstruction("format_", {model, format}, result.reconstruction, own.items);
      increment("format_", {model, format}, result.increment);
    }
    for (const [format, {persistence, changed, difference}] of each(own.versus_reference)) {
      for (const [kind, number] of each(persistence)) add("residual_correlation", {model, format, kind}, number);
      for (const [question, number] of each(changed)) add("answers_changed", {model, format, question}, number);
      add("format_r2_difference", {model, format}, difference.r2);
      for (const rule of ["fixed", "selected"])
        add("format_gain_difference", {model, format, rule}, difference[`${rule}_gain`]);
    }
  }
  const {pairs, median, cross_family} = reference.cross_model ?? {};
  for (const [pair, number] of each(pairs)) {
    const [model, other] = pair.split("|");
    add("cross_model_correlation", {model, other}, number);
  }
  if (each(pairs).length > 0) add("cross_model_summary", {statistic: "median"}, median);
  for (const end of cross_family?.pairs > 0 ? ["min", "max"] : []) {
    add("cross_model_summary", {statistic: `cross_family_${end}`}, cross_family[end], {n: cross_family.pairs});
  }
  return all;
}

/**
 * Points must be within 1e-8, and counts and chosen predictors equal. The two sides draw different resamples, so each
 * interval end must be within 10% of the interval's width, and 95% of them within 5%. The reference has only
 * percentile intervals, so under the jackknife only points are compared.
 */
export function compareWithReference(
  reference: Json,
  estimates: readonly Estimate[],
): {checked: number; faults: string[]} {
  const found = new Map(estimates.map((one) => [addressOf(one), one]));
  const expected = flatten(reference);
  const isJackknifed = estimates.some(({detail}) => detail?.interval !== undefined);
  const faults: string[] = [];
  const isClose: boolean[] = [];
  const within = (ours: number | null, theirs: number | null, slack = 0): boolean =>
    ours === null || theirs === null ? ours === theirs : Math.abs(ours - theirs) <= slack + POINT_TOLERANCE;
  for (const {number, exact, ...address} of expected) {
    const ours = found.get(addressOf(address));
    const theirs = typeof number === "object" && number !== null ? number : {est: number, lo: undefined, hi: undefined};
    const fault = (field: string, own: unknown, other: unknown): void =>
      void faults.push(`${addressOf(address)} ${field}: ${own}, but the reference has ${other}`);
    if (!ours) {
      fault("value", "absent", theirs.est);
      continue;
    }
    if (!within(ours.value, theirs.est)) fault("value", ours.value, theirs.est);
    for (const [field, value] of Object.entries(exact)) {
      const own = field === "n" ? ours.n : ours.detail?.[field];
      if (value !== undefined && String(own) !== String(value)) fault(field, own, value);
    }
    if (isJackknifed || theirs.lo === undefined || theirs.hi === undefined) continue;
    const width = (theirs.hi ?? 0) - (theirs.lo ?? 0);
    for (const end of ["lo", "hi"] as const) {
      if (!within(ours[end], theirs[end], 0.1 * width)) fault(end, ours[end], theirs[end]);
      isClose.push(within(ours[end], theirs[end], 0.05 * width));
    }
  }
  const close = isClose.filter(Boolean).length;
  if (close < 0.95 * isClose.length) faults.push(`Only ${close} of ${isClose.length} interval ends are within 5%`);
  return {checked: expected.length, faults};
}
