import {getOrAdd} from "../../src/tables/get-or-add.js";
import {keysInBatches} from "./batch-ledger.js";
import {type Call, costOf, estimateTokens} from "./call.js";
import type {CollectJob} from "./job.js";
import {noOutcomes, type OutcomeCounts, replay} from "./replay.js";
import {isLoopback, type Model} from "./settings.js";
import type {Store} from "./store.js";

export interface Totals {
  recorded: number;
  /** All calls still to make. Those that wait on earlier answers are estimated. */
  pending: number;
  /** The pending calls that can be sent now. */
  ready: number;
  /** The pending calls that are in a batch whose results have not been read. They are not sent again. */
  in_batches: number;
  input_tokens: number;
  /** If every reply runs to its limit. */
  output_tokens: number;
  /** Null if a model with pending calls has no price. */
  cost: number | null;
}

/** One model's part in one entry. */
export interface PlanLine extends Totals {
  job: CollectJob;
  model: Model;
  rounds: number;
  outcomes: OutcomeCounts;
  /** The most demanding pending call, which the probe imitates. */
  specimen?: Call;
}

export interface CallPlan extends Totals {
  lines: PlanLine[];
  /** Where a model has no responses yet: stored ones under names that the project no longer has, counted by name. */
  unclaimed: Record<string, number>;
}

const NOTHING: Totals = {recorded: 0, pending: 0, ready: 0, in_batches: 0, input_tokens: 0, output_tokens: 0, cost: 0};

export async function makePlan(jobs: readonly CollectJob[], store: Store): Promise<CallPlan> {
  const lines: PlanLine[] = [];
  const seen = new Set<string>();
  const inBatches = keysInBatches(store);
  for (const job of jobs) {
    const byModel = new Map<Model, PlanLine>();
    const lineOf = ({model}: Call): PlanLine =>
      getOrAdd(byModel, model, () => ({...NOTHING, job, model, rounds: 0, outcomes: noOutcomes()}));
    const onRecorded = (call: Call, {outcome}: {outcome: keyof OutcomeCounts}): void => {
      const line = lineOf(call);
      line.recorded++;
      line.outcomes[outcome]++;
    };
    const onPending = (call: Call, round: number): void => {
      const line = lineOf(call);
      const tokens = estimateTokens(call);
      line.pending++;
      line.rounds = Math.max(line.rounds, round);
      if (round === 1 && inBatches.has(call.key)) return void line.in_batches++;
      if (round === 1) line.ready++;
      line.input_tokens += tokens.input;
      line.output_tokens += tokens.output;
      line.cost = call.model.price ? (line.cost ?? 0) + costOf(call.model, tokens) : null;
      if (!line.specimen || (call.request.logprobs ?? 0) > (line.specimen.request.logprobs ?? 0)) line.specimen = call;
    };
    await replay(job, store, {onRecorded, onPending}, seen);
    lines.push(...byModel.values());
  }
  const plan: CallPlan = {...NOTHING, lines, unclaimed: unclaimedResponses(lines, store)};
  for (const line of lines) {
    for (const name of ["recorded", "pending", "ready", "in_batches", "input_tokens", "output_tokens"] as const) {
      plan[name] += line[name];
    }
    plan.cost = plan.cost === null || line.cost === null ? null : plan.cost + line.cost;
  }
  return plan;
}

function unclaimedResponses(lines: readonly PlanLine[], store: Store): CallPlan["unclaimed"] {
  const counts = lines
    .filter(({recorded}) => recorded === 0)
    .flatMap(({job}) => {
      const names = [...job.models.values()].flatMap(({name, formerly}) => [name, formerly]);
      return [...store.countsByModel(job)].filter(([name]) => !names.includes(name));
    });
  return Object.fromEntries(counts);
}

export function pendingModels(plan: CallPlan): Model[] {
  return [...new Set(plan.lines.filter((line) => line.specimen).map((line) => line.model))];
}

/** A key or a price on a loopback address suggests a proxy to a paid service, as Ollama is for a cloud model. */
export function needsConsent({name, id = name, url, key, price}: Model): boolean {
  return (
    !isLoopback(url) ||
    /[:-]cloud$/.test(id) ||
    key !== undefined ||
    (price !== undefined && price.input + price.output > 0)
  );
}
