/** A manuscript as its readers see it, whether it was written in LaTeX or in Markdown. It holds no comments. */
export interface Manuscript {
  version: 1;
  blocks: Block[];
  /** The paper's own words for the project's levels, outcomes and measures. */
  names: Record<string, string[]>;
  /** Tables' labels, and words of the sentences and captions, whose numbers do not come from the project. */
  ignore: string[];
}

export const MANUSCRIPT_FILE = "manuscript.json";

export interface Place {
  file: string;
  line: number;
}

export interface Style {
  isBold?: boolean;
  isItalic?: boolean;
  shift?: "sup" | "sub";
  /** Code, a displayed formula, a citation or a cross-reference. Its digits are no results. */
  isSkipped?: boolean;
  /** For text that \est or one of its kin printed: the estimate's key, and which of its numbers this is. */
  keyed?: {key: string; field: string};
}

/** Text of one style from one line. */
export interface Run extends Place, Style {
  text: string;
}

export interface TableCell {
  runs: Run[];
  /** How many columns it covers. */
  span: number;
}

export interface TableRow {
  cells: TableCell[];
  /** Whether a rule runs across the table above it. */
  isRuled?: boolean;
}

export interface Table {
  kind: "table";
  label?: string;
  caption: Run[];
  rows: TableRow[];
  notes: Run[];
}

export type Block =
  Table | {kind: "heading"; level: number; runs: Run[]} | {kind: "paragraph" | "caption"; runs: Run[]};

export const textOf = (runs: readonly Run[]): string => runs.map(({text}) => text).join("");

export const placeText = ({file, line}: Place): string => `${file}:${line}`;

/** Finds the run that holds a letter of `textOf(runs)`. Ask in order of the letters. */
export function runFinder(runs: readonly Run[]): (offset: number) => Run {
  let [index, start] = [0, 0];
  return (offset) => {
    while (start + runs[index].text.length <= offset) start += runs[index++].text.length;
    return runs[index];
  };
}

/** Every stretch of text in a block, in reading order. */
export function passagesOf(block: Block): Run[][] {
  if (block.kind !== "table") return [block.runs];
  return [block.caption, ...block.rows.flatMap(({cells}) => cells.map(({runs}) => runs)), block.notes];
}
