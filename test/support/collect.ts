import {mkdtempSync, rmSync} from "node:fs";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {onTestFinished} from "vitest";
import {makePlan} from "../../loaders/models/plan.js";
import {resolveModels, toJob} from "../../loaders/models/project-jobs.js";
import {readRecorded} from "../../loaders/models/recorded.js";
import {replay} from "../../loaders/models/replay.js";
import {collect} from "../../loaders/models/run.js";
import {collectSchema, modelSchema} from "../../loaders/models/settings.js";
import {Store} from "../../loaders/models/store.js";
import {startModelServer} from "./model-server.js";

/** A test server that closes with the test. */
export async function serving(answer, options = {}) {
  const server = await startModelServer(answer, options);
  onTestFinished(server.close);
  return server;
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "recount-store-"));
  onTestFinished(() => rmSync(folder, {recursive: true, force: true}));
  return folder;
}

/**
 * A study's protocol, ready to run. `models`, `collect` and `settings` are as in recount.yaml, but `server` defaults to
 * llama.cpp and every model is tested. `stimuli` holds rows by table.
 */
export function collector(study, {models, stimuli = {}, collect: own = {}, settings = {}, folder = scratchFolder()}) {
  const parsed = Object.entries(models).map(([name, own]) => [name, modelSchema.parse({server: "llama.cpp", ...own})]);
  const resolved = resolveModels(Object.fromEntries(parsed));
  const asked = collectSchema.parse({models: Object.keys(models), ...own});
  const spec = {name: "test", preset: "recommended", settings, collect: asked};
  const job = toJob(study, spec, resolved, (table) => stimuli[table] ?? []);
  // Each call opens the store anew, as a new command would.
  return {
    job,
    folder,
    plan: () => makePlan([job], new Store(folder)),
    run: (options = {}) => collect([job], new Store(folder), {consent: [...resolved.values()], ...options}),
    recorded: () => readRecorded(study, job, new Store(folder)),
    /** The rows that the protocol emits into a table from the stored responses. */
    async rows(table) {
      const rows = [];
      await replay(job, new Store(folder), {emit: (name, row) => name === table && rows.push(row)});
      return rows;
    },
  };
}
