import type {SourceFile} from "../../../tables/raw-table.js";
import {decodeText} from "../../../tables/text.js";

/** One model's three files, `<stem>.jsonl`, `<stem>_matched.jsonl` and `<stem>_framing.jsonl`. */
export interface Run {
  stem: string;
  folder: string;
  /** A guardrail or grounding run, which adds conditions to a model and repeats its baseline rows. */
  isVariant: boolean;
  responses: SourceFile;
  matched: SourceFile;
  framing?: SourceFile;
}

export interface Found {
  runs: Run[];
  /** The runs of a clone that are copies, backups or scratch work. */
  passedOver: Run[];
  /** The folders of the clones, each ending in a slash unless it is the current one. */
  clones: string[];
}

const RELEASE = /(?<=^|\/)anonymous_release\/results\/$/;
const RESULTS = /(?<=^|\/)results\/$/;
const VARIANTS = /(?<=^|\/)analysis\/(mitigation|grounding)\/results\/$/;
export const GUARDRAIL_ENDING = /_self_awareness$/;

export const opening = ({bytes}: SourceFile): string => decodeText(bytes.subarray(0, 8192));

const folderOf = (name: string): string => name.slice(0, name.lastIndexOf("/") + 1);

function allRuns(files: readonly SourceFile[]): Run[] {
  const byName = new Map(files.map((file) => [file.name.toLowerCase(), file]));
  return files.flatMap((responses) => {
    const base = /^(.*)\.jsonl$/i.exec(responses.name)?.[1] ?? "";
    const [matched, framing] = ["matched", "framing"].map((part) => byName.get(`${base.toLowerCase()}_${part}.jsonl`));
    if (!matched) return [];
    const folder = folderOf(base);
    const stem = base.slice(folder.length);
    return {stem, folder, isVariant: VARIANTS.test(folder) || GUARDRAIL_ENDING.test(stem), responses, matched, framing};
  });
}

/** A clone holds every run twice, in `anonymous_release/` and at its root. Only the first, which is current, counts. */
export function findRuns(files: readonly SourceFile[]): Found {
  const found: Found = {runs: [], passedOver: [], clones: []};
  let left = allRuns(files);
  for (;;) {
    const folders = left.flatMap(({folder}) => (RESULTS.test(folder) && !VARIANTS.test(folder) ? folder : []));
    folders.sort((a, b) => a.length - b.length);
    const main = folders.find((folder) => RELEASE.test(folder)) ?? folders[0];
    if (main === undefined) break;
    const root = main.replace(RESULTS, "");
    const clone = main.replace(RELEASE.test(main) ? RELEASE : RESULTS, "");
    for (const run of left.filter(({folder}) => isWithin(folder, clone))) {
      const counts = run.folder === main || (run.folder.replace(VARIANTS, "") === root && VARIANTS.test(run.folder));
      (counts || !run.responses.incidental ? found.runs : found.passedOver).push(run);
    }
    found.clones.push(clone);
    left = left.filter(({folder}) => !isWithin(folder, clone));
  }
  found.runs = [...found.runs, ...left].sort((a, b) => Number(a.isVariant) - Number(b.isVariant));
  return found;
}

export const isWithin = (name: string, folder: string): boolean =>
  name.startsWith(folder) && !name.startsWith("../", folder.length);

export const filesOf = ({responses, matched, framing}: Run): SourceFile[] => [responses, matched, framing ?? []].flat();
