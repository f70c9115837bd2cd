import {createRequire} from "node:module";
import {availableParallelism} from "node:os";
import {Worker} from "node:worker_threads";
import type * as DuckDB from "@duckdb/duckdb-wasm/blocking";
import {wrap} from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import type {JobRunner} from "../src/engine/job-runner.js";
import {Pool, type Thread} from "../src/engine/pool.js";
import {Database} from "../src/tables/database.js";
import {messageOf} from "../src/tables/input-error.js";

const require = createRequire(import.meta.url);

/** The same WebAssembly build that the browser runs, so that both give the same bytes. */
export async function openDatabase(): Promise<Database> {
  const duckdb: typeof DuckDB & {NODE_RUNTIME: DuckDB.DuckDBRuntime} = require("@duckdb/duckdb-wasm/blocking");
  const bundle = {mainModule: require.resolve("@duckdb/duckdb-wasm/dist/duckdb-eh.wasm"), mainWorker: ""};
  const engine = await duckdb.createDuckDB({mvp: bundle, eh: bundle}, new duckdb.VoidLogger(), duckdb.NODE_RUNTIME);
  return new Database(await engine.instantiate(() => {}));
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
