import {proxy, type Remote, transfer} from "comlink";
import type {Analysis} from "../../engine/engine.js";
import type {Entry} from "../../engine/entry.js";
import type {View} from "../../study/view.js";
import {getOrAdd} from "../../tables/get-or-add.js";
import type {DataService, Report, Request} from "./data-service.js";
import {fetchTables} from "./site-data.js";
import {type Connection, connect} from "./spawn.js";

/** Of one entry's tables, with and without their long texts. */
type Loads = Partial<Record<"whole" | "textless", Promise<void>>>;

let worker: {connection: Connection<DataService>; loads: Map<string, Loads>} | undefined;
let requests = 0;
const held = new WeakMap<Entry, Record<string, Uint8Array>>();

/** One worker serves the whole page. It starts on first use, and again after it has died. */
export function startDatabase(): NonNullable<typeof worker> {
  if (worker && !worker.connection.hasEnded) return worker;
  const url = import.meta.resolve("./data-worker.js");
  worker = {connection: connect(url, "database", "Check your connection and try again."), loads: new Map()};
  return worker;
}

/** Gives an entry tables that are not on the site, in place of any that were loaded under its name. */
export function holdTables(entry: Entry, parquet: Record<string, Uint8Array>): void {
  held.set(entry, parquet);
  worker?.loads.delete(entry.name);
}

/** Calls the data worker once it holds the entry's tables. Long texts are fetched only for a use that needs them. */
export async function withTables<Result>(
  entry: Entry,
  use: (service: Remote<DataService>) => Promise<Result>,
  {needsText = true} = {},
): Promise<Result> {
  const {connection, loads} = startDatabase();
  const own = getOrAdd(loads, entry.name, (): Loads => ({}));
  const isTextless = !needsText && (own.textless || !own.whole) && entry.tables.some((table) => table.textlessSha256);
  const extent = isTextless ? "textless" : "whole";
  const load = async (): Promise<void> => {
    const tables = structuredClone(held.get(entry)) ?? (await fetchTables(entry, !isTextless));
    // The whole tables must be the last to be loaded.
    if (!isTextless) await own.textless?.catch(() => {});
    const buffers = Object.values(tables).map(({buffer}) => buffer);
    await connection.call((service) => service.load(entry, transfer(tables, buffers)));
  };
  const loading = own[extent] ?? load();
  own[extent] = loading;
  loading.catch(() => delete own[extent]);
  await loading;
  return connection.call(use);
}

export function analyse(
  entry: Entry,
  view: View,
  {signal, onReport, ...request}: Request & {signal?: AbortSignal; onReport?(report: Report): void} = {},
): Promise<Analysis> {
  const run = (service: Remote<DataService>): Promise<Analysis> => {
    signal?.throwIfAborted();
    const id = ++requests;
    signal?.addEventListener("abort", () => void service.cancel(id));
    // Reports travel on a channel of their own, and may be overtaken by the result.
    let isFinished = false;
    const report = proxy((report: Report) => isFinished || signal?.aborted || onReport?.(report));
    return service.analyse(id, entry.name, view, report, request).finally(() => {
      isFinished = true;
    });
  };
  return withTables(entry, run, {needsText: false});
}
