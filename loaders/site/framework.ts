import {type ChildProcess, type StdioOptions, spawn} from "node:child_process";
import {join} from "node:path";
import type {Stage} from "./stage.js";

/** Runs Framework's command line in a stage. It ends when this process does. */
export function runFramework(stage: Stage, args: string[], stdio: StdioOptions): ChildProcess {
  const program = join(stage.folder, "node_modules/@observablehq/framework/dist/bin/observable.js");
  const env = {...process.env, OBSERVABLE_TELEMETRY_DISABLE: "true"};
  const child = spawn(process.execPath, [program, ...args], {cwd: stage.folder, env, stdio});
  process.prependListener("exit", () => child.kill());
  // A signal's default action would skip the exit listeners.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));
  return child;
}
