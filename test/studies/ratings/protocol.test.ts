import {gunzipSync} from "node:zlib";
import {expect, test} from "vitest";
import {ExchangeFiles} from "../../../loaders/models/exchanges.js";
import {readRecorded} from "../../../loaders/models/recorded.js";
import {Store} from "../../../loaders/models/store.js";
import {scoresOf} from "../../../src/studies/ratings/collect/protocol.js";
import {study} from "../../../src/studies/ratings/study.js";
import {exchangeFile} from "../../../src/study/exchange.js";
import {rate} from "../../loaders/fixtures.js";
import {collector, serving} from "../../support/collect.js";
import {completion} from "../../support/model-server.js";

const base = {name: "clear", text: "Is it clear?", anchors: {7: "very", 4: "fairly", 1: "not"}};
const focal = {name: "fun", text: "Is it fun?", anchors: {1: "dull", 7: "great"}};

function ratings({url}, collect = {}, settings = {scale: [1, 7]}) {
  const stimuli = {items: [{item: "a", text: "Story 2 {{names}} $&", group: "g"}]};
  return collector(study, {models: {m: {url, concurrency: 1}}, stimuli, collect: {base, focal, ...collect}, settings});
}

test("three formats take four calls, and each score goes to its own question", async () => {
  const server = await serving(rate);
  const {run, rows} = ratings(server);
  await run();
  const prompts = server.requests.map(({messages}) => messages[1].content);
  expect(prompts.map((text) => text.match(/Is it \w+/g).join())).toEqual([
    "Is it clear,Is it fun",
    "Is it fun,Is it clear",
    "Is it clear",
    "Is it fun",
  ]);
  expect(prompts[2]).toContain("Story 2 {{names}} $&");
  expect(prompts[2]).toContain("(1 = not, 4 = fairly, 7 = very)");
  expect(await rows("model_scores")).toMatchObject(
    ["base-first", "focal-first", "separate"].map((format) => ({format, item: "a", group: "g", base: 3, focal: 5})),
  );
});

test("a row's exchanges are published as they were sent and answered", async () => {
  const server = await serving((body, call) => ({...completion(rate(body, call)), user_id: "account-1"}));
  const {run, rows, job, folder} = ratings(server, {formats: ["separate"]});
  await run();
  const exchanges = new ExchangeFiles("test");
  await readRecorded(study, job, new Store(folder), exchanges);
  const files = exchanges.finish();
  const [row] = await rows("model_scores");
  const shown = row.exchanges.split(" ").map((id) => JSON.parse(gunzipSync(files[exchangeFile("test", id)]))[id]);
  expect(shown.map(({messages, parameters}) => ({messages, ...parameters}))).toEqual(server.requests);
  expect(shown.map(({text}) => text)).toEqual(['{"clear":3}', '{"fun":5}']);
  expect(JSON.stringify(shown)).not.toContain("account-1");
});

test("a refusal leaves its row out, with the reason", async () => {
  const server = await serving((body, call) =>
    call.text.includes("clear") ? rate(body, call) : completion(null, {refusal: "No."}),
  );
  const {run, recorded} = ratings(server);
  await run();
  const {excluded, models} = await recorded();
  expect(excluded).toEqual([{table: "model_scores", reason: "with a reply that was refused", count: 1}]);
  expect(models).toMatchObject([{outcomes: {answered: 3, refused: 1}, failures: [expect.any(String)]}]);
});

test("a project's prompts replace the study's", async () => {
  const server = await serving(rate);
  const prompts = {system: "", question: "{{text}}", rating: "{{questions}} | {{item}}"};
  await ratings(server, {prompts, formats: ["separate"]}).run();
  expect(server.requests[0].messages).toEqual([{role: "user", content: "Is it clear? | Story 2 {{names}} $&"}]);
});

test.each([
  [{prompts: {rateing: "x"}}, /no prompt "rateing".*rating/],
  [{prompts: {rating: "{{story}}"}}, /has \{\{story\}\}.*\{\{item\}\}/],
  [{prompts: {rating: "{item}"}}, /has \{item\}.*\{\{item\}\}/],
  [{prompts: {rating: "{{questions}}"}}, /lacks \{\{item\}\}/],
  [{sample: 2}, /no option "sample"/],
  [{focal: base}, /names must differ/],
  [{focal: {...focal, anchors: {1: "a", 5: "b"}}}, /anchors of the focal question must run from 1 to 7/],
])("%j is refused before any call", async (collect, message) => {
  await expect(async () => ratings({}, collect).plan()).rejects.toThrow(message);
});

test.each([
  ['Sure! ```json\n{"a": "4", "why": "no"}\n```', {a: 4}],
  [" 6.\n", {a: 6}],
  ['{"a": 8}', undefined],
  ['{"a": 2.5}', undefined],
  ['{"a": null}', undefined],
  ["", undefined],
  ["From 1 to 7, 3", undefined],
])("%j is read as %j", (text, scores) => {
  expect(scoresOf(["a"], [1, 7])({text, tokens: []})).toEqual(scores);
});
