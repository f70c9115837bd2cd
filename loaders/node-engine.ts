import {availableParallelism} from "node:os";
import {Worker} from "node:worker_threads";
import {type Remote, wrap} from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import {Pool, type Thread} from "../src/engine/pool.js";
import type {Database} from "../src/tables/database.js";
import {messageOf} from "../src/tables/input-error.js";
import type {NodeRunner} from "./job-thread.js";
import type {ReadElsewhere} from "./read-in-parts.js";

/** Its code loads on demand, since some commands need no database. */
export async function openDatabase(): Promise<Database> {
  return (await import("./node-database.js")).startDuckDB();
}

function spawnThread(): Thread & {runner: Remote<NodeRunner>} {
  const worker = new Worker(new URL(import.meta.resolve("./job-worker.js")), {execArgv: []});
  return {
    runner: wrap<NodeRunner>(nodeEndpoint(worker)),
    died: new Promise((resolve) => {
      worker.once("error", (error) => resolve(messageOf(error)));
      worker.once("exit", (code) => resolve(`exit code ${code}`));
    }),
    terminate: () => void worker.terminate(),
  };
}

export function openPool(threads = availableParallelism()): Pool {
  return new Pool(spawnThread, threads);
}

/** The thread then ends, which gives back the memory of the part's text. */
export const readPartOnThread: ReadElsewhere = (...request) => {
  const {runner, died, terminate} = spawnThread();
  return Promise.race([runner.readPart(...request), died.then((cause) => Promise.reject(new Error(cause)))]).finally(
    terminate,
  );
};
