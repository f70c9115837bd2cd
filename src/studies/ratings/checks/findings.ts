import {type Estimate, select} from "../../../study/estimate.js";
import {aboveZero, howMany, ranked, say, sentences, span, upTo} from "../../../study/sentence.js";
import type {Finding} from "../findings.js";

const fixed = (estimates: readonly Estimate[], measure: string): Estimate[] =>
  ranked(select(estimates, {measure, rule: "fixed"}));

const clear = (gains: Estimate[]): string => howMany(gains.filter(aboveZero).length, gains.length, "model");

export const seeds: Finding = (drawn) => {
  const spreads = fixed(drawn, "seed_gain");
  if (spreads.length === 0) return ["No other seed has been tried yet."];
  const flips = spreads.filter(({lo, hi}) => Math.sign(lo as number) !== Math.sign(hi as number));
  return sentences(
    say`Which items happen to be held out together decides the sign of the gain for ${howMany(flips.length, spreads.length, "model")}.`,
    say`Over ${Number(spreads[0].detail?.repeats)} other such splits, the median gain of straight-line predictors is ${span(spreads)}.`,
  );
};

export const refits: Finding = (drawn) => {
  const [frozen, refitted] = [fixed(drawn, "gain"), fixed(drawn, "refit_gain")];
  if (refitted.length === 0) return ["No resample has been refitted yet."];
  return sentences(
    say`When the predictors are fitted anew in each resample, the gain is clearly above zero for ${clear(refitted)},
      against ${clear(frozen)} by the usual interval.`,
    say`Over ${Number(refitted[0].detail?.repeats)} such fits, its median is ${span(refitted)}.`,
  );
};

export const simultaneous: Finding = (drawn) => {
  const [alone, together] = [fixed(drawn, "gain"), fixed(drawn, "simultaneous_gain")];
  if (!together.some(({lo}) => lo !== null)) return [];
  return say`After allowing for the number of models, the gain is clearly above zero for ${clear(together)}.
    Judged one at a time, it is for ${clear(alone)}.`;
};

export const equivalence: Finding = (drawn, _, {margin}) => {
  const bounds = ranked(select(drawn, {measure: "gain_bound"}));
  if (bounds.length === 0) return ["These data set no upper limit on the gain."];
  const under = howMany(bounds.filter(({value}) => value < (margin as number)).length, bounds.length, "model");
  return sentences(
    say`With 95% confidence, a model's gain is no larger than its upper limit, which is ${upTo(bounds)}.`,
    margin === undefined
      ? ["To judge whether that is small, set the smallest gain that would matter under Settings."]
      : say`That rules out a gain of ${margin}%, the smallest that would matter, for ${under}.`,
  );
};

export const power: Finding = (_, all, {margin}) => {
  const [own, ...larger] = select(all, {measure: "detectable_gain"});
  if (!own) return [];
  const enough = [own, ...larger].find(({value}) => value !== null && value <= (margin as number));
  return sentences(
    own.value === null
      ? say`With its ${own.by.raters}, this design would not reliably detect any of the gains that were planted.`
      : say`With its ${own.by.raters}, this design would detect a gain of ${own} four times in five.`,
    ...larger.map((one) => say`With ${one.by.raters}, it would detect ${one}.`),
    margin !== undefined &&
      say`A gain of ${margin}% needs ${enough?.by.raters ?? `more than ${(larger.at(-1) ?? own).by.raters}`}.`,
  );
};
