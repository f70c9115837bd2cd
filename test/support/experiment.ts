import {onTestFinished} from "vitest";
import {stringify} from "yaml";
import {openJobs} from "../../cli/collect.js";
import {makePlan} from "../../loaders/models/plan.js";
import {replay} from "../../loaders/models/replay.js";
import {collect} from "../../loaders/models/run.js";
import {readProject} from "../../loaders/project.js";
import {folderWith} from "./cli.js";

/** A project with one experiment that collects. `models` default to one, `m`, at `url`. */
export function experimentProject({url}, items, own, {design, models = {m: {}}, ...entry} = {}) {
  const served = Object.entries(models).map(([name, model]) => [name, {server: "llama.cpp", url, ...model}]);
  const studies = [
    {study: "experiment", sources: {items: "items.csv"}, design, collect: {models: ["m"], ...own}, ...entry},
  ];
  const text = stringify({version: 1, title: "T", models: Object.fromEntries(served), studies});
  const {path, remove} = folderWith({"items.csv": items, "recount.yaml": text});
  onTestFinished(remove);
  const open = async () => openJobs(await readProject(path));
  return {
    path,
    plan: () => open().then(({jobs, store}) => makePlan(jobs, store)),
    async run() {
      const {jobs, store} = await open();
      const {problems} = await collect(jobs, store);
      const rows = [];
      await replay(jobs[0], store, {emit: (_, row) => rows.push(row)});
      return {rows, problems};
    },
  };
}
