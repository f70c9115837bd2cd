import {spawn} from "node:child_process";
import {once} from "node:events";
import * as fs from "node:fs";
import {join} from "node:path";
import {gunzipSync, gzipSync} from "node:zlib";
import {expect, onTestFinished, test, vi} from "vitest";
import {planText} from "../../cli/plan-report.js";
import {CLI, folderWith, recount} from "../support/cli.js";
import {collector, serving} from "../support/collect.js";
import {completion} from "../support/model-server.js";
import {servingAs} from "../support/providers.js";
import {echo, echoing, echoStudy, rate, ratingsProject, storedLines, storeFiles} from "./fixtures.js";

vi.mock("node:fs", {spy: true});

const KINDS = ["llama.cpp", "anthropic", "gemini", "azure"];
const cut = (text = "") => completion(text, {finish: "length"});
const fullDisk = () => {
  throw Object.assign(new Error("no space left on device"), {code: "ENOSPC"});
};

function project(server, options) {
  const folder = folderWith(ratingsProject({url: server.url, concurrency: 16}, options));
  onTestFinished(folder.remove);
  return folder.path;
}

function rewriteStore(folder, change) {
  const [path] = storeFiles(folder);
  fs.writeFileSync(path, gzipSync(change(String(gunzipSync(fs.readFileSync(path))))));
}

test("Ctrl+C during a build keeps every call that is on its way", async () => {
  const interrupted = new AbortController();
  const server = await serving(async (body, call) => {
    if (server.requests.length === 16) child.kill("SIGINT");
    if (!interrupted.signal.aborted) await once(interrupted.signal, "abort");
    return rate(body, call);
  });
  const folder = project(server, {count: 20});
  const child = spawn(process.execPath, [CLI, "build", "--out", "site"], {cwd: folder});
  child.stderr.on("data", (text) => String(text).includes("Waiting for the calls") && interrupted.abort());
  expect(await once(child, "exit")).toEqual([1, null]);
  expect([server.requests.length, storedLines(join(folder, "responses")).length]).toEqual([16, 16]);
});

test("a full disk stops a run before it pays, and calls on their way are kept", async () => {
  const server = await serving(echo, {delay: 20});
  const {run, folder} = echoing(server, {count: 40});
  vi.mocked(fs.writeFileSync).mockImplementationOnce(fullDisk);
  await expect(run()).rejects.toThrow(/no space/);
  expect(server.headers).toEqual([]);
  vi.mocked(fs.appendFileSync).mockImplementationOnce(fullDisk);
  await expect(run()).rejects.toThrow(/no space/);
  expect(server.requests.length).toBeLessThan(10);
  expect(storedLines(folder)).toHaveLength(server.requests.length);
});

test.each(KINDS)("%s: a higher limit asks again only for the replies that were cut off", async (kind) => {
  const server = await servingAs(kind, (body, call) =>
    body.max_tokens < 100 && /0$/.test(call.text) ? cut() : echo(body, call),
  );
  const collect = {count: 40, request: {temperature: 1}};
  const {run, folder} = echoing(server, collect, {server: kind});
  await run();
  const raised = echoing(server, collect, {server: kind, thinking_tokens: 500}, folder);
  expect(await raised.plan()).toMatchObject({recorded: 36, pending: 4});
  await raised.run();
  expect([server.requests.length, (await raised.rows("answers")).length]).toEqual([44, 40]);
  expect(await echoing(server, collect, {server: kind, thinking_tokens: 200}, folder).plan()).toMatchObject({
    pending: 0,
  });
});

test("a renamed model gets a hint, and `formerly` keeps its responses", async () => {
  const {url} = await serving(echo);
  const {run, folder} = collector(echoStudy, {models: {old: {url}}});
  await run();
  expect(planText(await collector(echoStudy, {models: {new: {url}}, folder}).plan())).toContain("`formerly: old`");
  const renamed = collector(echoStudy, {models: {new: {url, formerly: "old"}}, folder});
  expect(await renamed.plan()).toMatchObject({recorded: 1, pending: 0});
});

test("line endings cost nothing, whichever the store has", async () => {
  const server = await serving(() => "a");
  const {run, folder} = echoing(server, {prompts: {first: "two\r\nlines {{item}}"}});
  await run();
  const {plan} = echoing(server, {prompts: {first: "two\nlines {{item}}"}}, {}, folder);
  expect(await plan()).toMatchObject({pending: 0});
  rewriteStore(folder, (line) => line.replace("two\\n", "two\\r\\n").replace(/"key":"\w{4}/, '"key":"0000'));
  expect(await plan()).toMatchObject({pending: 0});
});

test("a server's failure that was stored is asked for again, once", async () => {
  const server = await serving(echo);
  const {run, rows, folder} = echoing(server);
  await run();
  rewriteStore(folder, (line) => line.replace('"stop"', '"insufficient_system_resource"').replace("<item 0>", "<it"));
  expect([(await run()).stored, (await run()).stored]).toEqual([1, 0]);
  expect(await rows("answers")).toEqual([{item: "0", text: "<item 0>"}]);
});

test.each(["llama.cpp", "gemini", "azure"])(
  "%s: reasoning that is billed on top counts toward the budget",
  async (kind) => {
    const usage = {prompt_tokens: 10, completion_tokens: 5, total_tokens: 1015};
    const server = await servingAs(kind, () => ({...completion("a"), usage}), {answersProbe: false});
    const {run} = echoing(server, {count: 50}, {server: kind, concurrency: 16, price: {input: 1e6, output: 1e6}});
    const {cost} = await run({budget: {cost: 10_000}});
    expect(cost).toBe(1015 * server.requests.length);
    expect(cost).toBeLessThanOrEqual(10_000);
  },
);

test.each([...KINDS.map((kind) => [kind, ""]), ["vllm", "<think>Let me see"], ["vllm", "[THINK]So"]])(
  "%s: a model that only thinks (%j) is stopped after four calls",
  async (kind, text) => {
    const server = await servingAs(kind, () => cut(text), {answersProbe: false});
    const report = await echoing(server, {count: 50}, {server: kind, concurrency: 16}).run();
    expect(report).toMatchObject({stored: 4, problems: [expect.stringContaining("Raise `thinking_tokens`")]});
  },
);

test.each(KINDS)("%s: replies of another model are not stored with the first's", async (kind) => {
  const server = await servingAs(kind, () => ({...completion("a"), ...(server.requests.length > 5 && {model: "v2"})}));
  const {run, folder} = echoing(server, {count: 20}, {server: kind, concurrency: 1});
  expect(await run()).toMatchObject({stored: 5, problems: [expect.stringMatching(/"v2".*"test-model-v1"/)]});
  expect(await run()).toMatchObject({stored: 0});
  expect(await echoing(server, {count: 20}, {server: kind, also_reported_as: ["v2"]}, folder).run()).toMatchObject({
    stored: 15,
  });
  expect((await echoing(server, {count: 20}, {server: kind}, folder).recorded()).models[0].isMixed).toBe(true);
});

test("penalties are reset, unless the project sets them", async () => {
  const server = await serving(echo);
  await echoing(server, {}, {server: "vllm", body: {presence_penalty: 1}}).run();
  expect(server.requests[0]).toMatchObject({presence_penalty: 1, frequency_penalty: 0});
});

test("missing replies travel with the number, and an unfinished collection fails the check", async () => {
  const server = await serving((body, call) => (/Story (2\d)/.test(call.text) ? cut("{") : rate(body, call)));
  const claims = [{where: "Table 1", measure: "reconstruction_r2", by: {predictor: "selected"}, value: "1.00"}];
  const cwd = project(server, {count: 30, claims, collect: {formats: ["base-first"]}});
  await recount(["collect", "--max-calls", "10"], {cwd});
  expect(await recount(["check"], {cwd})).toMatchObject({status: 1, stdout: expect.stringContaining("20 of 30")});
  await recount(["collect"], {cwd});
  const share = "10 of 30 model replies (33%) are cut off";
  expect(await recount(["check"], {cwd})).toMatchObject({status: 0, stdout: expect.stringContaining(share)});
  expect((await recount(["analyze", "ratings"], {cwd})).stdout).toMatch(/^- .*10 of 30 model replies/m);
  await recount(["export"], {cwd});
  for (const file of ["figures/*-reconstruction.svg", "tables/*-reconstruction.tex", "tables/*-reconstruction.csv"])
    expect(fs.readFileSync(join(cwd, "export", file.replace("*", "ratings")), "utf8"), file).toContain("10 of 30");
});
