import {availableParallelism} from "node:os";
import {Worker} from "node:worker_threads";
import {wrap} from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import type {JobRunner} from "../src/engine/job-runner.js";
import {Pool, type Thread} from "../src/engine/pool.js";
import type {Database} from "../src/tables/database.js";
import {messageOf} from "../src/tables/input-error.js";

/** Its code loads on demand, since some commands need no database. */
export async function openDatabase(): Promise<Database> {
  return (await import("./node-database.js")).startDuckDB();
}

function spawnThread(): Thread {
  const worker = new Worker(new URL(import.meta.resolve("./job-worker.js")), {execArgv: []});
  return {
    runner: wrap<JobRunner>(nodeEndpoint(worker)),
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
