import {type Remote, wrap} from "comlink";
import * as estimators from "../../../stats/index.js";
import {spawn} from "../../browser/spawn.js";
import {unlessAborted} from "../abort.js";
import {type Rows, withColumns} from "../data/rows.js";
import type {clusterIntervals, IntervalRequest} from "./intervals.js";
import {correlationRequest, meanRequest} from "./request.js";

/** Comlink releases a worker whose proxy is collected, so the two are kept together. */
type Connection = ReturnType<typeof spawn> & {compute: Remote<typeof clusterIntervals>};

function connect(): Connection {
  const spawned = spawn(import.meta.resolve("./intervals-worker.js"));
  return {...spawned, compute: wrap(spawned.worker)};
}

/** A worker that has finished waits here for the next request. */
let spare: Connection | undefined;

/** Each request has a worker to itself, because only ending the worker stops it. */
async function inWorker(request: IntervalRequest, signal?: AbortSignal): Promise<Rows> {
  const own = spare ?? connect();
  spare = undefined;
  const failure = own.died.then((cause) =>
    Promise.reject(new Error(`The worker stopped (${cause}). Run the cell again.`)),
  );
  try {
    const result = Promise.race([own.compute(request), failure]);
    const {rows, columns} = await (signal ? unlessAborted(result, signal) : result);
    spare ??= own;
    return withColumns(rows, columns);
  } finally {
    if (spare !== own) own.worker.terminate();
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
