import {createInterface} from "node:readline/promises";
import {stripVTControlCharacters} from "node:util";
import {SingleBar} from "cli-progress";
import {stoppingGently} from "../loaders/interrupts.js";
import type {CollectJob} from "../loaders/models/job.js";
import {type CallPlan, needsConsent, pendingModels} from "../loaders/models/plan.js";
import {proxyFor} from "../loaders/models/proxy.js";
import {collect, type Progress} from "../loaders/models/run.js";
import type {Budget, Model} from "../loaders/models/settings.js";
import type {Store} from "../loaders/models/store.js";
import {formatCount, plural} from "../src/study/format.js";
import {InputError} from "../src/tables/input-error.js";
import {formatCost, onWait, planText} from "./plan-report.js";

/** Shows the plan, gets consent and collects. Gives whether every call succeeded. */
export async function sendPending(
  jobs: CollectJob[],
  store: Store,
  plan: CallPlan,
  yes = false,
  budget: Budget = {},
): Promise<boolean> {
  const consent = pendingModels(plan);
  console.error(stripVTControlCharacters([planText(plan), ...consent.map(destination)].join("\n")));
  if (!yes && consent.some(needsConsent)) await askToSend();

  const format = "{bar} {value}/{total} calls, {eta_formatted} left{spent}";
  const withoutTerminal = {noTTYOutput: true, notTTYSchedule: 15_000};
  const bar = new SingleBar({format, formatTime, etaBuffer: 200, linewrap: true, ...withoutTerminal});
  const onProgress = ({stored, failed, expected, cost}: Progress): void => {
    bar.setTotal(expected);
    bar.update(stored + failed, {spent: cost > 0 ? `, ${formatCost(cost)} spent` : ""});
  };
  const interrupt = new AbortController();
  const stop = (): void => {
    console.error("\nWaiting for the calls on their way. Press Ctrl+C again to abandon them.");
    interrupt.abort("Interrupted.");
  };
  bar.start(plan.pending, 0, {spent: ""});
  const options = {consent, budget, signal: interrupt.signal, onProgress, onWait};
  const {stored, cost, problems} = await stoppingGently(stop, () => collect(jobs, store, options)).finally(() =>
    bar.stop(),
  );
  console.error(`Stored ${plural(stored, "response")}${cost > 0 ? ` for ${formatCost(cost)}` : ""}.`);
  for (const problem of problems) console.error(`error: ${stripVTControlCharacters(problem)}`);
  return problems.length === 0;
}

function formatTime(seconds: number): string {
  if (!Number.isFinite(seconds) || seconds <= 0) return "-";
  return seconds < 100 ? `${Math.ceil(seconds)} s` : `${formatCount(Math.round(seconds / 60))} min`;
}

function destination({name, url, key}: Model): string {
  const proxy = proxyFor(url);
  const route = proxy ? `, through the proxy ${new URL(proxy).host}` : "";
  return `${name} is called at ${new URL(url).href} with ${key ? `the key in ${key}` : "no key"}${route}.`;
}

async function askToSend(): Promise<void> {
  if (!process.stdin.isTTY) throw new InputError("Nothing was sent. To agree to this plan, add --yes.");
  const terminal = createInterface({input: process.stdin, output: process.stderr});
  const answer = await terminal.question("Send these calls? [y/N] ").catch(() => "");
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new InputError("Nothing was sent.");
}
