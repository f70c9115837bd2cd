import type {Exclusion} from "../study/estimate.js";
import type {Preset} from "../study/settings.js";
import type {StudyName} from "../study/study.js";
import type {ModelRecord} from "./shortfall.js";

export const DATA_KINDS = ["recorded", "imported", "simulated"] as const;

/** Where an entry's data came from. It is shown beside every figure. */
export interface Origin {
  kind: (typeof DATA_KINDS)[number];
  /** Which models and when, from where, or how simulated. */
  about?: string;
}

export interface TableInfo {
  name: string;
  read: number;
  rows: number;
  sha256: string;
  /** The hash of a copy without the long texts, which is all that an analysis waits for. */
  textlessSha256?: string;
}

/** One use of a study in a project: its data, and the analysis that its author chose. */
export interface Entry extends StudyName {
  /** Names its page, and its tables' schema in SQL. */
  name: string;
  title: string;
  origin: Origin;
  preset: Preset;
  settings: Record<string, unknown>;
  tables: TableInfo[];
  /** Rows left out on import. */
  excluded: Exclusion[];
  /** For rows that were collected from models. */
  responses?: ModelRecord[];
  /** Made in the browser from the reader's files. The site has no file of it. */
  isDropped?: boolean;
  /** The authors' own answer to the study's question, with slots for estimates. */
  headline?: string;
  /** The figures that appear; by default, all. */
  figures?: string[];
}
