import {setMaxListeners} from "node:events";
import {availableParallelism, cpus} from "node:os";
import {SEED} from "./support/timing.js";

/** `npm run bench` runs them all; `npm run bench -- ratings` runs those named. */
const BENCHMARKS: Record<string, () => Promise<{run(): Promise<void>}>> = {
  experiment: () => import("./experiment.js"),
  judge: () => import("./judge.js"),
  compare: () => import("./compare.js"),
  notebook: () => import("./notebook.js"),
  collect: () => import("./collect.js"),
  ratings: () => import("./ratings.js"),
  loading: () => import("./loading.js"),
  distortion: () => import("./distortion.js"),
  conformity: () => import("./conformity.js"),
  belief: () => import("./belief.js"),
  reader: () => import("./reader.js"),
  publish: () => import("./publish.js"),
  paper: () => import("./paper.js"),
  import: () => import("./import.js"),
  refusal: () => import("./refusal.js"),
};

// Each scratch folder waits for the exit.
setMaxListeners(0, process);
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Use ${Object.keys(BENCHMARKS).join(", ")}.`);
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}, seed ${SEED}`);
for (const name of names) {
  console.log(`\n${name}`);
  await (await BENCHMARKS[name]()).run();
}
