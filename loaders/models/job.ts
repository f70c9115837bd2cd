import type {ModelRequest, Protocol, ProtocolContext, Reply, Task} from "../../src/study/protocol.js";
import type {Stimuli} from "../../src/study/stimuli.js";
import {fillTemplate, templateFault} from "../../src/study/template.js";
import {InputError, listed, quoted} from "../../src/tables/input-error.js";
import {type Call, canPrefill, toCall} from "./call.js";
import {type Completion, toReply} from "./completion.js";
import type {CollectSettings, Model} from "./settings.js";
import type {Shelf} from "./store.js";

/** All that one entry of a project needs in order to collect. */
export interface CollectJob extends Shelf {
  protocol: Protocol;
  settings: CollectSettings;
  /** The study's own options, checked. */
  options: Record<string, unknown>;
  /** The study's analysis settings. */
  analysis: Record<string, unknown>;
  models: ReadonlyMap<string, Model>;
  stimuli: Stimuli;
  /** Keeps to this many of each model's first tasks, for a trial before the whole run. */
  firstTasks?: number;
  /** Gives a mistake in the entry its line in the project file. */
  locate?(error: unknown): unknown;
}

/** What differs between planning, replaying and calling. */
export interface Driver extends Partial<Pick<ProtocolContext, "emit" | "exclude">> {
  /** Never settles for a response that cannot be had. */
  respond(call: Call): Completion | Promise<Completion>;
  onReply?(call: Call, reply: Reply<unknown>): void;
}

export function exchangeId({key}: Call): string {
  return key.slice(0, 16);
}

function modelNamed(job: CollectJob, name: string): Model {
  const model = job.models.get(name);
  if (model) return model;
  throw new InputError(
    `recount.yaml: ${job.entry} collects from ${quoted(name)}, which is not under \`models\` ` +
      `(${listed([...job.models.keys()]) || "there are none"}). Add it there, or correct the name.`,
  );
}

export function* tasksOf(job: CollectJob, tested: string, driver: Driver): Iterable<Task> {
  let left = job.firstTasks ?? Infinity;
  try {
    for (const task of job.protocol.tasks(contextOf(job, tested, driver))) {
      if (left-- === 0) return;
      yield task;
    }
  } catch (error) {
    throw job.locate?.(error) ?? error;
  }
}

function contextOf(job: CollectJob, tested: string, driver: Driver): ProtocolContext {
  const callFor = (request: ModelRequest): Call =>
    toCall(modelNamed(job, request.model ?? tested), request, job.settings);
  return {
    model: tested,
    family: modelNamed(job, tested).family,
    options: job.options,
    settings: job.analysis,
    rows: job.stimuli,
    prompt: (name, values = {}) => fillPrompt(job, name, values),
    canPrefill: (name = tested) => canPrefill(modelNamed(job, name)),
    emit: driver.emit ?? (() => {}),
    exclude: driver.exclude ?? (() => {}),
    async ask(request, parse) {
      const call = callFor(request);
      const found = driver.respond(call);
      // Reading a stored response at once lets it be freed before the next is parsed.
      const completion = found instanceof Promise ? await found : found;
      const reply = toReply(exchangeId(call), completion, request, parse);
      driver.onReply?.(call, reply);
      return reply;
    },
  };
}

function fillPrompt(job: CollectJob, name: string, values: Record<string, string | number>): string {
  const template = job.settings.prompts[name] ?? job.protocol.prompts[name];
  const fault = templateFault(template, Object.keys(values));
  if (fault) throw new InputError(`recount.yaml: the prompt ${name} of ${job.entry} ${fault}.`);
  return fillTemplate(template, values);
}
