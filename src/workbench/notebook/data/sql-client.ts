import type {SqlType} from "../../../tables/database.js";
import {type Frame, toRows} from "../../../tables/frame.js";
import {InputError, listed, messageOf} from "../../../tables/input-error.js";
import {tablesIn} from "../../../tables/sql-words.js";
import {type Connection, connect, unlessAborted} from "../../browser/spawn.js";
import {frameTable, nameOf, projectTables, type Table} from "./catalogue.js";
import {type Rows, toFrame, withColumns} from "./rows.js";
import type {SqlService} from "./sql-service.js";
import {composeQuery, type Query} from "./sql-text.js";

/** How long a query that nobody waits for may go on. Most end sooner than a new worker would start. */
const GRACE_MS = 500;

export const STOPPED = "Stopped. Run the cell to try again.";

/**
 * The database that cells query. It has a worker of its own, because the only way to stop every kind of query is to
 * end the worker. The next query starts another, and loads the tables that it names.
 */
class SqlClient {
  private readonly added = new Map<string, Table>();
  private connection?: Connection<SqlService>;
  /** The tables that this connection holds. */
  private loaded = new Set<Table>();
  private queue: Promise<unknown> = Promise.resolve();
  private readonly waiting = new Set<AbortController>();

  /** Makes a frame queryable under `name`, in place of any other of that name. It outlasts a stopped query. */
  addTable(name: string, frame: Frame, types?: Readonly<Record<string, SqlType>>): Table {
    const table = frameTable(name, frame, types);
    this.added.set(name.toLowerCase(), table);
    return table;
  }

  async tables(): Promise<Table[]> {
    return [...this.added.values(), ...(await projectTables())];
  }

  /** Runs a tagged template, or plain text. Queries take turns. */
  async query(parts: readonly string[] | string, values: readonly unknown[], signal?: AbortSignal): Promise<Rows> {
    const query = composeQuery([parts].flat(), values);
    const own = new AbortController();
    const either = signal ? AbortSignal.any([signal, own.signal]) : own.signal;
    const result = this.queue.then(() => this.run(query, either));
    this.queue = result.catch(() => {});
    this.waiting.add(own);
    const frame = await unlessAborted(result, either).finally(() => this.waiting.delete(own));
    return withColumns(toRows(frame), Object.keys(frame.columns));
  }

  /** Rejects the running query and all that wait. */
  stop(): void {
    for (const controller of this.waiting) controller.abort(new InputError(STOPPED));
  }

  private async run({sql, given}: Query, signal: AbortSignal): Promise<Frame> {
    signal.throwIfAborted();
    if (!this.connection || this.connection.hasEnded) {
      this.connection = connect(import.meta.resolve("./sql-worker.js"), "database", "Run the cell again.");
      this.loaded = new Set();
    }
    const {call, end} = this.connection;
    const tables = await this.tables();
    const loads = tablesIn(sql, tables)
      .filter((table) => !this.loaded.has(table))
      .map(async (table) => {
        await call(async (service) => service.load(table.path, await table.content()));
        this.loaded.add(table);
      });
    await Promise.all([call((service) => service.start()), ...loads]);
    signal.throwIfAborted();
    const frames = Object.fromEntries(Object.entries(given).map(([name, rows]) => [name, toFrame(rows)]));
    let timer: ReturnType<typeof setTimeout> | undefined;
    const endSoon = (): void => {
      timer = setTimeout(() => end(signal.reason), GRACE_MS);
    };
    signal.addEventListener("abort", endSoon);
    try {
      return await call((service) => service.query(sql, frames));
    } catch (error) {
      // A query that exhausts the engine's memory or stack leaves it unusable.
      if (/out of memory|out of bounds|invalidated|call stack/i.test(messageOf(error))) end(error);
      throw withRemedy(error, tables);
    } finally {
      signal.removeEventListener("abort", endSoon);
      clearTimeout(timer);
    }
  }
}

/** DuckDB's own suggestion knows only of the tables that happen to be loaded. */
function withRemedy(error: unknown, tables: readonly Table[]): unknown {
  const missing = /Table with name (.+) does not exist/.exec(messageOf(error))?.[1];
  if (missing === undefined) return error;
  const alike = tables.filter(({path}) => path.at(-1)?.toLowerCase() === missing.toLowerCase());
  const names = listed((alike.length > 0 ? alike : tables).map(nameOf), 6);
  return new InputError(`There is no table ${missing}. Use ${names}. For another cell's rows, write FROM \${name}.`);
}

/** One serves the whole page. */
export const database = new SqlClient();
