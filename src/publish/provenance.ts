import type {Entry} from "../engine/entry.js";

export const PROVENANCE_FILE = "provenance.json";

/** A source that the build read. Its files, and their names, stay with the author. */
export interface InputInfo {
  name: string;
  bytes: number;
  /** Each file's hash, in the order of the hashes. */
  sha256: string[];
  /** Absent where no file is a table. */
  rows?: number;
}

/** All that one entry's numbers rest on. */
export interface EntryProvenance {
  /** Its exclusions include the analysis's own. */
  entry: Entry;
  inputs: InputInfo[];
  /** Every setting of the default view, seeds included. */
  settings: Record<string, unknown>;
  /** How the rows were simulated or collected. */
  generation: Record<string, unknown>;
  /** The hashes of the files that hold its exchanges with models, by name. */
  exchanges: Record<string, string>;
  estimates: {count: number; sha256: string};
}

/** It holds no time of building, so that the same inputs give the same bytes. */
export interface Provenance {
  recount: string;
  entries: EntryProvenance[];
}
