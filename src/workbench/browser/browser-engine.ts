import {BROWSER_RUNTIME, createDuckDB, VoidLogger} from "@duckdb/duckdb-wasm/dist/duckdb-browser-blocking";
import wasm from "@duckdb/duckdb-wasm/dist/duckdb-eh.wasm";
import {wrap} from "comlink";
import type {JobRunner} from "../../engine/job-runner.js";
import {Pool, type Thread} from "../../engine/pool.js";
import {Database} from "../../tables/database.js";
import {spawn} from "./spawn.js";

/** For use in a worker: the database blocks the thread that it is on. */
export async function openDatabase(): Promise<Database> {
  // DuckDB's loader leaves a failed download unhandled and never settles. This hands the failure to the page.
  addEventListener("unhandledrejection", ({reason}) => reportError(reason));
  const bundle = {mainModule: import.meta.resolve(wasm), mainWorker: ""};
  const engine = await createDuckDB({mvp: bundle, eh: bundle}, new VoidLogger(), BROWSER_RUNTIME);
  return new Database(await engine.instantiate(() => {}));
}

function spawnThread(): Thread {
  const {worker, died} = spawn(import.meta.resolve("./job-worker.js"));
  return {runner: wrap<JobRunner>(worker), died, terminate: () => worker.terminate()};
}

export function openPool(): Pool {
  return new Pool(spawnThread, navigator.hardwareConcurrency);
}
