import {existsSync, readFileSync, writeFileSync} from "node:fs";
import {join} from "node:path";
import {expect, test} from "vitest";
import {readBatch, writeBatch} from "../../loaders/models/batch.js";
import {Store} from "../../loaders/models/store.js";
import {scratchFolder} from "../support/collect.js";
import {completion} from "../support/model-server.js";
import {echoing, storedLines} from "./fixtures.js";

const REAL = "../shared/data/eval-logs/openai-batch";

const linesOf = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function batches(collect) {
  const study = echoing({}, collect, {server: "openai"});
  return {
    ...study,
    async write() {
      const files = await writeBatch([study.job], new Store(study.folder), scratchFolder());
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
