import {readdirSync, readFileSync} from "node:fs";
import {join} from "node:path";
import {gunzipSync} from "node:zlib";
import * as z from "zod";
import {assistant, defineProtocol, samples, user} from "../../src/study/protocol.js";
import {collector} from "../support/collect.js";

const tables = {answers: {description: "", row: z.object({item: z.string(), text: z.string()}), key: ["item"]}};

/** Asks about `count` items. Each further turn quotes the answer before it. */
export const echoStudy = {
  id: "echo",
  tables,
  settings: z.object({}),
  asPublished: {},
  protocol: defineProtocol(tables, {
    options: z.strictObject({
      count: z.int().default(1),
      turns: z.int().default(1),
      samples: z.int().default(1),
      request: z.any().default({}),
    }),
    prompts: {first: "item {{item}}"},
    *tasks({options, prompt, ask, emit, exclude}) {
      for (let item = 0; item < options.count; item++) {
        yield async () => {
          await samples(options.samples, async (sample) => {
            const messages = [user(prompt("first", {item}))];
            for (let turn = 1; ; turn++) {
              const request = {messages, sample, maxTokens: 10, temperature: 0, example: "so", ...options.request};
              const reply = await ask(request, ({text}) => (text === "???" ? undefined : text));
              if (reply.outcome !== "answered") return exclude("answers", reply.outcome);
              if (turn === options.turns) return emit("answers", {item: String(item), text: reply.value});
              messages.push(assistant(reply.value), user(`after ${reply.value}`));
            }
          });
        };
      }
    },
  }),
};

export const echo = (_body, {text}) => `<${text}>`;

export function echoing({url}, collect = {}, model = {}, folder = undefined) {
  return collector(echoStudy, {models: {m: {url, ...model}}, collect, folder});
}

export function storeFiles(folder) {
  return readdirSync(folder, {recursive: true})
    .filter((name) => /\.jsonl(\.gz)?$/.test(name))
    .sort()
    .map((name) => join(folder, name));
}

/** Every whole line of a store, read without the store's own code. */
export function storedLines(folder) {
  return storeFiles(folder).flatMap((path) => {
    const bytes = path.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path);
    const lines = String(bytes).split("\n").slice(0, -1);
    return lines.map((line) => JSON.parse(line));
  });
}

/** The files of a project that collects ratings of `count` items: four calls each. */
export function ratingsProject(model, {count = 3, collect = {}, ...top} = {}) {
  const question = (name) => ({name, text: `How ${name}?`, anchors: {1: "not", 7: "very"}});
  const entry = {
    study: "ratings",
    sources: {items: "items.csv"},
    collect: {models: ["m"], base: question("clear"), focal: question("fun"), ...collect},
    settings: {scale: [1, 7], resamples: 100},
  };
  const rows = Array.from({length: count}, (_, item) => `i${item},Story ${item}\n`);
  const project = {version: 1, title: "T", models: {m: {server: "vllm", ...model}}, studies: [entry], ...top};
  return {"recount.yaml": JSON.stringify(project), "items.csv": `item,text\n${rows.join("")}`};
}

/** Story n is clear to the degree n mod 7 + 1, and fun to the degree 8 less that. */
export function rate(body, {text}) {
  const clear = (Number(/Story (\d+)/.exec(text)[1]) % 7) + 1;
  const scores = {clear, fun: 8 - clear};
  const names = Object.keys(body.response_format.json_schema.schema.properties);
  return JSON.stringify(Object.fromEntries(names.map((name) => [name, scores[name]])));
}
