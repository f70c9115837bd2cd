import type {Plan} from "../../../study/study.js";
import type {Frame} from "../../../tables/frame.js";
import type {DistortionSettings} from "../settings.js";
import {Comparison} from "./comparison.js";
import {Corpus} from "./corpus.js";
import {withDefaults} from "./defaults.js";
import {levels, modelDeltas, modelsByDomain, pooledDeltas, spread} from "./deltas.js";
import {Joined} from "./joined.js";
import {deltasByJudge, judgeAgreement} from "./judges.js";

let last: {inputs: Record<string, Frame>; joined: Joined} | undefined;

/** A change of view leaves the whole inputs as they are, and with them all that was read from their text. */
function joined(inputs: Record<string, Frame>): Joined {
  if (!last || Object.keys(inputs).some((name) => inputs[name] !== last?.inputs[name])) {
    last = {inputs, joined: new Joined(inputs)};
  }
  return last.joined;
}

export function plan(
  inputs: Record<string, Frame>,
  given: DistortionSettings,
  whole = inputs,
): Plan<DistortionSettings> {
  const corpus = new Corpus(inputs, joined(whole));
  const settings = withDefaults(corpus, given);
  const comparison = new Comparison(corpus, settings);
  const jobs = [
    // One job, because the tests are corrected together.
    {stage: "deltas", run: () => modelDeltas(comparison)},
    {stage: "levels", run: () => levels(comparison)},
    {stage: "domains", run: () => pooledDeltas(comparison, "domain")},
    {stage: "domains", run: () => modelsByDomain(comparison)},
    {stage: "families", run: () => pooledDeltas(comparison, "family")},
    {stage: "spread", run: () => spread(comparison)},
    {stage: "judges", run: () => deltasByJudge(comparison)},
    {stage: "judges", run: () => judgeAgreement(comparison)},
  ];
  return {jobs, excluded: [...corpus.excluded, ...comparison.excluded()], settings};
}
