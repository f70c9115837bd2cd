import {existsSync, readFileSync, writeFileSync} from "node:fs";
import {join} from "node:path";
import {expect, test} from "vitest";
import {readBatch, writeBatch} from "../../loaders/models/batch.js";
import {Store} from "../../loaders/models/store.js";
import {scratchFolder, serving} from "../support/collect.js";
import {completion} from "../support/model-server.js";
import {echo, echoing, storedLines} from "./fixtures.js";

const REAL = "../shared/data/eval-logs/openai-batch";

const linesOf = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function batches(collect, model = {}) {
  const study = echoing({}, collect, {server: "openai", ...model});
  return {
    ...study,
    async write(budget = {}) {
      const files = await writeBatch([study.job], new Store(study.folder), scratchFolder(), budget);
      return files.flatMap(({path}) => linesOf(path));
    },
    read(...files) {
      const paths = files.map((lines) => {
        const path = join(scratchFolder(), "results.jsonl");
        writeFileSync(path, Array.isArray(lines) ? lines.map((line) => JSON.stringify(line)).join("\r\n") : lines);
        return path;
      });
      return readBatch([study.job], new Store(study.folder), paths);
    },
  };
}

function answer({custom_id, body}) {
  return {custom_id, response: {status_code: 200, body: completion(`<${body.messages.at(-1).content}>`)}, error: null};
}

test("a protocol of two turns takes two rounds, in any order of results", async () => {
  const {write, read, rows} = batches({count: 3, turns: 2});
  const first = await write();
  expect(first).toHaveLength(3);
  expect(first[0]).toEqual({
    custom_id: expect.stringMatching(/^[0-9a-f]{32}$/),
    method: "POST",
    url: "/v1/chat/completions",
    body: {
      model: "m",
      messages: [{role: "user", content: "item 0"}],
      temperature: 0,
      top_p: 1,
      max_completion_tokens: 10,
    },
  });
  await read(first.map(answer).reverse());
  const second = await write();
  expect(await read(second.map(answer), first.map(answer))).toMatchObject({stored: 3, known: 3, unknown: []});
  expect(await write()).toEqual([]);
  expect((await rows("answers"))[2]).toEqual({item: "2", text: "<after <item 2>>"});
});

test("failed and expired requests are counted and written again", async () => {
  const {write, read} = batches({count: 5});
  const [good, ...bad] = await write();
  const errors = [
    {response: null, error: {code: "batch_expired", message: "Expired."}},
    {response: {status_code: 500, body: {error: {message: "Broke."}}}, error: null},
    {response: {status_code: 400, body: null}, error: "Too long."},
    {response: {status_code: 404, body: null}, error: {error: {message: "No such model.", code: 404}}},
  ].map((line, index) => ({custom_id: bad[index].custom_id, ...line}));
  const {stored, failed} = await read([answer(good)], errors);
  expect([stored, [...failed.keys()].join()]).toEqual([1, '"Expired.","Broke.","Too long.","No such model."']);
  expect(await write()).toEqual(bad);
});

test("a reply may hold Unicode's line separators, and a file in another encoding is refused", async () => {
  const {write, read, rows} = batches({count: 1});
  const [{custom_id}] = await write();
  const text = `a\u2028b${"é".repeat(100_000)}`;
  const line = JSON.stringify({custom_id, response: {body: completion(text)}});
  await expect(read(Buffer.from(line, "latin1"))).rejects.toThrow(/results.jsonl cannot be read/);
  await read(`\ufeff${line}`);
  expect(await rows("answers")).toEqual([{item: "0", text}]);
});

test("a wrong or cut file is named, and nothing of it is stored", async () => {
  const {write, read, plan} = batches({count: 2});
  const requests = await write();
  await expect(read(requests)).rejects.toThrow(/line 1 has no response/);
  await expect(read(`${JSON.stringify(answer(requests[0]))}\n{"custom`)).rejects.toThrow(/line 2: not a batch result/);
  expect(await plan()).toMatchObject({recorded: 0});
});

test.skipIf(!existsSync(REAL))(`OpenAI's own output files are read (needs ${REAL})`, async () => {
  const {write, read, folder} = batches({count: 200});
  const requests = await write();
  const asOurs = (lines) => lines.map((line, index) => ({...line, custom_id: requests[index].custom_id}));
  const chat = linesOf(`${REAL}/chat-completions-batch_output.jsonl`);
  expect((await read(chat)).unknown).toHaveLength(200);
  const other = await read(asOurs(linesOf(`${REAL}/responses-batch_output.jsonl`)));
  expect([...other.failed]).toEqual([[expect.stringContaining("not a chat completion"), 13]]);
  expect(await read(asOurs(chat))).toMatchObject({stored: 200});
  // The total is from the data's README.
  expect(storedLines(folder).reduce((total, {reply}) => total + reply.usage.total_tokens, 0)).toBe(849_085);
});

test("a request that is out in a batch is neither written nor sent again", async () => {
  const server = await serving(echo);
  const {write, read, run, plan} = batches({count: 5}, {url: server.url});
  const first = await write({calls: 2});
  expect(first).toHaveLength(2);
  expect(await plan()).toMatchObject({pending: 5, ready: 3, in_batches: 2});
  expect((await write({calls: 1})).map(({body}) => body.messages[0].content)).toEqual(["item 2"]);
  expect(await run()).toMatchObject({stored: 2, problems: [expect.stringContaining("out in a batch")]});
  expect(server.requests.map(({messages}) => messages[0].content)).toEqual(["item 3", "item 4"]);
  await read(first.map(answer));
  expect(await plan()).toMatchObject({recorded: 4, in_batches: 1});
});

test("a batch keeps within the budget's cost", async () => {
  // A request of 6 bytes may take 6 + 24 tokens in and 10 out.
  expect(await batches({count: 5}, {price: {input: 1e6, output: 1e6}}).write({cost: 130})).toHaveLength(3);
  await expect(batches({count: 5}).write({cost: 1})).rejects.toThrow(/needs prices/);
});
