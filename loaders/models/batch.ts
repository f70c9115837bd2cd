import {existsSync, mkdirSync, readdirSync, writeFileSync} from "node:fs";
import {join} from "node:path";
import {countUp, getOrAdd} from "../../src/tables/get-or-add.js";
import {InputError, quoted} from "../../src/tables/input-error.js";
import {keysInBatches, saveKeysInBatches} from "./batch-ledger.js";
import {resultsIn} from "./batch-results.js";
import type {Call} from "./call.js";
import {type Completion, faultIn, isFilterVerdict, lacksLogprobs} from "./completion.js";
import {dialectOf} from "./dialects/index.js";
import type {CollectJob} from "./job.js";
import {replay} from "./replay.js";
import type {Budget, Model} from "./settings.js";
import {Spending} from "./spending.js";
import type {Store} from "./store.js";
import {Vetting} from "./vetting.js";

/** OpenAI's limits on one input file, which must also keep to one model. Anthropic's and Gemini's are higher. */
const MOST_REQUESTS = 50_000;
const MOST_BYTES = 200e6;

export interface BatchFile {
  path: string;
  requests: number;
}

export interface BatchReport {
  stored: number;
  /** Lines whose response was stored already. */
  known: number;
  /** Requests that are still pending, counted by the reason given. */
  failed: Map<string, number>;
  /** Ids that are no request of the project as it is now. */
  unknown: string[];
}

async function survey(
  jobs: readonly CollectJob[],
  store: Store,
): Promise<{ready: [CollectJob, Call][]; seen: Set<string>}> {
  const ready: [CollectJob, Call][] = [];
  const seen = new Set<string>();
  for (const job of jobs) {
    await replay(job, store, {onPending: (call, round) => round === 1 && ready.push([job, call])}, seen);
  }
  return {ready, seen};
}

/**
 * Writes the calls that can be sent now, as far as the budget goes, and notes them as out. Calls that wait on their
 * answers belong to the next round.
 */
export function writeBatch(
  jobs: readonly CollectJob[],
  store: Store,
  dir: string,
  budget: Budget = {},
): Promise<BatchFile[]> {
  if (existsSync(dir) && readdirSync(dir).length > 0) {
    throw new InputError(`${dir} is not empty. Give each round a new folder, so that no request is submitted twice.`);
  }
  return store.writing(async () => {
    const out = keysInBatches(store);
    const spending = new Spending(budget);
    const calls: Call[] = [];
    for (const [, call] of (await survey(jobs, store)).ready) {
      if (out.has(call.key)) continue;
      spending.requirePrice(call.model);
      if (!spending.tryToReserve(call)) break;
      calls.push(call);
    }
    const files = writeFiles(calls, dir);
    saveKeysInBatches(store, [...out, ...calls.map(({key}) => key)]);
    return files;
  });
}

function writeFiles(calls: readonly Call[], dir: string): BatchFile[] {
  const parts: {name: string; lines: string[]; bytes: number}[] = [];
  for (const {key, model, body} of calls) {
    const line = `${JSON.stringify(dialectOf(model).batchLine(key, body))}\n`;
    const bytes = Buffer.byteLength(line);
    let part = parts.findLast(({name}) => name === model.name);
    if (!part || part.lines.length === MOST_REQUESTS || part.bytes + bytes > MOST_BYTES) {
      part = {name: model.name, lines: [], bytes: 0};
      parts.push(part);
    }
    part.lines.push(line);
    part.bytes += bytes;
  }
  if (parts.length > 0) mkdirSync(dir, {recursive: true});
  return parts.map(({name, lines}, index) => {
    const path = join(dir, `${index + 1}-${name.replace(/[^\w.-]+/g, "_")}.jsonl`);
    writeFileSync(path, lines.join(""));
    return {path, requests: lines.length};
  });
}

/** Reads result and error files, in any order and of any number of rounds. */
export async function readBatch(
  jobs: readonly CollectJob[],
  store: Store,
  paths: readonly string[],
  onWait?: () => void,
): Promise<BatchReport> {
  const results = new Map<string, unknown[]>();
  for (const path of paths) {
    for await (const [id, body] of resultsIn(path)) getOrAdd(results, id, () => []).push(body);
  }
  return store.writing(async () => {
    const report: BatchReport = {stored: 0, known: 0, failed: new Map(), unknown: []};
    const stillOut = [...keysInBatches(store)].filter((key) => !results.has(key));
    const vettings = new Map<Model, Vetting>();
    for (;;) {
      const {ready, seen} = await survey(jobs, store);
      const before = report.stored;
      for (const [job, call] of ready.filter(([, {key}]) => results.has(key))) {
        const {model} = call;
        const vetting = getOrAdd(vettings, model, () => new Vetting(model, store.reportedName(job, model)));
        const bodies = (results.get(call.key) as unknown[]).map(dialectOf(model).reply);
        // Where a failed request was submitted again, its success counts.
        const reply = usable(call, bodies.find((body) => !faultIn(body)) ?? bodies.at(-1), vetting);
        results.delete(call.key);
        if (typeof reply === "string") countUp(report.failed, reply);
        else {
          store.add(job, call, reply);
          report.stored++;
        }
      }
      if (report.stored > before && results.size > 0) continue;
      report.unknown = [...results.keys()].filter((id) => !seen.has(id));
      report.known = results.size - report.unknown.length;
      saveKeysInBatches(store, stillOut);
      return report;
    }
  }, onWait);
}

/** The completion to store, or why there is none. */
function usable(call: Call, body: unknown, vetting: Vetting): Completion | string {
  const fault = faultIn(body);
  if (fault)
    return isFilterVerdict(fault) ? {...(body as Completion), error: fault} : quoted(fault.message ?? fault.code);
  const completion = body as Completion;
  if (call.request.logprobs && lacksLogprobs(completion)) return "no log-probabilities came back";
  return vetting.otherModel(completion) ?? completion;
}
