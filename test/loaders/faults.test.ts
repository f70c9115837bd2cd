import {describe, expect, test, vi} from "vitest";
import {serving} from "../support/collect.js";
import {completion, fail} from "../support/model-server.js";
import {echo, echoing, storedLines} from "./fixtures.js";

const FAULTS = {
  "a 429": (response) => fail(response, 429),
  "a 500": (response) => fail(response, 500),
  "a gateway's HTML": (response) => void response.writeHead(502).end("<html>Bad gateway</html>"),
  "an error inside HTTP 200": () => ({error: {code: 502, message: "upstream"}}),
  "an error in an array": (response) => void response.end(JSON.stringify([{error: {code: 503}}])),
  "an error on the choice": () => completion("half", {finish: "error"}),
  "an empty reply from a cold start": () => completion("", {finish: null}),
  "an empty reply of no tokens": () => ({...completion(""), usage: {prompt_tokens: 10, completion_tokens: 0}}),
  "DeepSeek's lack of resources": () => completion("ha", {finish: "insufficient_system_resource"}),
  "an empty object": (response) => void response.end("{}"),
  "a hang": () => {},
  "a hang after the headers": (response) => void response.writeHead(200).write("{"),
  "a dropped connection": (response) => void response.destroy(),
  "a connection dropped in the body": (response) => void response.write('{"choices"', () => response.destroy()),
};

describe.each(Object.entries(FAULTS))("%s", (name, fault) => {
  const failing = (times) => {
    let left = times;
    return serving((body, call) => (call.text === "item 1" && left-- > 0 ? fault(call.response) : echo(body, call)));
  };
  const timeout = name.includes("hang") ? 2 : 60;

  test("is retried, and only the answer is stored", async () => {
    const server = await failing(1);
    const {run, rows, folder} = echoing(server, {count: 3}, {timeout});
    expect(await run()).toMatchObject({stored: 3, failed: 0, problems: []});
    expect((await rows("answers")).map(({text}) => text)).toEqual(["<item 0>", "<item 1>", "<item 2>"]);
    expect([storedLines(folder).length, server.requests.length]).toEqual([3, 4]);
  });

  test("stays pending when retries run out, and the next run asks for it alone", async () => {
    const server = await failing(1);
    const {run, plan} = echoing(server, {count: 3}, {timeout, retries: 0});
    expect(await run()).toMatchObject({stored: 2, failed: 1});
    expect(await plan()).toMatchObject({recorded: 2, pending: 1});
    expect(await run()).toMatchObject({stored: 1, problems: []});
    expect(server.requests).toHaveLength(4);
  });
});

test.each([
  ["seconds", () => ({"retry-after": "1"})],
  ["milliseconds", () => ({"retry-after-ms": "1000", "retry-after": "0"})],
  ["a date", () => ({"retry-after": new Date(Date.now() + 2000).toUTCString()})],
])("Retry-After as %s holds back the next attempt", async (_form, headers) => {
  const times = [];
  const server = await serving((_, {response}) =>
    times.push(Date.now()) === 1 ? fail(response, 429, undefined, headers()) : "ok",
  );
  await echoing(server).run();
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
});

test.each([
  [429, {type: "insufficient_quota", message: "no"}, /out of quota/],
  [429, {code: "credit_balance_exhausted", message: "no"}, /out of quota/],
  [402, {message: "no"}, /out of quota/],
  [401, {message: "no"}, /refused access/],
  [404, {message: "No endpoints found that can handle the requested parameters."}, /None of this model's hosts.*omit/],
])("HTTP %i %j stops the run at once and keeps its progress", async (status, error, message) => {
  const server = await serving((_, {response}) => (server.requests.length === 3 ? fail(response, status, error) : "a"));
  const {run} = echoing(server, {count: 9}, {concurrency: 1});
  expect(await run()).toMatchObject({stored: 2, problems: [expect.stringMatching(message)]});
  expect(server.requests).toHaveLength(3);
  expect(await run()).toMatchObject({stored: 7, problems: []});
});

test("a parameter that the model refuses is reported, and dropped only on request", async () => {
  const server = await serving((body, {response}) =>
    "temperature" in body ? fail(response, 400, {message: "Unsupported: temperature"}) : "a",
  );
  expect((await echoing(server).run()).problems).toEqual([expect.stringMatching(/Unsupported: temperature.*omit/)]);
  expect(server.requests).toHaveLength(1);
  expect(await echoing(server, {}, {omit: ["temperature"]}).run()).toMatchObject({stored: 1});
});

test("a parameter that Ollama would ignore is refused", async () => {
  const {plan} = echoing({}, {}, {server: "ollama", body: {reasoning_effort: "low"}});
  await expect(plan()).rejects.toThrow(/would ignore reasoning_effort/);
});

test("Ollama is called through its own API, which can sample from every token and keep every message", async () => {
  const paths = [];
  const server = await serving(
    (_, {response}) => {
      paths.push(response.req.url);
      // The shape of a reply from Ollama 0.24.
      const logprobs = [{token: "A", logprob: -1, top_logprobs: [{token: "A", logprob: -1}]}];
      const reply = {message: {content: "A"}, done: true, done_reason: "length", logprobs, eval_count: 1};
      response.end(JSON.stringify(reply));
    },
    {answersProbe: false},
  );
  const {run, plan} = echoing(server, {request: {logprobs: 1}}, {server: "ollama", context: 99, body: {think: false}});
  await run();
  expect(paths).toEqual(["/api/chat", "/api/chat"]);
  expect(server.requests[1]).toEqual({
    model: "m",
    messages: [{role: "user", content: "item 0"}],
    logprobs: true,
    top_logprobs: 1,
    think: false,
    stream: false,
    truncate: false,
    shift: false,
    options: {
      temperature: 0,
      top_p: 1,
      top_k: 0,
      min_p: 0,
      repeat_penalty: 1,
      presence_penalty: 0,
      frequency_penalty: 0,
      num_predict: 10,
      num_ctx: 99,
    },
  });
  expect((await plan()).lines[0].outcomes).toMatchObject({truncated: 1});
});

test("OpenRouter is told not to shorten a conversation", async () => {
  const server = await serving(echo);
  await echoing(server, {}, {server: "openrouter"}).run();
  expect(server.requests[0].plugins).toEqual([{id: "context-compression", enabled: false}]);
});

test.each([
  [[{error: {message: "Unknown seed"}}]],
  [{object: "error", message: "Unknown seed"}],
  [{error: "Unknown seed"}],
])("the reason in %j is reported", async (body) => {
  const server = await serving((_, {response}) => void response.writeHead(400).end(JSON.stringify(body)));
  expect((await echoing(server).run()).problems).toEqual([expect.stringContaining("HTTP 400: Unknown seed")]);
});

test("one probe finds that log-probabilities do not come back", async () => {
  const server = await serving(() => "OK", {answersProbe: false});
  const report = await echoing(server, {count: 5, request: {logprobs: 5}}).run();
  expect(report).toMatchObject({stored: 0, problems: [expect.stringMatching(/needs log-probabilities/)]});
  expect(server.requests).toMatchObject([{logprobs: true, top_logprobs: 5, messages: [{content: "Say OK."}]}]);
});

test("refused, filtered, truncated and unparsable replies are stored, counted and not asked again", async () => {
  const replies = [
    () => "fine",
    () => completion(null, {refusal: "No."}),
    () => completion(null, {finish: "content_filter"}),
    (response) => fail(response, 400, {code: "content_filter", message: "Blocked."}),
    () => completion("unfini", {finish: "length"}),
    () => "???",
    (response) => fail(response, 403, {code: 403, metadata: {error_type: "content_policy_violation"}}),
    (response) => fail(response, 403, {code: 403, metadata: {error_type: "refusal"}}),
    () => ({choices: [{finish_reason: "content_filter: PROHIBITED_CONTENT"}]}),
    (response) => fail(response, 400, {code: "cyber_policy", message: "Flagged."}),
    (response) => fail(response, 400, {code: "bio_policy", message: "Flagged."}),
    (response) => fail(response, 403, {code: 403, message: "Request blocked", metadata: {patterns: ["ignore"]}}),
  ];
  const server = await serving((_, {text, response}) => replies[text.split(" ")[1]](response));
  const {run, plan} = echoing(server, {count: 12});
  await run();
  await run();
  expect(server.requests).toHaveLength(12);
  expect((await plan()).lines[0].outcomes).toEqual({answered: 1, refused: 2, filtered: 7, truncated: 1, unparsable: 1});
});

test("concurrency and the rate limit are kept", async () => {
  const slow = await serving(echo, {delay: 30});
  await echoing(slow, {count: 12}, {concurrency: 3}).run();
  expect(slow.mostOpen).toBe(3);
  const start = Date.now();
  await echoing(slow, {count: 5}, {requests_per_minute: 600}).run();
  expect(Date.now() - start).toBeGreaterThanOrEqual(490);
});

describe("safety", () => {
  test("a key goes in the header alone, even if the server echoes it", async () => {
    vi.stubEnv("TEST_KEY", "sk-secret-123456");
    const server = await serving((_, {text, response}) =>
      text === "item 0" ? "sk-secret-123456" : fail(response, 400, {message: "bad sk-secret-123456"}),
    );
    const {run, folder} = echoing(server, {count: 2}, {key: "TEST_KEY"});
    const report = await run();
    expect(server.headers[0].authorization).toBe("Bearer sk-secret-123456");
    expect(report).toMatchObject({stored: 1, failed: 1});
    expect(JSON.stringify([report, storedLines(folder)])).not.toContain("secret");
  });

  test("the path of a model's weights is not stored", async () => {
    const id = "/home/someone/m.gguf";
    const {run, folder} = echoing(await serving(() => ({...completion("a"), model: id})), {}, {id});
    await run();
    expect(storedLines(folder)).toMatchObject([{request: {model: "m.gguf"}, reply: {model: "m.gguf"}}]);
  });

  test("OpenAI's key does not go to another host", async () => {
    vi.stubEnv("OPENAI_API_KEY", "sk-secret-123456");
    const server = await serving(echo);
    await echoing(server, {}, {server: "openai"}).run();
    expect(server.headers.map(({authorization}) => authorization)).toEqual([undefined, undefined]);
  });

  test("a redirect is not followed", async () => {
    const other = await serving(echo);
    const location = `${other.url}/chat/completions`;
    const server = await serving((_, {response}) => void response.writeHead(307, {location}).end());
    expect(await echoing(server).run()).toMatchObject({stored: 0, problems: [expect.stringContaining("307")]});
    expect(other.headers).toEqual([]);
  });

  test.each([{price: {input: 1, output: 1}}, {id: "big:120b-cloud"}])("%j needs consent", async (model) => {
    const server = await serving(echo);
    expect(await echoing(server, {}, model).run({consent: []})).toMatchObject({stored: 0});
    expect(server.headers).toEqual([]);
  });

  test("a budget is never passed, at any concurrency", async () => {
    const server = await serving(echo);
    // Each reply uses 10 + 5 tokens, and so costs 15. Up to 41 is set aside for it beforehand.
    const {run} = echoing(server, {count: 50}, {concurrency: 16, price: {input: 1e6, output: 1e6}});
    const report = await run({budget: {cost: 200}});
    expect(report.problems).toEqual(["The budget is used up."]);
    expect(report.cost).toBe(15 * server.headers.length);
    expect(report.cost).toBeLessThanOrEqual(200);
    expect(report.cost).toBeGreaterThan(200 - 41);
    expect(report.stored).toBe(server.requests.length);
    expect(await run({budget: {calls: 7}})).toMatchObject({stored: 7});
  });
});
