import {readFileSync} from "node:fs";
import {join} from "node:path";
import {gunzipSync} from "node:zlib";
import {expect, test} from "vitest";
import {openJobs} from "../../cli/collect.js";
import {buildAndCheck} from "../../loaders/check.js";
import {makePlan} from "../../loaders/models/plan.js";
import {readProject} from "../../loaders/project.js";
import {readSources} from "../../loaders/sources.js";
import {fromFile, fromLink, LINK_PREFIX} from "../../src/workbench/notebook/documents/format.js";
import {ROOT} from "../support/cli.js";
import {workspace} from "../support/in-process.js";

const fixture = (name) => join(ROOT, "test/fixtures/release-0.1.0", name);
const text = (name) => readFileSync(fixture(name), "utf8");
const released = JSON.parse(gunzipSync(readFileSync(fixture("collected/expected.json.gz"))).toString());

test("every response in the release's store is used, and none is asked for again", async () => {
  const {jobs, store} = await openJobs(await readProject(fixture("collected")));
  const {lines, pending} = await makePlan(jobs, store);
  expect(pending).toBe(0);
  expect(lines.map(({job, model, recorded}) => [job.entry, model.name, recorded]).sort()).toEqual(
    released.plan.entries.map(({entry, model, recorded}) => [entry, model, recorded]).sort(),
  );
});

const keyOf = ({measure, by}) => JSON.stringify([measure, Object.entries(by).sort()]);
const isSame = ({value, n}, today) =>
  today?.n === n && (value === null ? !Number.isFinite(today.value) : Math.abs(today.value - value) < 1e-9);

test.each(Object.keys(released.estimates))("the stored responses of %s give the release's estimates", async (name) => {
  const {studies} = await readProject(fixture("collected"));
  const spec = studies.find((entry) => entry.name === name);
  // The release's default, which the changelog tells users to set if they want their old numbers.
  if (spec.study === "belief") spec.settings.neighbour_matching = "lenient";
  const imported = await workspace.import(spec, await readSources(fixture("collected"), spec.sources));
  const {estimates} = (await workspace.analyse(imported)).analysis;
  const today = new Map(estimates.map((estimate) => [keyOf(estimate), estimate]));
  expect(released.estimates[name].length).toBeGreaterThan(10);
  expect(released.estimates[name].filter((estimate) => !isSame(estimate, today.get(keyOf(estimate))))).toEqual([]);
});

test("the claims of the release's starter match under the release's intervals", async () => {
  const project = await readProject(fixture("starter"));
  project.studies[0].settings.intervals = "percentile";
  const {judgements} = await buildAndCheck(project);
  expect(judgements.map(({verdict}) => verdict)).toEqual(["match", "match"]);
});

test("the release's notebook opens whole from its file and from its link", () => {
  const {cells} = JSON.parse(text("browser/notebook.json"));
  expect(cells).toHaveLength(18);
  expect(fromFile(text("browser/notebook.json"), "The file")).toEqual(cells);
  expect(fromLink(text("browser/notebook-link.txt").slice(LINK_PREFIX.length))).toEqual(cells);
});
