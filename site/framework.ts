import {type ChildProcess, type StdioOptions, spawn} from "node:child_process";
import {join} from "node:path";
import type {Stage} from "./stage.js";

/** Runs Framework's command line in a stage. It ends when this process does. */
export function runFramework(stage: Stage, args: string[], stdio: StdioOptions): ChildProcess {
  const program = join(stage.folder, "node_modules/@observablehq/framework/dist/bin/observable.js");
  const env = {...process.env, OBSERVABLE_TELEMETRY_DISABLE: "true"};
  const child = spawn(process.execPath, [program, ...args], {cwd: stage.folder, env, stdio});
  process.prependListener("exit", () => child.kill());
  return child;
}
