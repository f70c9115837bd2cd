import type {Statement} from "acorn";
import {simple} from "acorn-walk";
import {InputError} from "../../../tables/input-error.js";
import {type Script, withInsertions} from "./parse.js";

const MAX_BLOCKING_SECONDS = 5;

let blockedSince: number | undefined;

/** Cells run on the page's thread, where no Stop button works while a loop spins. So loops watch the clock. */
function checkClock(): void {
  if (blockedSince === undefined) {
    blockedSince = performance.now();
    setTimeout(() => {
      blockedSince = undefined;
    });
  } else if (performance.now() - blockedSince > 1000 * MAX_BLOCKING_SECONDS) {
    blockedSince = undefined;
    throw new InputError(
      `A loop was stopped after it held the page for ${MAX_BLOCKING_SECONDS} s. Check that it ends.`,
    );
  }
}

function withGuardedLoops({source, tree}: Script): string {
  const insertions: [number, string][] = [];
  const guard = ({body}: {body: Statement}): void => {
    insertions.push([body.start, "{if ((++__turns & 1023) === 0) __checkClock();"], [body.end, "}"]);
  };
  const loops = ["For", "ForIn", "ForOf", "While", "DoWhile"].map((loop) => [`${loop}Statement`, guard]);
  simple(tree, Object.fromEntries(loops));
  return withInsertions(source, insertions);
}

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

/** A function of the script's references. It gives an expression's value, or else an object of the declarations. */
export function compile(script: Script): (inputs: unknown[]) => Promise<unknown> {
  const code = withGuardedLoops(script);
  const body = script.tree.type === "Program" ? `${code}\n;return {${script.declarations}};` : `return (\n${code}\n);`;
  const run = new AsyncFunction("__checkClock", ...script.references, `"use strict"; let __turns = 0;\n${body}`);
  return (inputs) => run(checkClock, ...inputs);
}
