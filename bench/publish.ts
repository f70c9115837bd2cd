import {execFileSync} from "node:child_process";
import {writeFileSync} from "node:fs";
import {join} from "node:path";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {PROJECT_FILE} from "../loaders/project.js";
import {python} from "./support/python.js";
import {scratchFolder} from "./support/site.js";
import {medians, report, SEED, timed} from "./support/timing.js";

/** Multiples of the rating paper's size. */
const SIZES = (process.env.BENCH_SIZES ?? "1,10").split(",").map(Number);
const CLAIMS = 200;

/** What publishing costs beyond the analysis itself: each command beside `recount analyze`, from an empty cache. */
export async function run(): Promise<void> {
  for (const size of SIZES) {
    const folder = scratchFolder();
    python("ratings.py", ["generate", "--seed", SEED, "--scale", size, "--out", join(folder, "data")]);
    const claim = {where: "Table 1", measure: "gain", by: {model: "model-a", variant: "main", rule: "fixed"}};
    const project = {
      version: 1,
      title: "Benchmark",
      authors: Array.from("ABCDEFGH", (letter) => ({
        name: `First${letter} Last${letter}`,
        affiliation: `Place ${letter}x`,
      })),
      studies: [{study: "ratings", sources: {files: "data"}, settings: {scale: [1, 7]}}],
      claims: [{...claim, each: Array.from({length: CLAIMS}, () => ({value: "below 100%"}))}],
    };
    writeFileSync(join(folder, PROJECT_FILE), JSON.stringify(project));
    const command = async (args: string[], cache = scratchFolder()): Promise<number> => {
      const options = {cwd: folder, env: {...process.env, RECOUNT_CACHE: cache}, maxBuffer: 2 ** 28};
      const cli = join(PACKAGE_ROOT, "cli/recount.js");
      return (await timed(() => execFileSync(process.execPath, [cli, ...args], options))).seconds;
    };
    const warm = scratchFolder();
    await command(["check"], warm);
    const times = await medians(3, {
      analyze: () => command(["analyze", "ratings", "--json"]),
      check: () => command(["check"]),
      again: () => command(["check"], warm),
      exported: () => command(["export"]),
    });
    const analysis = {name: "analyze", seconds: times.analyze};
    report(`check of ${CLAIMS} claims at ${size}x`, times.check, analysis);
    report(`check at ${size}x with unchanged data`, times.again, analysis);
    report(`export of every figure and table at ${size}x`, times.exported, analysis);

    await command(["build"], warm);
    const build = {name: "build", seconds: await command(["build"], warm)};
    report(`bundle --anonymous at ${size}x`, await command(["bundle", "--anonymous"], warm), build);
  }
}
