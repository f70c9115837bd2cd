import {resolveSettings} from "../../src/study/settings.js";
import type {Stimuli} from "../../src/study/stimuli.js";
import type {Study} from "../../src/study/study.js";
import {InputError, listed, quoted} from "../../src/tables/input-error.js";
import type {EntrySpec} from "../project-schema.js";
import type {CollectJob} from "./job.js";
import {type Model, type ModelSettings, resolveModel} from "./settings.js";

export const STORE_FOLDER = "responses";

/** `movedTo` gives other addresses for some of the models, by name. */
export function resolveModels(
  models: Record<string, ModelSettings>,
  movedTo = new Map<string, string>(),
): Map<string, Model> {
  return new Map(
    Object.entries(models).map(([name, settings]) => [name, resolveModel(name, settings, movedTo.get(name))]),
  );
}

/** Checks an entry's `collect:` against its study's protocol. */
export function toJob(study: Study, spec: EntrySpec, models: ReadonlyMap<string, Model>, stimuli: Stimuli): CollectJob {
  const {protocol} = study;
  const fail = (problem: string): InputError =>
    new InputError(`recount.yaml, \`collect\` of ${spec.name}: ${problem}.`);
  if (!protocol || !spec.collect) throw fail(`the ${study.id} study cannot collect. Give it \`sources\` instead`);
  const {models: tested, run, prompts, body, ...own} = spec.collect;
  const requireKnown = (given: object, known: object, what: string): void => {
    const unknown = Object.keys(given).find((name) => !Object.hasOwn(known, name));
    if (unknown) throw fail(`there is no ${what} ${quoted(unknown)}. The study has: ${listed(Object.keys(known), 40)}`);
  };
  requireKnown(prompts, protocol.prompts, "prompt");
  requireKnown(own, protocol.options.shape, "option");
  const options = protocol.options.safeParse(own);
  if (!options.success) throw fail(`${options.error.issues[0].path.join(".")}: ${options.error.issues[0].message}`);
  const settings = {models: [...new Set(tested)], run, prompts, body};
  const analysis = resolveSettings(study, spec.preset, spec.settings);
  const {name: entry, locate} = spec;
  return {entry, run, protocol, settings, options: options.data, analysis, models, stimuli, locate};
}
