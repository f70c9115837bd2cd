import {execFileSync, spawnSync} from "node:child_process";

export const hasLatex = spawnSync("kpsewhich", ["siunitx.sty"]).status === 0;

export function requireLatex({skip}) {
  skip(!hasLatex, "pdflatex with booktabs and siunitx is not installed");
}

/** Gives the log, or throws with it. */
export function pdflatex(file, cwd) {
  const env = {...process.env, max_print_line: "1000"};
  try {
    return String(execFileSync("pdflatex", ["-interaction=nonstopmode", "-halt-on-error", file], {cwd, env}));
  } catch (error) {
    throw new Error(String(error.stdout).slice(-1500));
  }
}
