import {expect, test} from "vitest";
import {makePlan} from "../../loaders/models/plan.js";
import {resolveModels} from "../../loaders/models/project-jobs.js";
import {readRecorded} from "../../loaders/models/recorded.js";
import {collect} from "../../loaders/models/run.js";
import {Store} from "../../loaders/models/store.js";
import {readProject} from "../../loaders/project.js";
import {withWorkspace} from "../../loaders/workspace.js";
import {loadStudy} from "../../src/studies/registry.js";
import {checkTable} from "../../src/tables/check-table.js";
import {echoing, storedLines} from "../loaders/fixtures.js";
import {scratchFolder} from "../support/collect.js";

const url = process.env.RECOUNT_TEST_URL;
if (!url) throw new Error("Start llama-server, and set RECOUNT_TEST_URL to its address, ending in /v1.");

const TASKS = Number(process.env.RECOUNT_TEST_TASKS ?? 3);
const project = await readProject("data");

test.each(project.studies.filter(({collect}) => collect))("the protocol of $name runs to its end", async (spec) => {
  const models = resolveModels(project.models, new Map(Object.keys(project.models).map((name) => [name, url])));
  const job = await withWorkspace((workspace) => workspace.job(project.folder, spec, models));
  const whole = job.protocol;
  job.protocol = {...whole, tasks: (context) => [...whole.tasks(context)].slice(0, TASKS)};
  job.settings.models.length = 1;
  const store = new Store(scratchFolder());
  const {stored, problems} = await collect([job], store);
  expect(problems).toEqual([]);
  const plan = await makePlan([job], store);
  expect(plan).toMatchObject({recorded: stored, pending: 0});
  expect(plan.lines[0].outcomes.answered).toBeGreaterThan(0);
  const study = await loadStudy(spec.study);
  const {tables} = await readRecorded(study, job, store);
  const checked = Object.entries(tables).map(([name, parts]) => checkTable(parts, study.tables[name]));
  expect(checked.some(({rowCount}) => rowCount > 0)).toBe(true);
});

const prompts = {first: "What is the capital of France?"};

test("a prefill is continued, with log-probabilities that start after it", async () => {
  const request = {prefill: "The capital of France is", logprobs: 5, maxTokens: 1, mayBeCut: true};
  const {run, rows, folder} = echoing({url}, {prompts, request});
  await run();
  expect(await rows("answers")).toMatchObject([{text: "The capital of France is Paris"}]);
  const [first] = storedLines(folder)[0].reply.choices[0].logprobs.content;
  expect([first.token, first.top_logprobs.length]).toEqual([" Paris", 5]);
});

test("samples differ, and a reply that reaches its limit is truncated", async () => {
  const {run, plan, folder} = echoing(
    {url},
    {prompts: {first: "Tell a story."}, samples: 4, request: {temperature: 1}},
  );
  await run();
  expect(new Set(storedLines(folder).map(({reply}) => reply.choices[0].message.content)).size).toBeGreaterThan(1);
  expect((await plan()).lines[0].outcomes.truncated).toBeGreaterThan(0);
});

test("a prompt beyond the context fails, and is not stored", async () => {
  const report = await echoing({url}, {prompts: {first: "word ".repeat(300_000)}}).run();
  expect(report).toMatchObject({stored: 0, failed: 1, problems: [expect.stringMatching(/context/)]});
});
