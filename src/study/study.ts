import type * as z from "zod";
import type {Resampling} from "../stats/bootstrap.js";
import type {CheckedTable, ColumnMap} from "../tables/check-table.js";
import type {Frame} from "../tables/frame.js";
import type {RawTable, SourceFile} from "../tables/raw-table.js";
import type {RowInput} from "../tables/row-input.js";
import type {TableSchema} from "../tables/schema.js";
import type {Estimate, Exclusion, Measure} from "./estimate.js";
import type {Figure} from "./figure.js";
import type {Protocol} from "./protocol.js";
import type {Reading} from "./reading.js";
import type {View} from "./view.js";

export type Settings = Record<string, unknown> & Pick<Resampling, "resamples">;

/** All that is particular to one study. The browser, the build and the command line use this same object. */
export interface Study<Own extends Settings = Settings> {
  id: string;
  title: string;
  /** What it asks, in one line. */
  question: string;
  paper?: {citation: string; url: string};
  /** For a study that is made from an entry's `design:`, that design as plain data. */
  design?: unknown;

  tables: Readonly<Record<string, TableSchema>>;
  /** Further tables that sources may fill. They are not published: `fitTo` joins them to the others. */
  joins?: Readonly<Record<string, TableSchema>>;
  /** Defaults make the `recommended` preset. Give each a `title` and `description` with `.meta()`. */
  settings: z.ZodType<Own> & Pick<z.ZodObject, "shape">;
  /** The settings that the `as-published` preset changes. */
  asPublished: Partial<Own>;
  /** Further changes of settings that the specification curve tries. */
  alternatives?: readonly Partial<Own>[];
  /** The settings that shape the published tables, so that a view cannot change them. */
  actOnImport?: readonly string[];
  /** The settings that a page lets its reader change. */
  controls: readonly Control[];
  /** Each applies to every table that has the column. */
  filters: readonly {column: string; label: string}[];

  /** Readers of layouts other than the study's own tables, such as its authors' files. */
  importers?: readonly Importer<Own>[];
  /** Adds the study's own columns to files of a general layout, whose mapping is `map`. Gives one table for each. */
  adapt?(tables: RawTable[], map?: ColumnMap): RawTable[];
  /** How to get its rows from models. */
  protocol?: Protocol;
  /** How to make fine-tuning sets from a model's replies, for an entry whose `collect:` has `training`. */
  training?(options: Record<string, unknown>): TrainingRun;
  /** Seeded data of the paper's shape; `size` 1 is the paper's size. */
  simulate?(options: {seed: number; size: number}): Promise<Imported>;
  /** For a study whose columns depend on the files: the study that checks and prepares these rows. */
  fitTo?(parts: Record<string, RawTable[]>): Study<Own>;
  /** The study's own checks and clean-up, run once on import. Every table is present, if only with no rows. */
  prepare(tables: Record<string, CheckedTable>, settings: Own): Prepared;

  /** SQL over the filtered tables for each input of `plan`. A result is reused for as long as its SQL is unchanged. */
  inputs(settings: Own): Record<string, string>;
  /** A further input, under its table's name, that has every filter's column. The workers filter it. */
  rowInput?: RowInput;
  /**
   * For large tables whose inputs keep the filters' columns as text and merge no rows across them. The inputs are then
   * queried once, unfiltered, and the workers drop rows, which is several times quicker than querying again.
   */
  filtersInWorkers?: boolean;
  /** Runs once in each of a page's workers while the database is still loading. */
  warmUp?(): void;
  /** Runs in every worker, so it should only set the jobs up. `whole` is the inputs before the workers' `filters`. */
  plan(
    inputs: Record<string, Frame>,
    settings: Own,
    whole?: Record<string, Frame>,
    filters?: View["filters"],
  ): Plan<Own>;

  measures: Readonly<Record<string, Measure>>;
  /** Readers' words for keys' values, as `{rule: {fixed: "Fixed rule"}}`. */
  terms(settings: Own): Terms;
  /** The order of a key's values in figures, where it is not that of its terms. */
  order?: Readonly<Record<string, readonly string[]>>;
  figures: Readonly<Record<string, Figure<Own>>>;
  /** The figure that stands for the study on the home page. */
  headline: string;
  /** Recount's own tests of how fragile the headline is, beside the specification curve that every study has. */
  checks?: Readonly<Record<string, Check<Own>>>;
  /** The filters whose values that curve leaves out in turn; by default model, dataset and domain. */
  leaveOut?: readonly string[];
  /** SQL over the filtered tables for the rows that an estimate rests on. `all` has the other estimates. */
  evidence(estimate: Estimate, settings: Own, all?: readonly Estimate[]): Evidence[];
  /** What the reader of rows offers, the main kind of row first. By default, each table as it is. */
  readings?(settings: Own): Reading[];
}

/** Which study, and for one that is made from a design, which design. An entry is one of these. */
export interface StudyName {
  study: string;
  design?: unknown;
  /** For a study in the user's own project, the hash of its source files. */
  code?: string;
}

export type Terms = Readonly<Record<string, Readonly<Record<string, string>>>>;

export interface Control {
  setting: string;
  /** Offers the values of this column. Without it, the setting's type decides the input. */
  choicesFrom?: string;
  /** Offers values that the build's analysis names. */
  choices?(estimates: readonly Estimate[], settings: Settings): string[];
}

export interface Importer<Own> {
  /** The layout's name, for messages. */
  name: string;
  /** The files that it would read, or none. */
  recognise(files: readonly SourceFile[]): SourceFile[];
  read(files: readonly SourceFile[], settings: Own): Promise<Imported>;
}

/** One pass over a model's replies that gathers sets to fine-tune it on. */
export interface TrainingRun {
  model: string;
  protocol: Protocol;
  /** Once the protocol has run: each set's rows by its name, and how many facts they teach. */
  finish(): {facts: number; sets: Record<string, object[]>};
  describeExclusion(table: string, reason: string): string;
}

/** Unchecked rows for some of a study's tables, and the rows that never got that far. */
export interface Imported {
  tables: Record<string, RawTable[]>;
  excluded?: Exclusion[];
}

export interface Prepared {
  /** The design, with what the rows have added to it. The entry keeps it, and the study is made from it anew. */
  design?: unknown;
  tables: Record<string, CheckedTable>;
  excluded: Exclusion[];
  /** That study's `rowInput`. Texts that it does not need are only for reading. */
  rowInput?: RowInput;
}

/** A share of the analysis. Its result must not depend on which jobs ran before it. */
export interface Job {
  stage: string;
  /** Names what it prepares in common with other jobs. Those go to one worker, while the rest have other work. */
  shares?: string;
  run(): Estimate[];
}

export interface Plan<Own = Settings> {
  /** Started in this order, so the headline goes first. */
  jobs: Job[];
  excluded: Exclusion[];
  /** With the defaults that depend on the data filled in. */
  settings: Own;
}

/** Work that is too long to do unasked. Its figure is redrawn as jobs finish. */
export interface Check<Own = Settings> {
  figure: Figure<Own>;
  jobs(inputs: Record<string, Frame>, settings: Own): Job["run"][];
  /** From the results of the jobs that have finished. */
  summarise(results: Estimate[]): Estimate[];
}

export interface Evidence {
  title: string;
  sql: string;
}
