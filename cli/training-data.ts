import {join} from "node:path";
import {makePlan} from "../loaders/models/plan.js";
import {type Project, projectFolder, readProject} from "../loaders/project.js";
import type {EntrySpec} from "../loaders/project-schema.js";
import {readTrainingData, trainingJob} from "../loaders/training-data.js";
import {writeOutput} from "../site/output-folder.js";
import {loadStudy} from "../src/studies/registry.js";
import {formatCount, plural} from "../src/study/format.js";
import {InputError, listed} from "../src/tables/input-error.js";
import {openJobs} from "./collect.js";
import {planText} from "./plan-report.js";
import {sendPending} from "./send.js";

interface Options {
  out: string;
  only?: string;
  plan?: boolean;
  yes?: boolean;
  url?: [string, string][];
}

export async function run(dir: string | undefined, {out, only, url, ...options}: Options): Promise<void> {
  const project = await readProject(projectFolder(dir));
  const spec = entryToTrain(project, only);
  const study = await loadStudy(spec);
  const {jobs, store} = await openJobs(project, {only: [spec.name], url});
  const job = trainingJob(study, jobs[0]);
  const plan = await makePlan([job], store);
  if (options.plan) return console.log(planText(plan));
  if (plan.pending > 0 && !(await sendPending([job], store, plan, options.yes, project.budget))) {
    throw new InputError("Responses are still missing, so nothing was written. Run the command again to go on.");
  }
  const {facts, sets, excluded} = await readTrainingData(study, job, store);
  for (const [reason, count] of excluded) console.log(`${formatCount(count)} ${reason}.`);
  if (facts === 0)
    throw new InputError(`${job.settings.models[0]} gets no fact wrong, so there is nothing to train on.`);
  const lines = (rows: readonly object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  const files = new Map(Object.entries(sets).map(([name, rows]) => [`${name}.jsonl`, lines(rows)]));
  writeOutput(out, ".recount-sets", files);
  for (const [name, rows] of Object.entries(sets)) {
    const path = join(out, `${name}.jsonl`);
    console.log(`Wrote ${plural(rows.length, "row")} on ${plural(facts, "fact")} to ${path}`);
  }
}

function entryToTrain({studies}: Project, only?: string): EntrySpec {
  const entries = studies.filter(({collect}) => collect?.training);
  const names = entries.map(({name}) => name);
  if (names.length === 0) {
    throw new InputError(
      "No belief study in recount.yaml has `collect.training`. Add `training: {model: NAME}` to one.",
    );
  }
  if (only === undefined ? names.length === 1 : names.includes(only)) return entries[only ? names.indexOf(only) : 0];
  throw new InputError(`Choose a study with --only: ${listed(names)}.`);
}
