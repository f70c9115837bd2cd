import {getOrAdd} from "../get-or-add.js";
import {InputError} from "../input-error.js";
import {parseJson, parseJsonLines} from "../parse-json.js";
import type {SourceFile} from "../raw-table.js";
import {decodeText} from "../text.js";
import {helmTable} from "./helm.js";
import {DETAILS_FILE, lightevalTable} from "./lighteval.js";
import {lmEvalTable, resultsSchema, SAMPLES_FILE} from "./lm-eval.js";
import {checked, STAMP} from "./log-table.js";

/** lm-eval's `--output_path run.json` names the results file `run_….json`. */
const STAMPED_FILE = new RegExp(String.raw`^(?<folder>.*/)?(?<stem>[^/]+)_(?<time>${STAMP})\.json$`);
const HELM_SCORES = "per_instance_stats.json";
const HELM_OTHERS = "run_spec stats scenario_state scenario instances display_predictions display_requests".split(" ");
/** What Inspect's `eval_set` writes beside its logs. */
const INSPECT_LISTING = /(^|\/)(logs|eval-set|listing)\.json$/;

const json = (file?: SourceFile): unknown => file && parseJson(file.name, decodeText(file.bytes));

/** Most tools keep a run's model, settings and totals apart from its samples. This joins them, and leaves those files out. */
export function joinRunFiles(files: readonly SourceFile[]): SourceFile[] {
  const byName = new Map(files.map((file) => [file.name, file]));
  const byTime = new Map<string, SourceFile[]>();
  for (const file of files) {
    const {stem, time} = STAMPED_FILE.exec(file.name)?.groups ?? {};
    if (time) getOrAdd(byTime, time, () => [])[stem === "results" ? "unshift" : "push"](file);
  }
  const folderOf = ({name}: SourceFile): string => name.slice(0, name.lastIndexOf("/") + 1);
  // One results file serves every task of its run.
  const harnessResults = new Map<SourceFile, ReturnType<typeof resultsSchema.parse>>();

  function joined(file: SourceFile): Pick<SourceFile, "read" | "companions"> | undefined {
    const {name} = file;
    const sameTime = (pattern: RegExp): SourceFile[] => byTime.get(pattern.exec(name)?.groups?.time ?? "") ?? [];
    const results = sameTime(SAMPLES_FILE).find((other) => folderOf(other) === folderOf(file));
    if (results) {
      const run = () => getOrAdd(harnessResults, results, () => checked(results.name, resultsSchema, json(results)));
      const samples = (): unknown[] => parseJsonLines(name, decodeText(file.bytes)).map(({value}) => value);
      return {read: () => lmEvalTable(name, samples(), run()), companions: [results.name]};
    }
    if (DETAILS_FILE.test(name)) {
      const [totals] = sameTime(DETAILS_FILE);
      return {
        read: async () =>
          lightevalTable(await (await import("../read-parquet.js")).readParquet(name, file.bytes), json(totals)),
        companions: totals ? [totals.name] : [],
      };
    }
    if (name !== folderOf(file) + HELM_SCORES) return undefined;
    const others = HELM_OTHERS.map((stem) => byName.get(`${folderOf(file)}${stem}.json`));
    const [spec, stats, state] = others;
    if (!spec)
      throw new InputError(`${name} does not name its model. Add the run_spec.json that HELM wrote beside it.`);
    return {
      read: () => helmTable(name, {scores: json(file), spec: json(spec), stats: json(stats), state: json(state)}),
      companions: others.flatMap((other) => other?.name ?? []),
    };
  }

  const all = files.map((file) => {
    const parts = file.read ? undefined : joined(file);
    return parts ? {...file, ...parts} : file;
  });
  const spent = new Set(all.flatMap(({companions}) => companions ?? []));
  const evalFolders = new Set(files.filter(({name}) => name.endsWith(".eval")).map(folderOf));
  const left = all.filter(
    (file) => !spent.has(file.name) && !(INSPECT_LISTING.test(file.name) && evalFolders.has(folderOf(file))),
  );
  const alone = left.find(({name, incidental}) => !incidental && STAMPED_FILE.exec(name)?.groups?.stem === "results");
  if (!alone) return left;
  throw new InputError(
    `${alone.name} has only the totals of a run. Add the files of the same time that hold its samples: ` +
      "samples_….jsonl from lm-evaluation-harness's --log_samples, or details_….parquet from lighteval's --save-details.",
  );
}
