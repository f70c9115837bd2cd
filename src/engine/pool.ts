import {type Remote, transfer} from "comlink";
import type {Estimate} from "../study/estimate.js";
import type {StudyName} from "../study/study.js";
import {type Frame, isLabels} from "../tables/frame.js";
import type {JobRunner, Order, Outline} from "./job-runner.js";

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
  isAlive = true;
  private readonly waiting = new Set<(error: Error) => void>();

  constructor(private readonly thread: Thread) {
    void thread.died.then((cause) => this.close(cause));
  }

  /** Rejects if the worker ends first; its own promise would then never settle. */
  call<Result>(use: (runner: Remote<JobRunner>) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (!this.isAlive) return reject(stopped("it had ended"));
      this.waiting.add(reject);
      use(this.thread.runner)
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  close(cause: string): void {
    this.isAlive = false;
    this.thread.terminate();
    for (const reject of this.waiting) reject(stopped(cause));
  }
}

function stopped(cause: string): Error {
  return new Error(`An analysis worker stopped (${cause}). Try again, with fewer resamples if memory is short.`);
}

/** The inputs that a worker lacks. Handing over a copy of each column takes half the time that posting it would. */
function toSend(inputs: Record<string, Frame>, held: Record<string, Frame>): Record<string, Frame | null> {
  const buffers: ArrayBufferLike[] = [];
  const copied = <Values extends Int32Array | Float64Array>(values: Values): Values => {
    const copy = values.slice() as Values;
    buffers.push(copy.buffer);
    return copy;
  };
  const frames = Object.entries(inputs).map(([name, frame]) => {
    if (held[name] === frame) return [name, null];
    const columns = Object.entries(frame.columns).map(([header, column]) => [
      header,
      isLabels(column) ? {levels: column.levels, codes: copied(column.codes)} : copied(column),
    ]);
    return [name, {rowCount: frame.rowCount, columns: Object.fromEntries(columns)}];
  });
  return transfer(Object.fromEntries(frames), buffers as Transferable[]);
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
    const run = this.idle.then(() => this.share(work, signal, onProgress));
    this.idle = run.catch(() => {});
    return run;
  }

  close(): void {
    for (const lane of this.lanes) lane.close("it was closed");
  }

  private async share(
    {inputs, ...order}: Work,
    signal?: AbortSignal,
    onProgress?: (outline: Outline, results: JobResults) => void,
  ): Promise<{outline: Outline; results: JobResults}> {
    signal?.throwIfAborted();
    const results: JobResults = [];
    const busy = new Set<Lane>();
    let next = 0;
    let failed = false;
    const work = async (lane: Lane): Promise<Outline> => {
      const unsent = toSend(inputs, lane.held);
      lane.held = inputs;
      const outline = await lane.call((runner) => runner.plan(order, unsent));
      while (next < outline.stages.length && !signal?.aborted && !failed) {
        const job = next++;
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
        if (!this.lanes[index].isAlive) this.lanes[index] = new Lane(this.spawn());
        const lane = this.lanes[index];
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
