import {type Remote, transfer} from "comlink";
import type {Estimate} from "../study/estimate.js";
import type {StudyName} from "../study/study.js";
import type {Frame} from "../tables/frame.js";
import type {Excerpt} from "../tables/read-published.js";
import type {JobRunner, Order, Outline} from "./job-runner.js";
import {contentsOf, type Parcel, pack} from "./parcel.js";

/** A worker, in the browser or in Node. */
export interface Thread {
  runner: Remote<JobRunner>;
  /** Resolves, with the cause, if the worker dies. */
  died: Promise<string>;
  terminate(): void;
}

export interface Work extends Order {
  inputs: Record<string, Frame>;
}

/** Each job's estimates, or undefined while it is unfinished. */
export type JobResults = (Estimate[] | undefined)[];

/** More workers than this spend longer on copying inputs than they save. */
const MAX_THREADS = 8;
/** A cancelled job that runs on for longer costs more than starting a new worker. */
const GRACE_MS = 300;

class Lane {
  /** The inputs that the worker already holds. */
  held: Record<string, Frame> = {};
  /** What the jobs that it has run on those inputs share with others. */
  readonly prepared = new Set<string>();
  isAlive = true;
  private readonly waiting = new Set<(error: Error) => void>();

  constructor(private readonly thread: Thread) {
    void thread.died.then((cause) => this.close(cause));
  }

  /** Rejects if the worker ends first; its own promise would then never settle. */
  call<Result>(use: (runner: Remote<JobRunner>) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (!this.isAlive) return reject(new WorkerStopped("it had ended"));
      this.waiting.add(reject);
      use(this.thread.runner)
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  close(cause: string): void {
    this.isAlive = false;
    this.thread.terminate();
    for (const reject of this.waiting) reject(new WorkerStopped(cause));
  }
}

export class WorkerStopped extends Error {
  constructor(cause: string) {
    super(`An analysis worker stopped (${cause}). Try again, with fewer resamples if memory is short.`);
  }
}

/** The inputs that a worker lacks. */
function toSend(inputs: Record<string, Frame>, held: Record<string, Frame>): Record<string, Parcel> {
  const parcels = Object.keys(inputs)
    .filter((name) => held[name] !== inputs[name])
    .map((name) => [name, pack(inputs[name])] as const);
  return transfer(
    Object.fromEntries(parcels),
    parcels.flatMap(([, parcel]) => contentsOf(parcel)),
  );
}

/** Hands one analysis at a time to workers, a job each, until none is left. */
export class Pool {
  private readonly lanes: Lane[];
  private idle: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly spawn: () => Thread,
    cores: number,
  ) {
    this.lanes = Array.from({length: Math.max(1, Math.min(cores, MAX_THREADS))}, () => new Lane(spawn()));
  }

  /** Has the workers fetch a study's code while its tables are still loading and, if that will be a while, warm it up. */
  preload(study: string | StudyName, isIdle = false): void {
    // A failure here comes back, with its message, from the analysis itself.
    for (const lane of this.lanes) lane.call((runner) => runner.preload(study, isIdle)).catch(() => {});
  }

  run(
    work: Work,
    signal?: AbortSignal,
    onProgress?: (outline: Outline, results: JobResults) => void,
  ): Promise<{outline: Outline; results: JobResults}> {
    return this.inTurn(() => this.share(work, signal, onProgress));
  }

  /** Each worker decodes a share of the columns, which leaves this thread to the database. */
  decode({metadata, columns}: Excerpt): Promise<Frame> {
    return this.inTurn(async () => {
      const shares = this.lanes.map((_, lane) => columns.filter((_, at) => at % this.lanes.length === lane));
      const parts = await Promise.all(
        shares.map((share, lane) => this.living(lane).call((runner) => runner.decode({metadata, columns: share}))),
      );
      return {...parts[0], columns: Object.assign({}, ...parts.map((part) => part.columns))};
    });
  }

  close(): void {
    for (const lane of this.lanes) lane.close("it was closed");
  }

  private inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.idle.then(task);
    this.idle = result.catch(() => {});
    return result;
  }

  private living(index: number): Lane {
    if (!this.lanes[index].isAlive) this.lanes[index] = new Lane(this.spawn());
    return this.lanes[index];
  }

  /** The first job for which a worker need not repeat another's preparation or, if there is none, the first of all. */
  private take(lane: Lane, waiting: number[], {shares}: Outline): number {
    const has = ({prepared}: Lane, job: number): boolean => prepared.has(shares[job] as string);
    const fitting = waiting.findIndex((job) => has(lane, job) || !this.lanes.some((other) => has(other, job)));
    const [job] = waiting.splice(Math.max(0, fitting), 1);
    if (shares[job] !== undefined) lane.prepared.add(shares[job]);
    return job;
  }

  private async share(
    {inputs, ...order}: Work,
    signal?: AbortSignal,
    onProgress?: (outline: Outline, results: JobResults) => void,
  ): Promise<{outline: Outline; results: JobResults}> {
    signal?.throwIfAborted();
    const results: JobResults = [];
    const busy = new Set<Lane>();
    let waiting: number[] | undefined;
    let failed = false;
    const work = async (lane: Lane): Promise<Outline> => {
      const unsent = toSend(inputs, lane.held);
      if (Object.keys(unsent).length > 0) lane.prepared.clear();
      lane.held = inputs;
      const outline = await lane.call((runner) => runner.plan(order, Object.keys(inputs), unsent));
      waiting ??= [...outline.stages.keys()];
      while (waiting.length > 0 && !signal?.aborted && !failed) {
        const job = this.take(lane, waiting, outline);
        results[job] = await lane.call((runner) => runner.run(job));
        if (!signal?.aborted) onProgress?.(outline, results);
      }
      return outline;
    };
    const endStragglers = (): void => {
      setTimeout(() => {
        for (const lane of busy) lane.close("it was cancelled");
      }, GRACE_MS);
    };
    signal?.addEventListener("abort", endStragglers);
    const outcomes = await Promise.allSettled(
      this.lanes.map(async (_, index) => {
        const lane = this.living(index);
        busy.add(lane);
        try {
          return await work(lane);
        } catch (error) {
          failed = true;
          throw error;
        } finally {
          busy.delete(lane);
        }
      }),
    );
    signal?.removeEventListener("abort", endStragglers);
    signal?.throwIfAborted();
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    return {outline: (outcomes[0] as PromiseFulfilledResult<Outline>).value, results};
  }
}
