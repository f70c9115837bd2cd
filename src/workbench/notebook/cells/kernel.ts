import * as Generators from "@observablehq/framework/dist/client/stdlib/generators/index.js";
import {Mutable} from "@observablehq/framework/dist/client/stdlib/mutable.js";
import {resize} from "@observablehq/framework/dist/client/stdlib/resize.js";
import {Inspector} from "@observablehq/inspector";
import {type Observer, Runtime, RuntimeError, type Variable} from "@observablehq/runtime";
import {html} from "htl";
import {InputError, isInputError} from "../../../tables/input-error.js";
import {unlessAborted} from "../../browser/spawn.js";
import {database, STOPPED} from "../data/sql-client.js";
import type {NotebookCell} from "../documents/format.js";
import type {Request} from "../results.js";
import * as scope from "../scope.js";
import {statsUntil} from "../statistics/stats.js";
import {compile} from "./compile.js";
import {renderMarkdown} from "./markdown.js";
import {splitMarkdown} from "./markdown-source.js";
import {parseCell, type Script, showsItself} from "./parse.js";

/** A cell is `waiting` for its inputs before it is `running`, and `blocked` where one of them has failed. */
export type Phase = "waiting" | "running" | "done" | "failed" | "blocked";

/** Where a cell's results go. */
export interface Output {
  show(nodes: Node[]): void;
  add(node: Node): void;
  /** Sets the cell's control at this place as the reader left it, and keeps what they set it to next. */
  remember(control: Element, place: number): void;
  report(phase: Phase, message?: string): void;
}

interface Defined {
  variables: Variable[];
  names: string[];
  /** Set while the cell's own code runs. */
  run?: AbortController;
}

/** What Framework gives a page, so an exported page need not import it. */
export const BUILT_IN = ["display", "view", "invalidation", "width", "dark", "now", "resize", "Generators", "Mutable"];
export const IN_SCOPE = Object.keys(scope);

const PER_RUN = ["display", "view", "sql", "analyse", "invalidation"];

/** Runs cells on Observable's runtime, which reruns each when a name that it uses has changed. */
export class Kernel {
  private readonly module: ReturnType<Runtime["module"]>;
  private readonly cells = new Map<string, Defined>();

  /** `width` follows `container`. */
  constructor(container: Element) {
    const constants = Object.entries({...scope, Generators, Mutable, resize}).map(([name, value]) => [
      name,
      () => value,
    ]);
    const {dark, now} = Generators;
    const width = (): unknown => Generators.width(container);
    this.module = new Runtime({...Object.fromEntries(constants), dark, now, width}).module();
  }

  /** The names that cells define. */
  get names(): string[] {
    return [...this.cells.values()].flatMap(({names}) => names);
  }

  /** Replaces the cell's earlier definition, if any, and runs it and its dependants. */
  define(cell: NotebookCell, output: Output): void {
    this.remove(cell.id);
    let script: Script;
    let body: ReturnType<typeof compile>;
    try {
      script = parseCell(cell);
      body = compile(script);
    } catch (error) {
      output.show([]);
      output.report("failed", describe(error));
      return;
    }
    const defined: Defined = {variables: [], names: script.declarations};
    this.cells.set(cell.id, defined);
    const isCurrent = (): boolean => this.cells.get(cell.id) === defined;
    const inputs = script.references.filter((name) => !PER_RUN.includes(name));

    const run = async (invalidation: Promise<void>, ...values: unknown[]): Promise<unknown> => {
      const controller = new AbortController();
      const {signal} = controller;
      void invalidation.then(() => controller.abort(new Superseded()));
      let hasShown = false;
      let controls = 0;
      const display = <Value>(value: Value): Value => {
        if (signal.aborted || !isCurrent()) return value;
        if (hasShown) output.add(nodeOf(value));
        else output.show([nodeOf(value)]);
        hasShown = true;
        return value;
      };
      const given: Record<string, unknown> = {
        ...Object.fromEntries(inputs.map((name, index) => [name, values[index]])),
        display,
        invalidation,
        view: (input: Element) => {
          if (input instanceof Element) output.remember(input, controls++);
          return Generators.input(display(input));
        },
        sql: (parts: string[] | string, ...values: unknown[]) => database.query(parts, values, signal),
        // A cell may have given the name to a value of its own.
        ...(values[inputs.indexOf("stats")] === scope.stats && {stats: statsUntil(signal)}),
        analyse: (name: string, request?: Request) => scope.analyse(name, request, signal),
      };
      defined.run = controller;
      if (isCurrent()) output.report("running");
      try {
        const result = await unlessAborted(
          body(
            script.references.map((name) => given[name]),
            signal,
          ),
          signal,
        );
        if (cell.kind === "md")
          display(renderMarkdown(splitMarkdown(cell.source).parts, await Promise.all(result as [])));
        else if (showsItself(script)) display(result);
        if (!hasShown && isCurrent()) output.show([]);
        return script.declarations.length > 0 ? result : undefined;
      } finally {
        defined.run = undefined;
      }
    };

    const observerFor = observers(output, isCurrent, script.declarations);
    const whole = `cell ${cell.id}`;
    defined.variables = [
      this.module.variable(observerFor(whole)).define(whole, ["invalidation", ...inputs], run),
      ...script.declarations.map((name) =>
        this.module.variable(observerFor(name)).define(name, [whole], (all: Record<string, unknown>) => all[name]),
      ),
    ];
    output.report("waiting");
  }

  remove(id: string): void {
    const defined = this.cells.get(id);
    this.cells.delete(id);
    defined?.run?.abort(new Superseded());
    for (const variable of defined?.variables ?? []) variable.delete();
  }

  stop(id: string): void {
    this.cells.get(id)?.run?.abort(new InputError(STOPPED));
  }

  stopAll(): void {
    for (const id of this.cells.keys()) this.stop(id);
    database.stop();
  }
}

/** Ends a run whose inputs or code have changed. Nobody is told, because the next run is on its way. */
class Superseded extends Error {}

/** Observers for a cell's variables, the first for the cell itself. Together they report one phase. */
function observers(output: Output, isCurrent: () => boolean, declarations: string[]): (name: string) => Observer {
  const errors = new Map<string, unknown>();
  let isSettled = false;
  const report = (): void => {
    if (!isCurrent() || !isSettled) return;
    const [error] = errors.values();
    if (errors.size === 0) output.report("done", declarations.join(", "));
    else if (isInherited(error)) output.report("blocked", `Waits for ${error.input}, whose cell has not finished.`);
    else output.report("failed", describe(error));
  };
  return (name) => {
    const isWhole = !declarations.includes(name);
    return {
      pending: () => {
        if (!isWhole || !isCurrent()) return;
        isSettled = false;
        errors.clear();
        output.report("waiting");
      },
      fulfilled: () => {
        isSettled ||= isWhole;
        errors.delete(name);
        report();
      },
      rejected: (error) => {
        if (isWhole) errors.clear();
        if (isWhole && isCurrent()) output.show([]);
        isSettled ||= isWhole;
        errors.set(name, error);
        report();
      },
    };
  };
}

function isInherited(error: unknown): error is RuntimeError {
  return (
    error instanceof RuntimeError && error.input !== undefined && error.message !== `${error.input} is not defined`
  );
}

function describe(error: unknown): string {
  return isInputError(error) || error instanceof RuntimeError ? (error as Error).message : String(error);
}

function nodeOf(value: unknown): Node {
  const shown = scope.tabulated(value);
  if (shown instanceof Node) return shown;
  const node = html`<div>`;
  new Inspector(node).fulfilled(shown);
  return node;
}
