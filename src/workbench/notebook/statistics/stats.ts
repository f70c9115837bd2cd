import {wrap} from "comlink";
import * as estimators from "../../../stats/index.js";
import {spawn} from "../../browser/spawn.js";
import {unlessAborted} from "../abort.js";
import {type Rows, withColumns} from "../data/rows.js";
import type {clusterIntervals, IntervalRequest} from "./intervals.js";
import {correlationRequest, meanRequest} from "./request.js";

/** A worker that has finished waits here for the next request. */
let spare: ReturnType<typeof spawn> | undefined;

/** Each request has a worker to itself, because only ending the worker stops it. */
async function inWorker(request: IntervalRequest, signal?: AbortSignal): Promise<Rows> {
  const own = spare ?? spawn(import.meta.resolve("./intervals-worker.js"));
  spare = undefined;
  const failure = own.died.then((cause) =>
    Promise.reject(new Error(`The worker stopped (${cause}). Run the cell again.`)),
  );
  try {
    const result = Promise.race([wrap<typeof clusterIntervals>(own.worker)(request), failure]);
    const {rows, columns} = await (signal ? unlessAborted(result, signal) : result);
    spare ??= own;
    return withColumns(rows, columns);
  } finally {
    if (spare !== own) own.worker.terminate();
  }
}

interface OnRows {
  /** The mean of a column, with its 95% cluster bootstrap interval. */
  meanInterval(...given: Parameters<typeof meanRequest>): Promise<Rows>;
  /** Pearson's r between two columns, with its 95% cluster bootstrap interval. */
  correlationInterval(...given: Parameters<typeof correlationRequest>): Promise<Rows>;
}

/** Recount's estimators: the studies' own, which take typed arrays, and two that take rows and that `signal` stops. */
export function statsUntil(signal?: AbortSignal): typeof estimators & OnRows {
  return {
    ...estimators,
    meanInterval: async (rows, options) => inWorker(meanRequest(rows, options), signal),
    correlationInterval: async (rows, options) => inWorker(correlationRequest(rows, options), signal),
  };
}

export const stats = statsUntil();
