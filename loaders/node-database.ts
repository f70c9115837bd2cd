import {createRequire} from "node:module";
import * as blocking from "@duckdb/duckdb-wasm/blocking";
import {Database} from "../src/tables/database.js";

/** The same WebAssembly build that the browser runs, so that both give the same bytes. */
export async function startDuckDB(): Promise<Database> {
  const mainModule = createRequire(import.meta.url).resolve("@duckdb/duckdb-wasm/dist/duckdb-eh.wasm");
  const bundle = {mainModule, mainWorker: ""};
  // The declared types are those of the build for browsers.
  const {createDuckDB, NODE_RUNTIME, VoidLogger} = blocking as typeof blocking & {NODE_RUNTIME: blocking.DuckDBRuntime};
  const engine = await createDuckDB({mvp: bundle, eh: bundle}, new VoidLogger(), NODE_RUNTIME);
  return new Database(await engine.instantiate(() => {}));
}
