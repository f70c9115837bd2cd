import {setImmediate as settled} from "node:timers/promises";
import {OUTCOMES, type Outcome, type Reply, type Task} from "../../src/study/protocol.js";
import type {Call} from "./call.js";
import {supposedCompletion} from "./completion.js";
import {type CollectJob, type Driver, tasksOf} from "./job.js";
import type {Store} from "./store.js";

/** Bounds the memory that unfinished tasks hold. */
const TASKS_AT_ONCE = 64;

export interface Observer extends Pick<Driver, "emit" | "exclude"> {
  /** Once for each distinct stored response that the protocol uses. */
  onRecorded?(call: Call, reply: Reply<unknown>): void;
  /** Round 1 can be sent now. Later rounds follow from example replies, and their counts are estimates. */
  onPending?(call: Call, round: number): void;
}

export type OutcomeCounts = Record<Outcome, number>;

export function noOutcomes(): OutcomeCounts {
  return Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as OutcomeCounts;
}

/**
 * Runs a protocol against the store alone. Rows come from stored responses only. Entries that share `seen` count a
 * call that they have in common once.
 */
export async function replay(
  job: CollectJob,
  store: Store,
  observer: Observer,
  seen = new Set<string>(),
): Promise<void> {
  let round = 1;
  let waiting: (() => void)[] = [];
  const isNew = ({key}: Call): boolean => seen.size < seen.add(key).size;
  const driver: Driver = {
    respond(call) {
      const stored = store.reply(job, call);
      if (stored) return stored;
      // Calls that follow from the same example look alike, but would differ after real replies.
      if (round > 1 || isNew(call)) observer.onPending?.(call, round);
      return new Promise((resolve) => waiting.push(() => resolve(supposedCompletion(call.request))));
    },
    onReply(call, reply) {
      // Supposed replies arrive only after round 1.
      if (round === 1 && isNew(call)) observer.onRecorded?.(call, reply);
    },
    emit: (table, row) => round === 1 && observer.emit?.(table, row),
    exclude: (table, reason) => round === 1 && observer.exclude?.(table, reason),
  };
  const run = async (tasks: Task[]): Promise<void> => {
    const errors: unknown[] = [];
    for (const task of tasks) task().catch((error) => errors.push(error));
    // Tasks wait on nothing but `ask`, so after one turn of the event loop each has ended or lacks a response.
    await settled();
    while (waiting.length > 0 && errors.length === 0) {
      round++;
      const answers = waiting;
      waiting = [];
      for (const answer of answers) answer();
      await settled();
    }
    round = 1;
    if (errors.length > 0) throw errors[0];
  };
  for (const model of job.settings.models) {
    const tasks: Task[] = [];
    for (const task of tasksOf(job, model, driver)) {
      if (tasks.push(task) === TASKS_AT_ONCE) await run(tasks.splice(0));
    }
    await run(tasks);
  }
}
