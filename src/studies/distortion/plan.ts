import type {Frame} from "../../tables/frame.js";
import type {Plan} from "../study.js";
import {Comparison, withDefaults} from "./comparison.js";
import {Corpus} from "./corpus.js";
import {levels, modelDeltas, modelsByDomain, pooledDeltas, spread} from "./deltas.js";
import {deltasByJudge, judgeAgreement} from "./judges.js";
import type {DistortionSettings} from "./settings.js";

let last: {inputs: Record<string, Frame>; corpus: Corpus} | undefined;

/** A change of setting or a correction leaves the inputs as they are, and with them all that was read from their text. */
function corpusOf(inputs: Record<string, Frame>): Corpus {
  if (!last || Object.keys(inputs).some((name) => inputs[name] !== last?.inputs[name])) {
    last = {inputs, corpus: new Corpus(inputs)};
  }
  return last.corpus;
}

export function plan(inputs: Record<string, Frame>, given: DistortionSettings): Plan<DistortionSettings> {
  const corpus = corpusOf(inputs);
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
