import {join} from "node:path";
import {readBatch, writeBatch} from "../loaders/models/batch.js";
import {saveKeysInBatches} from "../loaders/models/batch-ledger.js";
import type {CollectJob} from "../loaders/models/job.js";
import {makePlan} from "../loaders/models/plan.js";
import {resolveModels, STORE_FOLDER} from "../loaders/models/project-jobs.js";
import {budgetSchema, endpointUrl} from "../loaders/models/settings.js";
import {Store} from "../loaders/models/store.js";
import {type Project, projectFolder, readProject} from "../loaders/project.js";
import {withWorkspace} from "../loaders/workspace.js";
import {formatCount, plural} from "../src/study/format.js";
import {InputError, listed, quoted} from "../src/tables/input-error.js";
import {onWait, planJson, planText} from "./plan-report.js";
import {sampleText} from "./sample-report.js";

interface Options {
  plan?: boolean;
  json?: boolean;
  sample?: number;
  yes?: boolean;
  only?: string[];
  model?: string[];
  url?: [string, string][];
  maxCalls?: number;
  maxCost?: number;
  batchOut?: string;
  batchIn?: string[];
  forgetBatches?: boolean;
}

export async function run(dir: string | undefined, options: Options): Promise<void> {
  const project = await readProject(projectFolder(dir));
  const {jobs, store} = await openJobs(project, options);
  if (options.batchIn) await importBatch(jobs, store, options.batchIn);
  if (options.forgetBatches) saveKeysInBatches(store, []);
  const limits = {calls: options.maxCalls ?? project.budget?.calls, cost: options.maxCost ?? project.budget?.cost};
  const budget = budgetSchema.parse(limits);
  if (options.batchOut) {
    for (const {path, requests} of await writeBatch(jobs, store, options.batchOut, budget)) {
      console.error(`Wrote ${plural(requests, "request")} to ${path}`);
    }
  }
  const chosen = jobs.map((job) => ({...job, firstTasks: options.sample}));
  let plan = await makePlan(chosen, store);
  if (options.batchOut && plan.ready > 0) {
    console.error(`error: The budget is used up, so the batch lacks ${plural(plan.ready, "request")}.`);
    process.exitCode = 1;
  }
  if (!options.plan && !options.batchIn && !options.batchOut && plan.pending > 0) {
    const {sendPending} = await import("./send.js");
    if (!(await sendPending(chosen, store, plan, options.yes, budget))) process.exitCode = 1;
    plan = await makePlan(chosen, store);
  }
  if (options.sample) {
    console.log(`${await sampleText(chosen, store)}\n\nThe whole run:`);
    plan = await makePlan(jobs, store);
  }
  console.log(options.json ? JSON.stringify(planJson(plan), null, 1) : planText(plan));
}

/** The step of `build` that comes before the loaders, which only ever read the store. */
export async function collectForBuild(project: Project, options: {yes?: boolean; offline?: boolean}): Promise<void> {
  if (!project.studies.some(({collect}) => collect)) return;
  const {jobs, store} = await openJobs(project);
  const plan = await makePlan(jobs, store);
  if (plan.pending === 0) return;
  if (options.offline) return console.error(`${planText(plan)}\nBuilding without the pending responses.`);
  const {sendPending} = await import("./send.js");
  if (!(await sendPending(jobs, store, plan, options.yes, project.budget))) {
    throw new InputError("Responses are still missing. Build again, or add --offline to build without them.");
  }
}

export async function openJobs(
  project: Project,
  {only, model, url = []}: Options = {},
): Promise<{jobs: CollectJob[]; store: Store}> {
  const collecting = project.studies.filter(({collect}) => collect);
  const entries = collecting.filter(({name}) => only?.includes(name) ?? true);
  const movedTo = new Map(url);
  const tested = entries.flatMap(({collect}) => collect?.models ?? []);
  const names = collecting.map(({name}) => name);
  requireAmong("--only", only, names);
  requireAmong("--model", model, [...new Set(tested)]);
  requireAmong("--url", [...movedTo.keys()], Object.keys(project.models));
  for (const [name, address] of movedTo) {
    const {error} = endpointUrl.safeParse(address);
    if (error) throw new InputError(`--url for ${name}: ${error.issues[0].message}.`);
  }
  const models = resolveModels(project.models, movedTo);
  const jobs: CollectJob[] = [];
  await withWorkspace(async (workspace) => {
    for (const spec of entries) jobs.push(await workspace.job(project.folder, spec, models));
  });
  for (const {settings} of jobs) settings.models = settings.models.filter((name) => model?.includes(name) ?? true);
  return {jobs, store: new Store(join(project.folder, STORE_FOLDER))};
}

function requireAmong(flag: string, given: string[] | undefined, known: string[]): void {
  const unknown = given?.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new InputError(`${flag} ${quoted(unknown)} is not among the choices: ${listed(known) || "there are none"}.`);
}

async function importBatch(jobs: CollectJob[], store: Store, paths: string[]): Promise<void> {
  const {stored, known, failed, unknown} = await readBatch(jobs, store, paths, onWait);
  console.error(`Stored ${plural(stored, "response")}; ${formatCount(known)} were stored already.`);
  for (const [reason, count] of failed) console.error(`${formatCount(count)} failed and are still pending: ${reason}`);
  if (unknown.length === 0) return;
  console.error(
    `${formatCount(unknown.length)} results answer no request of this project (${listed(unknown, 3)}). ` +
      "If prompts, items or models have changed since the batch was written, undo that and read the files again.",
  );
  process.exitCode = 1;
}
