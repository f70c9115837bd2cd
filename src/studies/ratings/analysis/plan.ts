import type {Totalled} from "../../../stats/bootstrap.js";
import type {Estimate} from "../../../study/estimate.js";
import type {Job, Plan} from "../../../study/study.js";
import type {Frame, Labels} from "../../../tables/frame.js";
import type {RatingsSettings} from "../settings.js";
import {type Audit, auditOf, type Model, type Sample, scoredIn} from "./audit.js";
import {calibration, humanReference, screening} from "./calibration.js";
import {gains, MAIN, type Variant, variantBatches} from "./increment.js";
import {compareFormats, compareModels, compareRetests} from "./persistence.js";
import {Points} from "./points.js";
import {reconstruct, summariseReconstruction} from "./reconstruction.js";

/** Eight models' four loss columns fill one panel of the resampling kernel. */
const MODELS_PER_JOB = 8;

/** The models that have several formats. Neighbours that have them on the same items can share their resamples. */
function sharingItems(audit: Audit): Model[][] {
  const itemsOf = ({formats}: Model): Sample => audit.items(scoredIn(...formats.values()));
  const batches: Model[][] = [];
  for (const model of audit.models.filter(({formats}) => formats.size > 1)) {
    const last = batches.at(-1);
    if (last && last.length < MODELS_PER_JOB / 2 && itemsOf(last[0]) === itemsOf(model)) last.push(model);
    else batches.push([model]);
  }
  return batches;
}

export function plan(inputs: Record<string, Frame>, settings: RatingsSettings): Plan<RatingsSettings> {
  const {model_scores: scores, human_ratings: ratings} = inputs;
  const audit = auditOf(inputs, settings);
  const {models, records, intervals} = audit;
  const inBatches = (size: number): Model[][] =>
    models.flatMap((_, at) => (at % size ? [] : [models.slice(at, at + size)]));
  const batches = inBatches(MODELS_PER_JOB);
  // On small data the fits outweigh the resampling, so the headline arrives sooner from two workers.
  const headlineBatches = records.item.length < 5000 ? inBatches(MODELS_PER_JOB / 2) : batches;
  const job = (stage: string, run: () => Estimate[]): Job => ({stage, run});
  const estimatesOf = (statistics: Totalled<{estimates: Estimate[]}>[]): Estimate[] =>
    intervals.finish(statistics).flatMap(({estimates}) => estimates);

  const gainJobs = (stage: string, variants: Variant[], own = batches): Job[] =>
    own.map((batch) => job(stage, () => gains(audit, batch, variants)));
  const reconstruction = ({name, scores}: Model): ReturnType<typeof summariseReconstruction> => {
    const sample = audit.items(scoredIn(scores));
    return summariseReconstruction(audit, reconstruct(scores, sample, audit.scale), sample, {model: name});
  };
  const withPeople = (jobs: () => Job[]): Job[] => (records.item.length > 0 ? jobs() : []);

  // A filter may have taken the chosen model out.
  const shown = models.find(({name}) => name === settings.shown_model) ?? models[0];
  const points = new Points(audit, shown, (scores.columns.item as Labels).levels);

  const jobs = [
    ...withPeople(() => [
      ...gainJobs("gain", [MAIN], headlineBatches),
      ...batches.map((batch) =>
        job("calibration", () => intervals.finish(batch.map((model) => calibration(audit, model))).flat()),
      ),
      job("calibration", () => intervals.finish([humanReference(audit)]).flat()),
    ]),
    ...batches.map((batch) => job("reconstruction", () => estimatesOf(batch.map(reconstruction)))),
    ...withPeople(() => variantBatches(audit).flatMap((variants) => gainJobs("variants", variants))),
    ...(models.length > 1 ? [job("models", () => compareModels(audit))] : []),
    ...withPeople(() => [job("screening", () => screening(audit))]),
    ...sharingItems(audit).map((batch) => job("formats", () => compareFormats(audit, batch))),
    ...models
      .filter(({retests}) => retests.size > 0)
      .map((model) => job("formats", () => compareRetests(audit, model))),
    job("points", () => [...points.againstPeople(), ...points.againstBase(), ...points.acrossFormats()]),
    job("points", () => points.acrossModels()),
  ];
  const analysed = models
    .flatMap(({formats, retests}) => [...formats.values(), ...retests.values()])
    .reduce((total, {base}) => total + base.reduce((count, score) => count + Number(!Number.isNaN(score)), 0), 0);
  const excluded = [
    {table: "model_scores", reason: "after a model's second answer", count: scores.rowCount - analysed},
    {table: "human_ratings", reason: "of items that no model scored", count: ratings.rowCount - records.item.length},
  ];
  return {jobs, excluded, settings: {...audit.settings, shown_model: shown.name}};
}
