import {spawn} from "node:child_process";
import {once} from "node:events";
import {existsSync, readdirSync, utimesSync} from "node:fs";
import {join} from "node:path";
import {randomLcg} from "d3";
import {expect, onTestFinished, test, vi} from "vitest";
import {collectForBuild} from "../../cli/collect.js";
import {readProject} from "../../loaders/project.js";
import {buildEntries} from "../../site/archive.js";
import {CLI, folderWith, recount} from "../support/cli.js";
import {scratchFolder, serving} from "../support/collect.js";
import {rate, ratingsProject, storedLines} from "./fixtures.js";

function project(model, options = {}) {
  const {path, remove} = folderWith(ratingsProject(model, options));
  onTestFinished(remove);
  return path;
}

test("the default project has nothing pending", async () => {
  const plan = JSON.parse((await recount(["collect", "--plan", "--json"])).stdout);
  expect(plan.pending).toBe(0);
  expect(plan.recorded).toBeGreaterThan(0);
});

test("a paid model is called only after consent, and a finished project needs no server and no key", async () => {
  const server = await serving(rate);
  const folder = project({url: server.url, key: "TEST_KEY", price: {input: 2, output: 8}});
  const env = {TEST_KEY: "sk-secret-123456"};
  const unasked = await recount(["build", folder, "--out", join(folder, "site")], {env});
  expect(unasked.status).toBe(1);
  for (const part of [server.url, "TEST_KEY", "12 calls", "costing about", "--yes"])
    expect(unasked.stderr).toContain(part);
  expect(server.headers).toEqual([]);

  const agreed = await recount(["collect", folder, "--yes", "--json"], {env});
  expect(JSON.parse(agreed.stdout)).toMatchObject({recorded: 12, pending: 0});
  expect(agreed.stdout + agreed.stderr).not.toContain("secret");
  server.close();
  await collectForBuild(await readProject(folder), {});
});

test("the loaders read the store alone, and only a build that is not offline fills it", async () => {
  vi.stubEnv("RECOUNT_CACHE", scratchFolder());
  const printed = vi.spyOn(console, "error").mockImplementation(() => {});
  const server = await serving(rate);
  const own = await readProject(project({url: server.url}, {count: 7}));
  await collectForBuild(own, {offline: true});
  expect(printed.mock.lastCall[0]).toContain("28 calls");
  await expect(buildEntries(own)).rejects.toThrow(/lacks 28 model responses.*recount collect/);
  expect(server.headers).toEqual([]);

  await expect(collectForBuild({...own, budget: {calls: 20}}, {})).rejects.toThrow(/--offline/);
  const [partial] = await buildEntries(own);
  expect(partial.entry.origin.about).toContain("8 responses are not collected yet");

  await collectForBuild(own, {});
  const [{entry, analysis}] = await buildEntries(own);
  expect(entry.origin).toEqual({
    kind: "recorded",
    about: expect.stringMatching(/^The replies came from m (on|between [\d-]+ and) 20[\d-]+\.$/),
  });
  expect(entry.tables[0]).toMatchObject({name: "model_scores", rows: 21});
  // The server's focal score is a straight line in its base score.
  expect(analysis.estimates.find(({measure}) => measure === "reconstruction_r2").value).toBeCloseTo(1, 9);
});

test("SIGKILL at random moments loses no stored response and repeats none", async () => {
  const random = randomLcg(0.4);
  const ask = ({messages}) => messages[1].content;
  let stored = new Set();
  let onRequest = () => {};
  const repeated = [];
  const server = await serving(
    (body, call) => {
      if (stored.has(ask(body))) repeated.push(body);
      onRequest();
      return rate(body, call);
    },
    {delay: 5},
  );
  const folder = project({url: server.url, concurrency: 8}, {count: 60});
  const store = join(folder, "responses");
  for (let kill = 0; kill < 3; kill++) {
    const child = spawn(process.execPath, [CLI, "collect", folder], {stdio: "ignore"});
    let left = 12 + Math.floor(random() * 30);
    onRequest = () => --left === 0 && setTimeout(() => child.kill("SIGKILL"), random() * 5);
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
    const now = storedLines(store).map(({request}) => ask(request));
    expect(now).toEqual(expect.arrayContaining([...stored]));
    expect(now.length).toBeGreaterThan(stored.size);
    // Requests of the dead run may still be on their way in.
    await expect.poll(() => server.open).toBe(0);
    stored = new Set(now);
    // Saves waiting until the dead run's lock is stale.
    utimesSync(join(store, ".lock"), 0, 0);
  }
  const together = await Promise.all([recount(["collect", folder]), recount(["collect", folder])]);
  expect(together.map(({status}) => status)).toEqual([0, 0]);
  expect(repeated).toEqual([]);
  expect(storedLines(store)).toHaveLength(240);
  expect(readdirSync(join(store, "ratings/main")).filter((name) => !name.endsWith(".gz"))).toEqual([]);
  expect(existsSync(join(store, ".lock"))).toBe(false);
});
