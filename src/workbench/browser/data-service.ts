import {type Analysis, Engine, type Options, type Progress} from "../../engine/engine.js";
import type {Entry} from "../../engine/entry.js";
import {RowSearch} from "../../engine/row-search.js";
import {loadStudy} from "../../studies/registry.js";
import type {View} from "../../study/view.js";
import {openDatabase, openPool} from "./browser-engine.js";
import type {checkPaper, PaperRequest} from "./paper-check.js";

/** The estimates come along only when a stage has just finished: copying them is most of a report's cost. */
export type Report = Pick<Progress, "done" | "pending"> & {analysis?: Analysis};

export type Request = Pick<Options, "part"> & {reportsEstimates?: boolean};

/** What a page's data worker does. It holds the database and hands analyses to the pool. */
export class DataService {
  private readonly pool = openPool();
  private readonly engine = new Engine(openDatabase(), this.pool);
  private rowSearch?: RowSearch;
  private hasStarted = false;
  private readonly running = new Map<number, AbortController>();

  async load(entry: Entry, parquet: Record<string, Uint8Array>): Promise<void> {
    this.pool.preload(entry.study, !this.hasStarted);
    await this.engine.load(entry, parquet);
    this.hasStarted = true;
  }

  async analyse(
    id: number,
    name: string,
    view: View,
    report: (report: Report) => unknown,
    {part, reportsEstimates = true}: Request = {},
  ): Promise<Analysis> {
    const controller = new AbortController();
    this.running.set(id, controller);
    let stagesLeft = Number.POSITIVE_INFINITY;
    const onProgress = ({done, pending, soFar}: Progress): void => {
      if (pending.length === 0) return;
      report({done, pending, analysis: reportsEstimates && pending.length < stagesLeft ? soFar() : undefined});
      stagesLeft = pending.length;
    };
    try {
      return await this.engine.analyse(name, view, {part, signal: controller.signal, onProgress});
    } finally {
      this.running.delete(id);
    }
  }

  async levels(name: string): Promise<Record<string, string[]>> {
    return this.engine.levels(name);
  }

  cancel(id: number): void {
    this.running.get(id)?.abort();
  }

  async parquet(entry: Entry, table: string, sql: string): Promise<Uint8Array> {
    const [{writeParquet}, {tables}] = await Promise.all([import("../../tables/write-parquet.js"), loadStudy(entry)]);
    return writeParquet(this.engine.database.query(sql), tables[table]);
  }

  async checkPaper(request: PaperRequest): ReturnType<typeof checkPaper> {
    return (await import("./paper-check.js")).checkPaper(this.engine, request);
  }

  async rows(sql: string, limit: number, offset: number): Promise<ReturnType<Engine["rows"]>> {
    return this.engine.rows(sql, limit, offset);
  }

  async findRows(...request: Parameters<RowSearch["find"]>): ReturnType<RowSearch["find"]> {
    return this.search().find(...request);
  }

  async itemRows(...request: Parameters<RowSearch["item"]>): ReturnType<RowSearch["item"]> {
    return this.search().item(...request);
  }

  private search(): RowSearch {
    const {database} = this.engine;
    this.rowSearch ??= new RowSearch(database);
    return this.rowSearch;
  }
}
