import type {Analysis} from "../engine/engine.js";
import type {Entry, Origin} from "../engine/entry.js";
import type {Figure} from "../study/figure.js";
import type {Sentence} from "../study/sentence.js";
import type {Study} from "../study/study.js";

export const KIND_NAMES: Record<Origin["kind"], string> = {
  recorded: "Recorded data",
  imported: "Imported data",
  simulated: "Simulated data",
};

export function figuresOf(study: Study, {figures}: Entry): [string, Figure][] {
  return Object.entries(study.figures).filter(([id]) => figures?.includes(id) ?? true);
}

/** An entry with the build's estimates of its default view, and the values that its filters offer. */
export interface Results {
  entry: Entry;
  analysis: Analysis;
  levels: Record<string, string[]>;
}

export interface Author {
  name: string;
  affiliations: string[];
  url?: string;
}

export interface Paper {
  title: string;
  description?: string;
  authors?: Author[];
  abstract?: string;
  citation?: string;
}

export interface Manifest extends Paper {
  entries: Headline[];
}

/** An entry with the estimates of one figure only, and that figure's finding. */
export interface Headline extends Pick<Results, "entry" | "analysis"> {
  figure: string;
  finding?: Sentence;
}

/** Stands in for a JSON file during a preview whose input is bad, so that the page can say why. */
export interface Failure {
  error: string;
}

/** Stands in for a JSON file while a preview is starting. A manifest may have it beside its first entries. */
export interface Pending {
  pending: string;
}

export const MANIFEST_FILE = "project.json";
export const CLAIMS_FILE = "claims.json";
export const resultsFile = (entry: string): string => `${entry}/results.json`;
export const tableFile = (entry: string, table: string): string => `${entry}/${table}.parquet`;
/** Empty unless the table has long texts that no estimate rests on. */
export const textlessFile = (entry: string, table: string): string => `${entry}/textless/${table}.parquet`;
export const pagePath = ({study, name}: Pick<Entry, "study" | "name">): string => `${study}/${name}`;
