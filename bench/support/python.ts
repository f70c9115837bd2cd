import {execFileSync} from "node:child_process";
import {existsSync} from "node:fs";
import {availableParallelism} from "node:os";
import {join} from "node:path";
import {PACKAGE_ROOT} from "../../loaders/paths.js";

const VENV = join(PACKAGE_ROOT, "bench/.venv");

/** NumPy is timed at each of these, and keeps its best. */
export const THREAD_COUNTS = [...new Set([1, availableParallelism()])];

/** RECOUNT_PYTHON names an interpreter that has the requirements; otherwise they go into bench/.venv. */
function interpreter(): string {
  if (process.env.RECOUNT_PYTHON) return process.env.RECOUNT_PYTHON;
  const path = join(VENV, "bin/python");
  if (!existsSync(join(VENV, "bin/f2py"))) {
    execFileSync("python3", ["-m", "venv", VENV]);
    execFileSync(path, ["-m", "pip", "install", "-q", "-r", join(PACKAGE_ROOT, "bench/numpy/requirements.txt")]);
  }
  return path;
}

type Arguments = readonly (string | number)[];

/** How to run a script in bench/numpy. OpenBLAS is left to choose the best code for the CPU. */
export function pythonCommand(
  script: string,
  args: Arguments,
  threads: number,
): {command: string[]; env: NodeJS.ProcessEnv} {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("OPENBLAS_"));
  const env = {...Object.fromEntries(inherited), OPENBLAS_NUM_THREADS: String(threads)};
  return {command: [interpreter(), join(PACKAGE_ROOT, "bench/numpy", script), ...args.map(String)], env};
}

/** Runs such a script, and gives what it prints. */
export function python(script: string, args: Arguments, threads = 1): string {
  const {command, env} = pythonCommand(script, args, threads);
  return execFileSync(command[0], command.slice(1), {env, encoding: "utf8", maxBuffer: 2 ** 28});
}
