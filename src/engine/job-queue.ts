import type {Job} from "../study/study.js";

/** An analysis's jobs, by their numbers, as workers take them. */
export class JobQueue {
  private readonly waiting: number[];
  /** For each thing that jobs share, the workers that have prepared it. */
  private readonly prepared = new Map<string, object[]>();

  constructor(private readonly shares: readonly Job["shares"][]) {
    this.waiting = [...shares.keys()];
  }

  get isEmpty(): boolean {
    return this.waiting.length === 0;
  }

  /** The first job for which the worker need not repeat another's preparation or, if there is none, the first of all. */
  takeFor(worker: object): number {
    const preparers = (job: number): object[] | undefined => this.prepared.get(this.shares[job] as string);
    const fitting = this.waiting.findIndex((job) => preparers(job)?.includes(worker) ?? true);
    const [job] = this.waiting.splice(Math.max(0, fitting), 1);
    const shared = this.shares[job];
    if (shared !== undefined) this.prepared.set(shared, [...new Set(preparers(job)).add(worker)]);
    return job;
  }
}
