import {Wording} from "../charts/wording.js";
import {type Agreement, agreementOf} from "../engine/agreement.js";
import type {Analysis} from "../engine/engine.js";
import type {Entry} from "../engine/entry.js";
import type {Results} from "../publish/manifest.js";
import {loadStudy} from "../studies/registry.js";
import type {Study} from "../study/study.js";
import {isDefaultView, type View, withFilters} from "../study/view.js";
import type {Row} from "../tables/frame.js";
import {InputError, messageOf} from "../tables/input-error.js";
import {analyse, withTables} from "./browser/data-client.js";
import {fetchResults} from "./browser/site-data.js";

export type Status =
  | {phase: "built" | "loading"}
  | {phase: "computing"; done: number}
  | {phase: "done"; seconds: number; agreement?: Agreement}
  | {phase: "failed"; message: string; isUnreadable?: boolean};

export interface Rows {
  columns: string[];
  rows: Row[];
  total: number;
}

/** One entry as a reader sees it: the view they chose, and its estimates as they arrive. It draws nothing. */
export class Session {
  readonly entry: Entry;
  view: View = {};
  analysis: Analysis;
  status: Status = {phase: "built"};
  /** Settings that stay in this browser: they apply under every view, and no address carries them. */
  local?: {settings: Record<string, unknown>; note: string};
  /** What the study's checks have given so far under this view, by their ids. */
  readonly checked = new Map<string, Analysis>();
  /** The stages for which `analysis` does not yet answer `view`. */
  private pending: readonly string[] | "all" = [];
  private request = new AbortController();
  private readonly listeners = new Set<() => void>();

  constructor(
    readonly study: Study,
    readonly built: Results,
  ) {
    this.entry = built.entry;
    this.analysis = built.analysis;
  }

  /** Starts from the build's estimates. Nothing is recomputed until `show` is called. */
  static async open(name: string): Promise<Session> {
    const results = await fetchResults(name);
    return new Session(await loadStudy(results.entry), results);
  }

  get wording(): Wording {
    return new Wording(this.study, this.analysis.settings);
  }

  /** The view with this browser's own settings in it: all that `analysis` rests on. */
  get wholeView(): View {
    return {...this.view, settings: {...this.view.settings, ...this.local?.settings}};
  }

  /** Aborts when the view or the local settings change. Whatever was worked out under them ends with it. */
  get signal(): AbortSignal {
    return this.request.signal;
  }

  /** Whether all of `analysis` answers `view`. */
  get isAnswered(): boolean {
    return this.pending.length === 0;
  }

  /** Whether the view that was asked for could not even be read. */
  get isUnreadable(): boolean {
    return this.status.phase === "failed" && this.status.isUnreadable === true;
  }

  /** Calls `listener` now, and after every change until `until` aborts. */
  watch(listener: () => void, until?: AbortSignal): void {
    if (until?.aborted) return;
    this.listeners.add(listener);
    until?.addEventListener("abort", () => this.listeners.delete(listener));
    listener();
  }

  /** The analysis, once all of it answers the present view. Rejects if that fails, or if the view changes first. */
  answered(): Promise<Analysis> {
    const {signal} = this;
    const settled = new AbortController();
    return new Promise<Analysis>((resolve, reject) => {
      this.watch(() => {
        if (signal.aborted) reject(signal.reason);
        else if (this.isAnswered) resolve(this.analysis);
        else if (this.status.phase === "failed") reject(new InputError(this.status.message));
      }, settled.signal);
    }).finally(() => settled.abort());
  }

  /** The same entry and local settings under another view. Nothing is computed until `show` or `analyse` is called. */
  under(view: View): Session {
    return Object.assign(new Session(this.study, this.built), {view, local: this.local, pending: "all"});
  }

  isPending(stages: readonly string[]): boolean {
    return this.pending === "all" || stages.some((stage) => this.pending.includes(stage));
  }

  /** Recomputes under a view, cancelling any earlier request. Faults end up in `status`. */
  async show(view: View): Promise<void> {
    const signal = this.begin(view);
    // The build's estimates stand while the default view is checked against them.
    const isCheck = isDefaultView(view) && !this.local && !this.entry.isDropped;
    if (isCheck) this.analysis = this.built.analysis;
    this.update(
      this.status.phase === "built" ? {phase: "loading"} : {phase: "computing", done: 0},
      isCheck ? [] : "all",
    );
    try {
      await withTables(this.entry, async () => {}, {needsText: false});
      signal.throwIfAborted();
      const start = performance.now();
      const analysis = await this.analyse({
        signal,
        reportsEstimates: !isCheck,
        onReport: ({done, pending, analysis}) => {
          if (analysis) this.analysis = analysis;
          this.update({phase: "computing", done}, isCheck ? [] : pending);
        },
      });
      signal.throwIfAborted();
      const seconds = (performance.now() - start) / 1000;
      const agreement = isCheck ? agreementOf(this.built.analysis.estimates, analysis.estimates) : undefined;
      this.analysis = analysis;
      this.update({phase: "done", seconds, agreement}, []);
    } catch (error) {
      if (!signal.aborted) this.update({phase: "failed", message: messageOf(error)}, this.pending);
    }
  }

  setLocal(local: Session["local"]): void {
    this.local = local;
    if (!this.isUnreadable) void this.show(this.view);
  }

  /** Computes under the reader's view, and changes nothing. */
  analyse(options: Parameters<typeof analyse>[2]): Promise<Analysis> {
    return analyse(this.entry, this.wholeView, options);
  }

  /** For a view that could not be read: no figure answers it. */
  fail(error: unknown): void {
    this.begin({});
    this.update({phase: "failed", message: messageOf(error), isUnreadable: true}, "all");
  }

  /** Makes a query over the study's tables stand alone, under the reader's filters. */
  sql(query: string): string {
    return withFilters(this.study, this.entry.name, this.view, query);
  }

  /** Runs a query over the study's tables, under the reader's filters. */
  rows(query: string, limit = 10_000, offset = 0): Promise<Rows> {
    const sql = this.sql(query);
    return withTables(this.entry, (service) => service.rows(sql, limit, offset));
  }

  private begin(view: View): AbortSignal {
    this.request.abort();
    this.checked.clear();
    this.request = new AbortController();
    this.view = view;
    return this.request.signal;
  }

  private update(status: Status, pending: readonly string[] | "all"): void {
    this.status = status;
    this.pending = pending;
    for (const listener of this.listeners) listener();
  }
}
