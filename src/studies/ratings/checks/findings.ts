import {type Estimate, select} from "../../../study/estimate.js";
import {aboveZero, howMany, ranked, type Sentence, say, span} from "../../../study/sentence.js";
import type {RatingsSettings} from "../settings.js";

type Finding = (drawn: Estimate[], all: readonly Estimate[], settings: RatingsSettings) => Sentence;

const fixed = (estimates: readonly Estimate[], measure: string): Estimate[] =>
  ranked(select(estimates, {measure, rule: "fixed"}));

export const seeds: Finding = (drawn) => {
  const spreads = fixed(drawn, "seed_gain");
  if (spreads.length === 0) return ["No other seed has been tried yet."];
  const flips = spreads.filter(({lo, hi}) => Math.sign(lo as number) !== Math.sign(hi as number));
  return say`Over ${Number(spreads[0].detail?.repeats)} other fold seeds, the median fixed gain is ${span(spreads)}, and the seed alone decides its sign for ${howMany(flips.length, spreads.length, "model")}.`;
};

export const refits: Finding = (drawn) => {
  const [frozen, refitted] = [fixed(drawn, "gain"), fixed(drawn, "refit_gain")];
  if (refitted.length === 0) return ["No resample has been refitted yet."];
  return say`Over ${Number(refitted[0].detail?.repeats)} refits, the median fixed gain is ${span(refitted)}; its range is above zero for ${howMany(refitted.filter(aboveZero).length, refitted.length, "model")}, and the usual interval for ${frozen.filter(aboveZero).length}.`;
};

export const simultaneous: Finding = (drawn) => {
  const [alone, together] = [fixed(drawn, "gain"), fixed(drawn, "simultaneous_gain")];
  return say`Judged together, the fixed gain is above zero for ${howMany(together.filter(aboveZero).length, together.length, "model")}; judged one at a time, for ${alone.filter(aboveZero).length}.`;
};

export const equivalence: Finding = (drawn, _, {margin}) => {
  const bounds = ranked(select(drawn, {measure: "gain_bound"}));
  const under = bounds.filter(({value}) => value < (margin as number));
  const verdict =
    margin === undefined
      ? "; no equivalence margin is set"
      : `, which is under the margin of ${margin}% for ${howMany(under.length, bounds.length, "model")}`;
  return say`With 95% confidence, the fixed gain is at most ${span(bounds)}${verdict}.`;
};

export const power: Finding = (_, all, {margin}) => {
  const [own, ...larger] = select(all, {measure: "detectable_gain"});
  const now =
    own.value === null
      ? say`With its ${own.by.raters}, this design detects none of the planted gains four times in five`
      : say`With its ${own.by.raters}, this design detects a gain of ${own} four times in five`;
  const more = larger.flatMap((one) => (one.value === null ? [] : say`; with ${one.by.raters}, ${one}`));
  const enough = [own, ...larger].find(({value}) => value !== null && value <= (margin as number));
  const tried = (larger.at(-1) ?? own).by.raters;
  const need =
    margin === undefined ? "" : `; the margin of ${margin}% needs ${enough?.by.raters ?? `more than ${tried}`}`;
  return say`${now}${more}${need}.`;
};
