import * as estimators from "../../../stats/index.js";
import {type Connection, connect, unlessAborted} from "../../browser/spawn.js";
import {type Rows, withColumns} from "../data/rows.js";
import type {clusterIntervals, IntervalRequest} from "./intervals.js";
import {correlationRequest, meanRequest} from "./request.js";

/** A worker that has finished waits here for the next request. */
let spare: Connection<typeof clusterIntervals> | undefined;

/** Each request has a worker to itself, because only ending the worker stops it. */
async function inWorker(request: IntervalRequest, signal?: AbortSignal): Promise<Rows> {
  const own =
    spare ??
    connect<typeof clusterIntervals>(import.meta.resolve("./intervals-worker.js"), "worker", "Run the cell again.");
  spare = undefined;
  try {
    const result = own.call((compute) => compute(request));
    const {rows, columns} = await (signal ? unlessAborted(result, signal) : result);
    spare ??= own;
    return withColumns(rows, columns);
  } finally {
    if (spare !== own) own.end();
  }
}

interface OnRows {
  /** The mean of a column, with its 95% interval over whole clusters. */
  meanInterval(...given: Parameters<typeof meanRequest>): Promise<Rows>;
  /** Pearson's r between two columns, with its 95% interval over whole clusters. */
  correlationInterval(...given: Parameters<typeof correlationRequest>): Promise<Rows>;
}

/** Recount's estimators: the studies' own, which take typed arrays, and two that take rows and that `signal` stops. */
export function statsUntil(signal?: AbortSignal): typeof estimators & OnRows {
  const onRows: OnRows = {
    meanInterval: async (rows, options) => inWorker(meanRequest(rows, options), signal),
    correlationInterval: async (rows, options) => inWorker(correlationRequest(rows, options), signal),
  };
  // Inherited, not copied: in a split bundle, esbuild leaves the getter of an inlined constant dangling.
  return Object.assign(Object.create(estimators), onRows);
}

export const stats = statsUntil();
