import {csvFormatRows} from "d3-dsv";
import type {Design} from "../../analysis/design.js";
import {keyColumns, LABELS_VERSION, labelSchema} from "../../analysis/judge/labels-file.js";
import {type Drawn, Sample} from "../../analysis/judge/sample.js";
import {inert} from "../../publish/exports/csv.js";
import {tablePath} from "../../study/view.js";
import type {Row} from "../../tables/frame.js";
import type {Session} from "../session.js";
import {type KeyedLabel, LabelStore, type Owner, replyKey} from "./label-store.js";

/** Replies whose text is read at once. The next lot is read when half of these are left. */
const LOT = 60;
/** How much of the order is drawn at once. */
const PLACES = 1000;

/** One person's way through a sample. It draws nothing. */
export class Labelling {
  readonly store: LabelStore;
  readonly design: Design;
  shown: string[] = [];
  judged = {isYesNo: true, rows: 0, cells: 0};
  /** This person's labels and skips of replies that these data have, oldest first. */
  labels: KeyedLabel[] = [];
  /** How many of their labels belong to other data, or to text that has since changed. */
  strays = 0;
  private readonly sample: Sample;
  private order: Row[] = [];
  private readonly drawn: Drawn[] = [];
  /** By `replyKey`; undefined for a stray. */
  private readonly trials = new Map<string, Row | undefined>();
  private reading?: Promise<void>;

  constructor(
    session: Session,
    readonly owner: Owner,
    private readonly seed: string,
  ) {
    this.design = session.study.design as Design;
    this.store = new LabelStore(owner);
    const query = async (sql: string): Promise<Row[]> => (await session.rows(sql, Number.MAX_SAFE_INTEGER)).rows;
    const [table] = Object.keys(session.study.tables);
    this.sample = new Sample(this.design, owner.outcome, tablePath(session.entry.name, table), query);
  }

  async start(): Promise<void> {
    [this.judged, this.order] = await Promise.all([this.sample.describe(), this.sample.order(this.seed, PLACES)]);
    this.shown = await this.sample.shownColumns(this.order);
  }

  /** Catches up with the store, and gives the first reply that has neither a label nor a skip. */
  async next(): Promise<Drawn | undefined> {
    const stored = this.store.all();
    const unknown = stored.filter((label) => !this.trials.has(replyKey(label)));
    for (const [at, trial] of (await this.sample.find(unknown)).entries())
      this.trials.set(replyKey(unknown[at]), trial);
    this.labels = stored.filter((label) => this.trialOf(label));
    this.strays = stored.length - this.labels.length;
    const done = new Set(this.labels.map(replyKey));
    const open = (): Drawn[] => this.drawn.filter(({identity}) => !done.has(replyKey(identity)));
    while (open().length === 0 && this.drawn.length < this.judged.rows) await this.readMore();
    // A failure here comes up again when the replies are needed.
    if (open().length < LOT / 2) this.readMore().catch(() => {});
    return open()[0];
  }

  trialOf(label: KeyedLabel): Row | undefined {
    return this.trials.get(replyKey(label));
  }

  /** Null skips the reply. */
  label({trial, identity}: Drawn, value: number | null): void {
    const keys = Object.fromEntries(keyColumns(this.design).map((name) => [name, trial[name]]));
    // Undo goes by time, so no two labels may share one.
    const time = Math.max(Date.now(), Date.parse(this.labels.at(-1)?.labelled_at ?? "") + 1 || 0);
    const facts = {
      labels_version: LABELS_VERSION,
      labelled_at: new Date(time).toISOString(),
      sample_seed: this.seed,
    } as const;
    this.store.add({...keys, ...this.owner, ...identity, ...facts, label_value: value});
  }

  undo(): void {
    const last = this.labels.at(-1);
    if (last) this.store.remove(last);
  }

  toCsv(): string {
    const [version, outcome, ...rest] = Object.keys(labelSchema.shape);
    const columns = [version, outcome, ...keyColumns(this.design), ...rest];
    const cell = (value: Row[string]): string => (typeof value === "string" ? inert(value) : String(value ?? ""));
    // Excel knows UTF-8 only by its byte order mark.
    return `\uFEFF${csvFormatRows([columns, ...this.labels.map((label) => columns.map((name) => cell(label[name])))])}\n`;
  }

  private readMore(): Promise<void> {
    const read = async (): Promise<void> => {
      const start = this.drawn.length;
      const end = Math.min(Math.max(start, this.labels.length) + LOT, this.judged.rows);
      if (end > this.order.length) this.order = await this.sample.order(this.seed, end + PLACES);
      for (const one of await this.sample.read(this.order.slice(start, end), this.shown)) {
        this.drawn.push(one);
        this.trials.set(replyKey(one.identity), one.trial);
      }
    };
    this.reading ??= read().finally(() => {
      this.reading = undefined;
    });
    return this.reading;
  }
}
