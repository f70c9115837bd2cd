import {once} from "node:events";
import {readFileSync, writeFileSync} from "node:fs";
import {createServer} from "node:http";
import {connect} from "node:net";
import {join} from "node:path";
import Anthropic from "@anthropic-ai/sdk";
import {jsonSchemaOutputFormat} from "@anthropic-ai/sdk/helpers/json-schema";
import {GoogleGenAI} from "@google/genai";
import {afterEach, expect, onTestFinished, test, vi} from "vitest";
import * as z from "zod";
import {readBatch, writeBatch} from "../../loaders/models/batch.js";
import {toReply} from "../../loaders/models/completion.js";
import {dialectOf} from "../../loaders/models/dialects/index.js";
import {proxyFor} from "../../loaders/models/proxy.js";
import {modelSchema, resolveModel} from "../../loaders/models/settings.js";
import {Store} from "../../loaders/models/store.js";
import {assistant, system, user} from "../../src/study/protocol.js";
import {optionProbabilities} from "../../src/study/replies.js";
import {scratchFolder, serving} from "../support/collect.js";
import {completion, fail} from "../support/model-server.js";
import {APIS, servingAs} from "../support/providers.js";
import {echo, echoing, storedLines} from "./fixtures.js";

afterEach(() => vi.unstubAllEnvs());

const KEY = "made-up-key-for-a-stand-in";
const modelOf = (settings) => resolveModel("m", modelSchema.parse(settings));
const turns = [user("Q"), assistant("A"), user("Sure?")];
const request = {
  messages: [system("S"), ...turns],
  temperature: 0.5,
  stop: ["END"],
  schema: z.strictObject({n: z.int().min(1).max(7)}),
};
const schema = {
  type: "object",
  properties: {n: {type: "integer", minimum: 1, maximum: 7}},
  required: ["n"],
  additionalProperties: false,
} as const;

async function sendOne(kind, own = {}) {
  vi.stubEnv("TEST_KEY", KEY);
  const server = await servingAs(kind, () => `It is ${KEY}`);
  const {run, rows} = echoing(server, {request}, {server: kind, key: "TEST_KEY", ...own});
  expect(await run()).toMatchObject({stored: 1, problems: []});
  expect(await rows("answers")).toEqual([{item: "0", text: "It is [key]"}]);
  expect(server.headers[1].authorization).toBeUndefined();
  return server;
}

test("Anthropic is sent what its own SDK sends", async () => {
  const {url, sent, headers} = await sendOne("anthropic");
  const format = jsonSchemaOutputFormat(schema);
  const asked = {
    model: "m",
    max_tokens: 10,
    system: "S",
    messages: turns as never,
    temperature: 0.5,
    stop_sequences: ["END"],
  };
  await new Anthropic({apiKey: KEY, authToken: null, baseURL: new URL(url).origin}).messages.create({
    ...asked,
    output_config: {format},
  });
  expect(sent[1]).toEqual(sent[2]);
  for (const name of ["x-api-key", "anthropic-version"]) expect(headers[1][name]).toBe(headers[2][name]);
});

test("Gemini is sent what its own SDK sends", async () => {
  const thinkingConfig = {thinkingBudget: 0};
  const {url, sent, headers} = await sendOne("gemini", {body: {generationConfig: {thinkingConfig}}});
  const {seed} = sent[1].body.generationConfig;
  const sampling = {temperature: 0.5, topP: 1, maxOutputTokens: 10, seed, stopSequences: ["END"], thinkingConfig};
  await new GoogleGenAI({
    apiKey: KEY,
    vertexai: false,
    httpOptions: {baseUrl: new URL(url).origin, apiVersion: "v1"},
  }).models.generateContent({
    model: "m",
    contents: turns.map(({content}, at) => ({role: at === 1 ? "model" : "user", parts: [{text: content}]})),
    config: {...sampling, systemInstruction: "S", responseMimeType: "application/json", responseJsonSchema: schema},
  });
  expect([sent[1], headers[1]["x-goog-api-key"], seed > 0]).toEqual([sent[2], headers[2]["x-goog-api-key"], true]);
});

test("Azure gets its key's header, at one path however its address is given", async () => {
  expect((await sendOne("azure")).headers[1]["api-key"]).toBe(KEY);
  for (const path of ["", "/", "/openai", "/openai/v1/", "/openai/deployments/d"]) {
    const model = modelOf({server: "azure", url: `https://openai.openai.azure.com${path}`});
    expect([dialectOf(model).url(model), model.key]).toEqual([
      "https://openai.openai.azure.com/openai/v1/chat/completions",
      "AZURE_OPENAI_API_KEY",
    ]);
  }
});

test.each(["anthropic", "gemini", "azure"])("%s's usual key goes to no other host", (server) => {
  expect(modelOf({server, url: "https://x.openai.azure.com.example.org"}).key).toBeUndefined();
});

test.each([
  ["anthropic", {logprobs: 5}, /returns none.*`without_logprobs`/],
  ["anthropic", {temperature: 1.5}, /no temperature above 1/],
  ["anthropic", {temperature: 0.7, topP: 0.9}, /not both/],
  ["anthropic", {messages: [user("a"), user("b")]}, /would merge/],
  ["gemini", {messages: [user("a"), system("b"), user("c")]}, /only at the start/],
])("%s would not honour %j, so nothing is sent", async (kind, request, message) => {
  const server = await servingAs(kind, echo);
  await expect(echoing(server, {request}, {server: kind}).run()).rejects.toThrow(message);
  expect(server.sent).toEqual([]);
});

test("a cap on alternatives is named, and then kept to", async () => {
  const answer = (body, {response}) =>
    body.top_logprobs > 5
      ? fail(response, 400, {message: "Invalid value for 'top_logprobs'"})
      : completion("A", {alternatives: {A: 1}});
  const server = await servingAs("azure", answer, {answersProbe: false});
  const run = (own) => echoing(server, {request: {logprobs: 20}}, {server: "azure", ...own}).run();
  expect((await run({})).problems).toEqual([expect.stringContaining("as `top_logprobs`")]);
  expect(await run({top_logprobs: 5})).toMatchObject({stored: 1, problems: []});
});

test("missing log-probabilities name the remedy, and Gemini's are read", async () => {
  const bare = await serving(() => "A", {answersProbe: false});
  expect((await echoing(bare, {request: {logprobs: 5}}).run()).problems).toEqual([
    expect.stringContaining("`without_logprobs`"),
  ]);
  const received = JSON.parse(JSON.stringify(APIS.gemini.fromChat(completion("A", {alternatives: {A: 1, B: 0.25}}))));
  const reply = toReply("", dialectOf(modelOf({server: "gemini"})).reply(received), {});
  expect(optionProbabilities(reply, ["A", "B"]).probabilities).toEqual([expect.closeTo(0.8), expect.closeTo(0.2)]);
});

test("DeepSeek is stopped while it would ignore the temperature", async () => {
  const thought = {...completion("a"), model: "deepseek-flash"};
  Object.assign(thought.choices[0].message, {reasoning_content: "Hm."});
  const server = await serving(() => thought, {answersProbe: false});
  expect(await echoing(server, {}, {server: "other"}).run()).toMatchObject({
    stored: 0,
    problems: [expect.stringContaining("ignores the temperature")],
  });
  expect(await echoing(server, {}, {server: "other", omit: ["temperature"]}).run()).toMatchObject({stored: 1});
});

const failing = (status, error) => (response) => fail(response, status, error);
const ending = (finish) => () => completion("", {finish});

test.each([
  ["anthropic", "an overload", failing(529, {type: "overloaded_error"}), "answered"],
  ["anthropic", "a refusal", ending("refusal"), "refused"],
  ["anthropic", "a filter", failing(400, {message: "Output blocked by content filtering policy"}), "filtered"],
  ["anthropic", "no credit", failing(400, {message: "Your credit balance is too low"}), undefined],
  ["gemini", "a wait", failing(429, {code: 429, details: [{retryDelay: "0.1s"}]}), "answered"],
  ["gemini", "a broken reply", ending("OTHER"), "answered"],
  ["gemini", "a filter", ending("SAFETY"), "filtered"],
  [
    "gemini",
    "a blocked prompt",
    (response) => void response.end('{"promptFeedback": {"blockReason": "OTHER"}}'),
    "filtered",
  ],
  [
    "gemini",
    "a day's quota",
    failing(429, {code: 429, details: [{violations: [{quotaId: "GenerateRequestsPerDay"}]}]}),
    undefined,
  ],
  ["azure", "a filter", failing(400, {code: "content_filter"}), "filtered"],
])("from %s, %s is retried, stored or stops the run", async (kind, _, first, outcome) => {
  const server = await servingAs(kind, (_, {response}) => (server.requests.length === 1 ? first(response) : "a"));
  const {run, plan, folder} = echoing(server, {}, {server: kind});
  expect((await run()).problems).toEqual(outcome ? [] : [expect.stringContaining("out of quota or credit")]);
  expect([server.requests.length, storedLines(folder).length]).toEqual([
    outcome === "answered" ? 2 : 1,
    outcome ? 1 : 0,
  ]);
  if (outcome) expect((await plan()).lines[0].outcomes[outcome]).toBe(1);
});

test.each([
  [
    "anthropic",
    ({custom_id, params}, message) => ({
      custom_id,
      result: params.messages[0].content === "item 0" ? {type: "expired"} : {type: "succeeded", message},
    }),
  ],
  [
    "gemini",
    ({key, request}, response) =>
      request.contents[0].parts[0].text === "item 0" ? {key, error: {code: 8}} : {key, response},
  ],
])("%s's batches are in its own format", async (kind, resultOf) => {
  const {job, folder, rows} = echoing(await servingAs(kind, echo), {count: 2}, {server: kind});
  const out = scratchFolder();
  const [{path}] = await writeBatch([job], new Store(folder), out);
  const lines = readFileSync(path, "utf8").trim().split("\n");
  writeFileSync(
    join(out, "results"),
    lines.map((line) => JSON.stringify(resultOf(JSON.parse(line), APIS[kind].fromChat(completion("a"))))).join("\n"),
  );
  const {stored, failed} = await readBatch([job], new Store(folder), [join(out, "results")]);
  expect([stored, failed.size, await rows("answers")]).toEqual([1, 1, [{item: "1", text: "a"}]]);
});

test("calls go through the environment's proxy, unless NO_PROXY or loopback exempts them", async () => {
  const server = await serving(echo);
  const {port} = new URL(server.url);
  const tunnels = [];
  const proxy = createServer().on("connect", ({url}, client) => {
    tunnels.push(url);
    const target = connect(Number(port), "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    client
      .on("error", () => {})
      .pipe(target.on("error", () => {}))
      .pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const address = `http://127.0.0.1:${proxy.address().port}`;
  for (const name of Object.keys(process.env)) if (/proxy$/i.test(name)) vi.stubEnv(name, undefined);
  for (const name of ["HTTP_PROXY", "HTTPS_PROXY"]) vi.stubEnv(name, address);
  vi.stubEnv("NO_PROXY", ".example.org");
  expect(await echoing({url: `http://models.localhost:${port}/v1`}).run()).toMatchObject({stored: 1});
  expect(new Set(tunnels)).toEqual(new Set([`models.localhost:${port}`]));
  expect(["https://example.com", "https://a.example.org", server.url].map(proxyFor)).toEqual([
    address,
    undefined,
    undefined,
  ]);
});
