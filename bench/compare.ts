import {writeFileSync} from "node:fs";
import {join} from "node:path";
import {csvFormat, randomInt, randomLcg} from "d3";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {measured} from "./support/memory.js";
import {scratchFolder} from "./support/site.js";
import {report, SEED} from "./support/timing.js";

const ITEMS = 14_000;
const MODELS = [2, 10, 20];

/** Compare on one CSV file for each model, in which every reply is about 2 KB of made-up words. */
export async function run(): Promise<void> {
  const random = randomLcg(SEED);
  const below = (limit: number): number => randomInt.source(random)(limit)();
  const words = Array.from({length: 5000}, () => below(36 ** 5).toString(36));
  const sentences = Array.from({length: 50_000}, () => Array.from({length: 17}, () => words[below(5000)]).join(" "));
  const text = (count: number): string => Array.from({length: count}, () => sentences[below(50_000)]).join(", ");
  const questions = Array.from({length: ITEMS}, () => text(4));
  const folder = scratchFolder();
  const files = Array.from({length: Math.max(...MODELS)}, (_, model) => {
    const rows = questions.map((input, item) => {
      const score = Number(random() < 0.5 + model / 60);
      return {model: `model-${model}`, item, input, reply: text(20), score};
    });
    const path = join(folder, `model-${model}.csv`);
    writeFileSync(path, csvFormat(rows));
    return path;
  });
  const command = [process.execPath, join(PACKAGE_ROOT, "cli/recount.js")];
  for (const count of MODELS) {
    const args = ["analyze", "compare", ...files.slice(0, count)];
    const {seconds, megabytes} = await measured([...command, ...args]);
    report(`${count} models, as a whole command, in ${megabytes.toFixed(0)} MB`, seconds);
    const studies = [{study: "compare", sources: {samples: files.slice(0, count)}}];
    writeFileSync(join(folder, "recount.yaml"), JSON.stringify({version: 1, title: "Long replies", studies}));
    const built = await measured([...command, "build", folder, "--out", join(scratchFolder(), "site")]);
    report(`${count} models, built as a site, in ${built.megabytes.toFixed(0)} MB`, built.seconds);
  }
}
