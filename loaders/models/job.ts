import type {ModelRequest, Outcome, Protocol, ProtocolContext, Task} from "../../src/study/protocol.js";
import type {Stimuli} from "../../src/study/stimuli.js";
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
}

/** What differs between planning, replaying and calling. */
export interface Driver extends Partial<Pick<ProtocolContext, "emit" | "exclude">> {
  /** Never settles for a response that cannot be had. */
  respond(call: Call): Completion | Promise<Completion>;
  onOutcome?(call: Call, outcome: Outcome): void;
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

export function tasksOf(job: CollectJob, tested: string, driver: Driver): Iterable<Task> {
  const callFor = (request: ModelRequest): Call =>
    toCall(modelNamed(job, request.model ?? tested), request, job.settings);
  return job.protocol.tasks({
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
      driver.onOutcome?.(call, reply.outcome);
      return reply;
    },
  });
}

/** Text and slots in turn: `{{name}}`, or `{name}`, which is text unless it is a slip for a slot. */
const templates = new Map<string, string[]>();

/** One pass, so that a slot inside an item's text or a model's answer stays as it is. */
function fillPrompt(job: CollectJob, name: string, values: Record<string, string | number>): string {
  const template = job.settings.prompts[name] ?? job.protocol.prompts[name];
  let parts = templates.get(template);
  if (!parts) {
    parts = template.split(/(\{\{\s*(\w+)\s*\}\}|\{(\w+)\})/);
    templates.set(template, parts);
  }
  let filled = parts[0];
  for (let at = 1; at < parts.length; at += 4) {
    const [whole, slot, bare, after] = parts.slice(at, at + 4);
    if (Object.hasOwn(values, slot ?? bare) === (slot === undefined)) {
      const slots = Object.keys(values).map((known) => `{{${known}}}`);
      throw new InputError(
        `recount.yaml: the prompt ${name} of ${job.entry} has ${whole}. Its slots are: ${listed(slots) || "none"}.`,
      );
    }
    filled += (slot ? values[slot] : whole) + after;
  }
  return filled;
}
