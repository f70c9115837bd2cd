import {DETAILS_FILE, endingOf, SAMPLES_FILE, STAMP} from "../file-names.js";
import {getOrAdd} from "../get-or-add.js";
import {InputError} from "../input-error.js";
import {requireTotalSize} from "../limits.js";
import {parseJson, parseJsonLines} from "../parse-json.js";
import {bytesOf, type Cell, type RawTable, rowCounts, type SourceFile} from "../raw-table.js";
import {decodeText} from "../text.js";
import {helmTable} from "./helm.js";
import {lightevalTable} from "./lighteval.js";
import {lmEvalTable} from "./lm-eval.js";

/** lm-eval's `--output_path run.json` names the results file `run_….json`. */
const STAMPED_FILE = new RegExp(String.raw`^(?<folder>.*/)?(?<stem>[^/]+)_(?<time>${STAMP})\.json$`);
const HELM_SCORES = "per_instance_stats.json";
const HELM_OTHERS = "run_spec stats scenario_state scenario instances display_predictions display_requests".split(" ");
/** What Inspect's `eval_set` writes beside its logs. */
const INSPECT_LISTINGS = ["logs", "eval-set", "listing"];

const json = (file?: SourceFile): unknown => file && parseJson(file.name, decodeText(file.bytes));
const folderOf = ({name}: SourceFile): string => name.slice(0, name.lastIndexOf("/") + 1);

/** A log's reader, and the other files of its run that it draws on or that repeat it. */
interface Reading {
  others: (SourceFile | undefined)[];
  read(bytes: Uint8Array): RawTable | Promise<RawTable>;
}

/** Most tools keep a run's model, settings and totals apart from its samples. This joins them, and leaves those files out. */
export function joinRunFiles(files: readonly SourceFile[]): SourceFile[] {
  const readingOf = readings(files);
  const share = textSharer();
  const all = files.map((file): SourceFile => {
    const reading = file.read ? undefined : readingOf(file);
    if (!reading) return file;
    const companions = reading.others.flatMap((other) => other?.name ?? []);
    return {...file, companions, read: async () => share(await reading.read(await bytesOf(file)))};
  });
  const spent = new Set(all.flatMap(({companions}) => companions ?? []));
  for (const {name, bytes} of files) if (spent.has(name)) rowCounts.set(bytes, 0);
  const left = all.filter(({name}) => !spent.has(name));
  const alone = left.find(({name, incidental}) => !incidental && STAMPED_FILE.exec(name)?.groups?.stem === "results");
  if (!alone) return left;
  throw new InputError(
    `${alone.name} has only the totals of a run. Add the files of the same time that hold its samples: ` +
      "samples_….jsonl from lm-evaluation-harness's --log_samples, or details_….parquet from lighteval's --save-details.",
  );
}

function readings(files: readonly SourceFile[]): (file: SourceFile) => Reading | undefined {
  const byName = new Map(files.map((file) => [file.name, file]));
  const byTime = new Map<string, SourceFile[]>();
  for (const file of files) {
    const {stem, time} = STAMPED_FILE.exec(file.name)?.groups ?? {};
    if (time) getOrAdd(byTime, time, () => [])[stem === "results" ? "unshift" : "push"](file);
  }
  // One results file serves every task of its run.
  const parsed = new Map<SourceFile, unknown>();
  const resultsIn = (file?: SourceFile): unknown => file && getOrAdd(parsed, file, () => json(file));
  return (file) => {
    const {name} = file;
    const sameTime = (pattern: RegExp): SourceFile[] => byTime.get(pattern.exec(name)?.groups?.time ?? "") ?? [];
    const beside = (stems: readonly string[]): Reading["others"] =>
      stems.map((stem) => byName.get(`${folderOf(file)}${stem}.json`));
    if (endingOf(name) === "eval") {
      return {
        others: beside(INSPECT_LISTINGS),
        read: async (bytes) => (await import("../read-eval.js")).readEval(name, bytes),
      };
    }
    if (SAMPLES_FILE.test(name)) {
      const results = sameTime(SAMPLES_FILE).find((other) => folderOf(other) === folderOf(file));
      const samples = (bytes: Uint8Array): unknown[] => parseJsonLines(name, decodeText(bytes)).map(({value}) => value);
      return {others: [results], read: (bytes) => lmEvalTable(name, samples(bytes), resultsIn(results))};
    }
    if (DETAILS_FILE.test(name)) {
      const [results] = sameTime(DETAILS_FILE);
      const details = async (bytes: Uint8Array): Promise<RawTable> =>
        (await import("../read-parquet.js")).readParquet(name, bytes);
      return {others: [results], read: async (bytes) => lightevalTable(await details(bytes), resultsIn(results))};
    }
    if (name !== folderOf(file) + HELM_SCORES) return undefined;
    const others = beside(HELM_OTHERS);
    const [spec, stats, state] = others;
    if (!spec)
      throw new InputError(`${name} does not name its model. Add the run_spec.json that HELM wrote beside it.`);
    return {
      others,
      read: () => helmTable(name, {scores: json(file), spec: json(spec), stats: json(stats), state: json(state)}),
    };
  };
}

/** Every model is asked the same questions, so each text is held once. */
function textSharer(): (table: RawTable) => RawTable {
  const texts = new Map<string, string>();
  let size = 0;
  const shared = (cell: Cell): Cell =>
    typeof cell !== "string"
      ? cell
      : getOrAdd(texts, cell, () => {
          size += cell.length;
          return cell;
        });
  return (table) => {
    for (const [name, cells] of table.columns) table.columns.set(name, Array.from(cells, shared));
    requireTotalSize(`The text of the logs, up to ${table.source},`, size);
    return table;
  };
}
