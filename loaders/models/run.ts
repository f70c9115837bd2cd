import {EventEmitter, once} from "node:events";
import {setImmediate as settled} from "node:timers/promises";
import {user} from "../../src/study/protocol.js";
import {keysInBatches} from "./batch-ledger.js";
import {type Call, toCall} from "./call.js";
import {type Completion, isSpentThinking} from "./completion.js";
import {CallError, Endpoint} from "./endpoint.js";
import {type CollectJob, tasksOf} from "./job.js";
import {type CallPlan, makePlan, needsConsent, type PlanLine, pendingModels} from "./plan.js";
import type {Budget, Model} from "./settings.js";
import {Spending} from "./spending.js";
import type {Store} from "./store.js";
import {Vetting} from "./vetting.js";

export interface RunOptions {
  /** The models that the user has agreed to call. Others are called only if they are free and on this machine. */
  consent?: readonly Model[];
  budget?: Budget;
  /** Stops sending. Calls on their way are still stored. */
  signal?: AbortSignal;
  onWait?(): void;
  onProgress?(progress: Progress): void;
}

export interface Progress {
  stored: number;
  failed: number;
  expected: number;
  cost: number;
}

export interface RunReport extends Progress {
  /** Why calls failed or were not sent. */
  problems: string[];
}

/** Gets every missing response that it can, and stores each as it arrives. */
export function collect(jobs: readonly CollectJob[], store: Store, options: RunOptions = {}): Promise<RunReport> {
  return store.writing(async (lost) => {
    // A run that held the store before this one may have left nothing to do.
    const plan = await makePlan(jobs, store);
    const run = new Run(store, plan, options);
    return run.finish(options.signal ? AbortSignal.any([lost, options.signal]) : lost);
  }, options.onWait);
}

class Run {
  private readonly endpoints = new Map<Model, Endpoint>();
  private readonly vettings = new Map<Model, Vetting>();
  private readonly inBatches: Set<string>;
  /** Calls on their way, and those that failed, so that equal requests share one attempt. */
  private readonly sent = new Map<string, Promise<Completion | undefined>>();
  private readonly problems = new Set<string>();
  private readonly errors: unknown[] = [];
  private readonly spending: Spending;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private stored = 0;
  private failed = 0;

  constructor(
    private readonly store: Store,
    private readonly plan: CallPlan,
    private readonly options: RunOptions,
  ) {
    this.spending = new Spending(options.budget ?? {});
    for (const model of pendingModels(plan)) {
      if (needsConsent(model) && !options.consent?.includes(model)) continue;
      this.spending.requirePrice(model);
      this.endpoints.set(model, new Endpoint(model));
      const {job} = plan.lines.find((line) => line.model === model) as PlanLine;
      this.vettings.set(model, new Vetting(model, store.reportedName(job, model)));
    }
    this.inBatches = keysInBatches(store);
    if (plan.in_batches > 0) this.problems.add("The requests that are out in a batch were not sent again.");
  }

  async finish(signal: AbortSignal): Promise<RunReport> {
    const interrupt = (): void => this.stop(String(signal.reason));
    if (signal.aborted) interrupt();
    signal.addEventListener("abort", interrupt);
    const endpoints = [...this.endpoints.values()];
    try {
      const jobs = new Set(this.plan.lines.filter(({pending}) => pending).map(({job}) => job));
      for (const job of jobs) this.store.setRoomAside(job);
      await Promise.all(endpoints.map((endpoint) => this.probe(endpoint)));
      // Nothing is spent on a study that one of its models, perhaps its judge, cannot finish.
      const blocked = this.plan.lines.filter(({model, pending}) => pending && this.endpoints.get(model)?.stopped);
      for (const {job} of blocked) jobs.delete(job);
      await Promise.all([...jobs].flatMap((job) => job.settings.models.map((model) => this.work(job, model))));
    } finally {
      signal.removeEventListener("abort", interrupt);
      await Promise.all(endpoints.map((endpoint) => endpoint.close()));
    }
    if (this.errors.length > 0) throw this.errors[0];
    return {...this.progress(), problems: [...this.problems]};
  }

  private stop(reason: string): void {
    this.problems.add(reason);
    for (const endpoint of this.endpoints.values()) endpoint.stop(reason);
  }

  private stopOne(endpoint: Endpoint, reason: string): void {
    if (!endpoint.stopped) this.problems.add(`${endpoint.model.name}: ${reason}`);
    endpoint.stop(reason);
  }

  private crash(error: unknown): void {
    this.errors.push(error);
    this.stop("An error stopped the run.");
  }

  private progress(): Progress {
    const {stored, failed} = this;
    return {stored, failed, expected: Math.max(this.plan.pending, stored + failed), cost: this.spending.cost};
  }

  private async probe(endpoint: Endpoint): Promise<void> {
    const [{job, specimen}] = this.plan.lines
      .filter((line) => line.model === endpoint.model && line.specimen)
      .sort((a, b) => (b.specimen?.request.logprobs ?? 0) - (a.specimen?.request.logprobs ?? 0));
    const {temperature, topP, logprobs} = (specimen as Call).request;
    const request = {messages: [user("Say OK.")], maxTokens: 16, temperature, topP, logprobs, example: "OK"};
    const {reply} = (await this.send(endpoint, toCall(endpoint.model, request, job.settings), true)) ?? {};
    if (reply?.error) this.stopOne(endpoint, `a filter blocks even a harmless request (${reply.error.message}).`);
    // A model that thinks first is tried one call at a time, until a reply shows that its limit and its cost are in hand.
    if (reply && (isSpentThinking(reply) || this.spending.billsOnTop(endpoint.model))) endpoint.queue.concurrency = 1;
  }

  /** Starts tasks only as fast as their calls are answered, so that items finish in order and memory stays flat. */
  private async work(job: CollectJob, tested: string): Promise<void> {
    const window = 2 * [...this.endpoints.keys()].reduce((total, model) => total + model.concurrency, 1);
    let open = 0;
    const respond = (call: Call): Completion | Promise<Completion> => {
      const stored = this.store.reply(job, call);
      if (stored) return stored;
      open++;
      return new Promise((resolve) => {
        this.fetch(job, call).then((reply) => {
          if (reply) resolve(reply);
          open--;
          this.events.emit("answer");
        });
      });
    };
    const untilOpen = async (most: number): Promise<void> => {
      for (await settled(); open > most; await settled()) await once(this.events, "answer");
    };
    try {
      for (const task of tasksOf(job, tested, {respond})) {
        task().catch((error) => this.crash(error));
        await untilOpen(window);
        if ([...this.endpoints.values()].every((endpoint) => endpoint.stopped)) break;
      }
    } catch (error) {
      this.crash(error);
    }
    await untilOpen(0);
  }

  private async fetch(job: CollectJob, call: Call): Promise<Completion | undefined> {
    if (this.inBatches.has(call.key)) return undefined;
    const endpoint = this.endpoints.get(call.model);
    if (!endpoint) this.problems.add(`${call.model.name}: not in the plan that was agreed. Run the command again.`);
    if (!endpoint || endpoint.stopped) return undefined;
    const known = this.sent.get(call.key);
    if (known) return known;
    const sending = endpoint.queue.add(async () => {
      const result = await this.send(endpoint, call);
      if (result) {
        this.store.add(job, call, result.reply, result.milliseconds);
        this.sent.delete(call.key);
        this.stored++;
        const waste = this.vettings.get(call.model)?.onlyThinking(result.reply);
        if (waste) this.stopOne(endpoint, waste);
        if (!isSpentThinking(result.reply)) endpoint.queue.concurrency = call.model.concurrency;
      }
      this.options.onProgress?.(this.progress());
      return result?.reply;
    });
    const safely = sending.catch((error) => void this.crash(error));
    this.sent.set(call.key, safely);
    return safely;
  }

  private async send(endpoint: Endpoint, call: Call, isProbe = false): ReturnType<Endpoint["send"]> {
    if (endpoint.stopped) return undefined;
    if (!(await this.spending.reserve(call, isProbe))) {
      this.stop("The budget is used up.");
      return undefined;
    }
    let result: Awaited<ReturnType<Endpoint["send"]>>;
    try {
      result = await endpoint.send(call, isProbe);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      if (!isProbe) this.failed++;
      if (this.problems.size < 5 || error.message === endpoint.stopped) {
        this.problems.add(`${call.model.name}: ${error.message}`);
      }
    } finally {
      this.spending.settle(call, result?.reply);
    }
    const vetting = this.vettings.get(call.model) as Vetting;
    const objection =
      result && (vetting.otherModel(result.reply, isProbe) ?? vetting.ignoredSetting(call, result.reply));
    if (objection) this.stopOne(endpoint, objection);
    return objection ? undefined : result;
  }
}
