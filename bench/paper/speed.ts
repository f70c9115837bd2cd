import {execFileSync} from "node:child_process";
import {writeFileSync} from "node:fs";
import {join} from "node:path";
import {range} from "d3";
import {checkPaper} from "../../loaders/library.js";
import {PACKAGE_ROOT} from "../../loaders/paths.js";
import {withWorkspace} from "../../loaders/workspace.js";
import {Wording} from "../../src/charts/wording.js";
import {type Estimate, type Selection, select} from "../../src/study/estimate.js";
import {formatCount} from "../../src/study/format.js";
import {groupBy} from "../../src/study/group.js";
import {scratchFolder} from "../support/site.js";
import {medians, report, SEED, timed} from "../support/timing.js";
import {TUNING_CASTS} from "./tuning-styles.js";
import {type World, worldOf} from "./world.js";
import {article, float, row} from "./writer.js";

/** Every mean and change with its interval, on each dataset; every pair of models; and a paragraph on each model. */
function manuscriptOf({study, analysis, cast}: World): string {
  const wording = new Wording(study, analysis.settings);
  const accuracy = (wanted: Selection): Estimate[] => select(analysis.estimates, {outcome: "correct", ...wanted});
  const printed = (text: string): string => text.replaceAll("%", "\\%").replace("\u00a0pp", "");
  const table = (caption: string, wanted: Selection, key: string, print: (one: Estimate) => string): string => {
    const estimates = accuracy({model: true, [key]: true, ...wanted});
    const columns = [...new Set(estimates.map(({by}) => by[key]))];
    const rows = [...groupBy(estimates, ({by}) => cast.models[by.model])].map(([model, own]) => {
      const cells = new Map(own.map((one) => [one.by[key], printed(print(one))]));
      return row([model, ...columns.map((level) => cells.get(level) ?? "")]);
    });
    const head = row(["Model", ...columns.map((level) => cast.conditions[level] ?? cast.models[level])]);
    return float(caption, head, rows);
  };
  const withInterval = (one: Estimate): string => wording.valueAndInterval(one);
  const tables = [[false, "all questions"] as const, ...Object.entries(cast.datasets)].flatMap(([dataset, name]) => [
    table(`Accuracy on ${name}.`, {measure: "mean", dataset}, "condition", withInterval),
    table(
      `Change in accuracy from Neutral on ${name}.`,
      {measure: "difference", against: "neutral", dataset},
      "condition",
      withInterval,
    ),
  ]);
  const pairs = {measure: "difference", contrast: "model", dataset: false, condition: false};
  const means = accuracy({measure: "mean", model: true, condition: true});
  const sentence = (one: Estimate): string => {
    const {model, condition, dataset} = one.by;
    return `${cast.models[model]} scores ${printed(withInterval(one))} under ${cast.conditions[condition]} on ${cast.datasets[dataset] ?? "all questions"}.`;
  };
  return article("", [
    ...[...groupBy(means, ({by}) => by.model).values()].map((own) => `${own.map(sentence).join("\n")}\n`),
    ...tables,
    table("Difference in accuracy between models.", pairs, "against", withInterval),
  ]);
}

/** The estimates are cached, as they are each time that an author checks a new draft. */
export async function timeChecks(): Promise<void> {
  for (const count of [3, 40]) {
    const models = Object.fromEntries(range(count).map((at) => [`m${at}`, `Wren-${at + 1}B`]));
    const folder = scratchFolder();
    const world = await withWorkspace((workspace) =>
      worldOf({...TUNING_CASTS[0], models}, SEED, folder, workspace, {items: 200}),
    );
    const path = join(folder, "main.tex");
    writeFileSync(path, manuscriptOf(world));
    const numbers = await checkPaper(folder, path);
    const confirmed = numbers.filter(({verdict}) => verdict === "confirmed");
    const command = [join(PACKAGE_ROOT, "cli/recount.js"), "check", folder, "--paper", path];
    const seconds = await medians(3, {
      command: async () => (await timed(() => execFileSync(process.execPath, command, {stdio: "ignore"}))).seconds,
      library: async () => (await timed(() => checkPaper(folder, path))).seconds,
    });
    const [all, right, estimates] = [numbers, confirmed, world.analysis.estimates].map(({length}) =>
      formatCount(length),
    );
    console.log(`  ${all} numbers, of which ${right} are confirmed, against ${estimates} estimates of ${count} models`);
    report("recount check --paper", seconds.command);
    report("checkPaper, in a process that has called it before", seconds.library);
  }
}
