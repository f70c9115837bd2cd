import type {Node, Statement} from "acorn";
import {type SimpleVisitors, simple} from "acorn-walk";
import {once} from "../../../study/once.js";
import {InputError, isInputError} from "../../../tables/input-error.js";
import {markHolding} from "./freeze-mark.js";
import {type Script, withInsertions} from "./parse.js";

const MAX_BLOCKING_SECONDS = 5;

/** Their callbacks are loops too. Others are left as written, because Arquero reads the source of its own. */
const LOOPING_METHODS = ["forEach", "map", "flatMap", "reduce", "some", "every"];

/** Set while cells' code holds the page: the run that it last went on with, and when a loop first looked at the clock. */
let holding: {run?: AbortSignal; since?: number} | undefined;

/** Unlike a timer, a message is not held back in a tab that is out of sight. */
const nextTask = once(() => {
  const {port1, port2} = new MessageChannel();
  port1.onmessage = (): void => {
    holding = undefined;
    markHolding(false);
  };
  return port2;
});

function hold(run: AbortSignal | undefined): NonNullable<typeof holding> {
  if (!holding) {
    markHolding(true);
    nextTask().postMessage(null);
  }
  holding = {...holding, run};
  return holding;
}

/** Cells run on the page's thread, where no Stop button works while a loop spins. So loops watch the clock. */
function checkClock(): void {
  const held = hold(holding?.run);
  held.since ??= performance.now();
  if (performance.now() - held.since < 1000 * MAX_BLOCKING_SECONDS) return;
  held.since = undefined;
  throw new InputError(`A loop was stopped after it held the page for ${MAX_BLOCKING_SECONDS} s. Check that it ends.`);
}

/**
 * Stands around whatever a cell awaits. The code goes no further once its own run has ended, or once the reader has
 * stopped the run that called it. An error would not do, since a loop may catch it.
 */
function unlessEnded(own: AbortSignal): (awaited: unknown) => Promise<unknown> {
  return (awaited) => {
    const caller = holding?.run;
    return Promise.resolve(awaited).finally(() =>
      own.aborted || isInputError(caller?.reason) ? new Promise(() => {}) : hold(caller),
    );
  };
}

const TURN = "(++__turns & 1023) === 0 && __checkClock()";

function guarded({source, tree}: Script): string {
  const insertions: [number, string][] = [];
  // Inner nodes are visited first, and at one place the later insertion comes first.
  const surround = ({start, end}: Node, before: string, after: string): void => {
    insertions.push([start, before]);
    insertions.unshift([end, after]);
  };
  const loop = (node: {body: Statement; await?: boolean}): void =>
    surround(node.body, `{${TURN};${node.await ? "await __unlessEnded();" : ""}`, "}");
  const visitors: SimpleVisitors<unknown> = {
    ...Object.fromEntries(["For", "ForIn", "ForOf", "While", "DoWhile"].map((kind) => [`${kind}Statement`, loop])),
    AwaitExpression: ({argument}) => surround(argument, " __unlessEnded((", "))"),
    CallExpression({callee, arguments: [callback]}) {
      const method =
        callee.type === "MemberExpression" && callee.property.type === "Identifier" ? callee.property.name : "";
      if (!LOOPING_METHODS.includes(method) || !callback || !("params" in callback)) return;
      if (callback.body.type === "BlockStatement") surround(callback.body, `{${TURN};`, "}");
      else surround(callback.body, `(${TURN}, `, ")");
    },
  };
  simple(tree, visitors);
  return withInsertions(source, insertions);
}

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

/** A function of the script's references. It gives an expression's value, or else an object of the declarations. */
export function compile(script: Script): (inputs: unknown[], signal?: AbortSignal) => Promise<unknown> {
  const code = guarded(script);
  const body = script.tree.type === "Program" ? `${code}\n;return {${script.declarations}};` : `return (\n${code}\n);`;
  const run = new AsyncFunction(
    "__checkClock",
    "__unlessEnded",
    ...script.references,
    `"use strict"; let __turns = 0;\n${body}`,
  );
  return (inputs, signal = new AbortController().signal) => {
    hold(signal);
    return run(checkClock, unlessEnded(signal), ...inputs);
  };
}
