import {appendFileSync, cpSync, readFileSync, renameSync, rmSync, writeFileSync} from "node:fs";
import {join} from "node:path";
import {gunzipSync, gzipSync} from "node:zlib";
import fc from "fast-check";
import {expect, test} from "vitest";
import {collector, scratchFolder, serving} from "../support/collect.js";
import {completion} from "../support/model-server.js";
import {echo, echoing, echoStudy, storedLines, storeFiles} from "./fixtures.js";

async function filled(collect = {count: 3}, model = {}) {
  const server = await serving(echo);
  const first = echoing(server, collect, model);
  await first.run();
  return {server, ...first};
}

test("a line keeps the request, the raw reply, its usage and its time", async () => {
  const {folder} = await filled({count: 1}, {revision: "r2"});
  expect(storedLines(folder)).toMatchObject([
    {
      version: 1,
      model: "m",
      revision: "r2",
      sample: 0,
      time: expect.stringMatching(/^20.*Z$/),
      request: {messages: [{role: "user", content: "item 0"}], temperature: 0, max_tokens: 10},
      reply: {model: "test-model-v1", usage: {prompt_tokens: 10}, choices: [{message: {content: "<item 0>"}}]},
    },
  ]);
});

test("keys stay as they are, so that an upgrade costs nobody anything", async () => {
  const {folder} = await filled({count: 1});
  // printf '%s' '["main","m","",0,[["max_tokens",10],["messages",[{"role":"user","content":"item 0"}]],["min_p",0],
  // ["model","m"],["temperature",0],["top_k",0],["top_p",1]]]' | sha256sum
  expect(storedLines(folder)[0].key).toBe("e702d7dbd4824d817728c496cb6d7343");
});

test.each([
  ["another address", 0, {}, {url: "http://127.0.0.1:1/v1"}],
  ["other limits and prices", 0, {}, {concurrency: 1, timeout: 5, price: {input: 1, output: 2}}],
  ["more items", 2, {count: 5}, {}],
  ["a second sample", 3, {samples: 2}, {}],
  ["a new revision", 3, {}, {revision: "2"}],
  ["a new run", 3, {run: "again"}, {}],
  ["another prompt", 3, {prompts: {first: "Item {{item}}"}}, {}],
  ["another parameter", 3, {}, {body: {top_k: 5}}],
])("%s leaves %i of the calls pending", async (_change, pending, collect, model) => {
  const {server, folder} = await filled();
  expect(await echoing(server, {count: 3, ...collect}, model, folder).plan()).toMatchObject({pending});
});

test("two checkpoints behind one id and address share nothing", async () => {
  const {url, requests} = await serving(echo);
  await collector(echoStudy, {models: {before: {url, id: "x"}, after: {url, id: "x"}}}).run();
  expect(requests).toHaveLength(2);
});

test("a new run has its own seeds, and changes no file of the old one", async () => {
  const collect = {samples: 3, request: {temperature: 1}};
  const {server, folder, plan} = await filled(collect);
  const [old] = storeFiles(folder);
  const bytes = readFileSync(old);
  await echoing(server, {...collect, run: "second"}, {}, folder).run();
  expect(new Set(server.requests.map(({seed}) => seed)).size).toBe(6);
  expect(readFileSync(old)).toEqual(bytes);
  expect(await plan()).toMatchObject({recorded: 3, pending: 0});
});

test("a reply is read whole, whatever its fields are called", async () => {
  const server = await serving(() => ({...completion('é,"reply":1}'), reply: {a: 1, reply: {}}}));
  const {run, rows} = echoing(server);
  await run();
  expect(await rows("answers")).toEqual([{item: "0", text: 'é,"reply":1}'}]);
});

test("a renamed entry finds its responses", async () => {
  const {folder, plan} = await filled();
  renameSync(join(folder, "test"), join(folder, "old-name"));
  expect(await plan()).toMatchObject({recorded: 3, pending: 0});
});

test("the stores of two branches merge as files", async () => {
  const [ours, theirs] = [await filled({count: 2}), await filled({count: 4})];
  cpSync(theirs.folder, ours.folder, {recursive: true, force: false, errorOnExist: true});
  expect(await echoing(ours.server, {count: 4}, {}, ours.folder).plan()).toMatchObject({recorded: 4, pending: 0});
});

test("a journal torn at any byte loses only the torn line", async () => {
  const {server, folder} = await filled();
  const [path] = storeFiles(folder);
  const whole = gunzipSync(readFileSync(path));
  const ends = [...whole.keys()].filter((at) => whole[at] === 10);
  const property = fc.asyncProperty(fc.nat(whole.length), fc.boolean(), async (length, zeroed) => {
    const copy = scratchFolder();
    cpSync(folder, copy, {recursive: true});
    const [sealed] = storeFiles(copy);
    rmSync(sealed);
    writeFileSync(sealed.slice(0, -3), whole.subarray(0, length));
    // A power cut can leave zeros where the data was to go.
    if (zeroed) appendFileSync(sealed.slice(0, -3), Buffer.alloc(40));
    const kept = ends.filter((end) => end < length || (end === length && !zeroed)).length;
    const before = server.requests.length;
    await echoing(server, {count: 3}, {}, copy).run();
    expect(server.requests.length - before).toBe(3 - kept);
    expect(storedLines(copy)).toHaveLength(3);
  });
  await fc.assert(property, {seed: 4, numRuns: 20, examples: [[ends[1], false]]});
});

test("two runs at once ask for each response once", async () => {
  const server = await serving(echo, {delay: 10});
  const {run, folder} = echoing(server, {count: 20, turns: 2});
  await Promise.all([run(), run()]);
  expect([server.requests.length, storedLines(folder).length]).toEqual([40, 40]);
});

test.each([
  ["damaged", (bytes) => bytes.subarray(0, -9), /cannot be read.*Restore/],
  ["newer", () => gzipSync('{"version":2,"key":"x"}\n'), /Upgrade Recount/],
])("a %s file stops the run instead of being paid for again", async (_kind, change, message) => {
  const {server, folder, run} = await filled();
  const [path] = storeFiles(folder);
  writeFileSync(path, change(readFileSync(path)));
  await expect(run()).rejects.toThrow(message);
  expect(server.requests).toHaveLength(3);
});

test("a plan counts every round, its tokens and its cost, and sends nothing", async () => {
  const server = await serving(echo);
  const plan = await echoing(server, {count: 4, turns: 3}, {price: {input: 0, output: 2}}).plan();
  expect(plan).toMatchObject({recorded: 0, pending: 12, ready: 4, output_tokens: 120, lines: [{rounds: 3}]});
  expect(plan.cost).toBeCloseTo(240e-6, 12);
  expect(server.headers).toEqual([]);
});
