import {spawn} from "node:child_process";
import {readFileSync} from "node:fs";
import {text} from "node:stream/consumers";
import type {Browser} from "playwright-core";

/** The most memory that a process has held, in MB. Linux only: elsewhere, and once it has ended, 0. */
function peakOf(pid: number | undefined): number {
  try {
    return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

/** Runs a command to its end, and gives what it printed, its wall time and its peak memory. */
export async function measured(
  [program, ...args]: readonly string[],
  env = process.env,
): Promise<{output: string; seconds: number; megabytes: number}> {
  const start = performance.now();
  const child = spawn(program, args, {env, stdio: ["ignore", "pipe", "inherit"]});
  let megabytes = 0;
  const timer = setInterval(() => {
    megabytes = Math.max(megabytes, peakOf(child.pid));
  }, 50);
  const output = await text(child.stdout);
  clearInterval(timer);
  return {output, seconds: (performance.now() - start) / 1000, megabytes};
}

/** The peak of the largest renderer, which holds a page and its workers. */
export async function rendererMegabytes(browser: Browser): Promise<number> {
  const {processInfo} = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  return Math.max(...processInfo.filter(({type}) => type === "renderer").map(({id}) => peakOf(id)));
}
