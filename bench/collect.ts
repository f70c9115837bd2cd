import {execFile, fork} from "node:child_process";
import {once} from "node:events";
import {mkdtempSync, rmSync, writeFileSync} from "node:fs";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {promisify} from "node:util";
import {openJobs} from "../cli/collect.js";
import {supposedCompletion} from "../loaders/models/completion.js";
import {replay} from "../loaders/models/replay.js";
import {collect} from "../loaders/models/run.js";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {readProject} from "../loaders/project.js";
import {report, SEED, timed} from "./support/timing.js";

const CONCURRENCY = 32;
const DELAY_MS = 100;
const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

export async function run(): Promise<void> {
  const server = fork(join(PACKAGE_ROOT, "bench/support/slow-server.ts"), [String(DELAY_MS)]);
  const [url] = await once(server, "message");
  await withProject(url, 3200, throughput).finally(() => server.kill());
  await withProject(url, 200_000, planning);
}

/** A ratings project whose items differ, and take four calls each. */
async function withProject(url: string, calls: number, use: (folder: string) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "recount-bench-"));
  const question = (name: string): object => ({
    name,
    text: `How ${name} is it?`,
    anchors: {1: "not at all", 7: "very"},
  });
  const entry = {
    study: "ratings",
    sources: {items: "items.csv"},
    collect: {models: ["m"], base: question("credible"), focal: question("interesting")},
    settings: {scale: [1, 7]},
  };
  const models = {m: {server: "vllm", url, concurrency: CONCURRENCY}};
  const items = Array.from({length: calls / 4}, (_, item) => `${item},${`Story ${SEED + item} goes on. `.repeat(8)}`);
  writeFileSync(join(folder, "recount.yaml"), JSON.stringify({version: 1, title: "Bench", models, studies: [entry]}));
  writeFileSync(join(folder, "items.csv"), ["item,text", ...items].join("\n"));
  await use(folder).finally(() => rmSync(folder, {recursive: true}));
}

async function throughput(folder: string): Promise<void> {
  const {jobs, store} = await openJobs(await readProject(folder));
  const before = process.cpuUsage();
  const {result, seconds} = await timed(() => collect(jobs, store));
  const {user, system} = process.cpuUsage(before);
  if (result.problems.length > 0) throw new Error(result.problems.join("\n"));
  const ideal = (result.stored / CONCURRENCY) * (DELAY_MS / 1000);
  report(`${result.stored} calls of ${DELAY_MS} ms, ${CONCURRENCY} at once, stored`, seconds);
  console.log(`    ${((100 * ideal) / seconds).toFixed(1)}% of the ideal throughput (goal: 90%)`);
  console.log(`    ${((user + system) / 1000 / result.stored).toFixed(2)} ms of CPU for each call`);
}

async function planning(folder: string): Promise<void> {
  const {jobs, store} = await openJobs(await readProject(folder));
  const envelope = {object: "chat.completion", model: "m", usage: {prompt_tokens: 150, completion_tokens: 14}};
  await store.writing(() =>
    replay(jobs[0], store, {
      onPending(call) {
        const [{logprobs, ...choice}] = supposedCompletion(call.request).choices ?? [];
        store.add(jobs[0], call, {...envelope, choices: [choice]}, DELAY_MS);
      },
    }),
  );
  const command = ["--import", PRINT_PEAK, join(PACKAGE_ROOT, "cli/recount.js"), "collect", folder, "--plan", "--json"];
  const {result, seconds} = await timed(() => promisify(execFile)(process.execPath, command));
  const peak = Math.max(...result.stderr.trim().split("\n").map(Number));
  report(`recount collect --plan over ${JSON.parse(result.stdout).recorded} stored responses`, seconds);
  console.log(`    ${Math.round(peak / 1024)} MB at its peak (goal: 5 s and 1 GB)`);
}
