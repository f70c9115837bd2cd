declare module "@observablehq/runtime" {
  export interface Observer {
    pending?(): void;
    fulfilled?(value: unknown): void;
    rejected?(error: unknown): void;
  }
  export interface Variable {
    define(name: string | null, inputs: string[], definition: (...inputs: never[]) => unknown): Variable;
    delete(): void;
  }
  export class Runtime {
    constructor(builtins: Record<string, () => unknown>);
    module(): {variable(observer: Observer): Variable};
  }
  export class RuntimeError extends Error {
    /** The input that failed. */
    input?: string;
  }
}

declare module "@observablehq/inspector" {
  export class Inspector {
    constructor(node: Element);
    fulfilled(value: unknown): void;
  }
}

declare module "@observablehq/framework/dist/client/stdlib/*" {
  export function input(element: Element): unknown;
  export function width(element: Element): unknown;
  export function dark(): unknown;
  export function now(): unknown;
  export const Mutable: unknown;
  export const resize: unknown;
}

declare module "@observablehq/framework/dist/javascript/references.js" {
  export function findReferences(node: import("acorn").Node): import("acorn").Identifier[];
}

declare module "@observablehq/framework/dist/javascript/declarations.js" {
  export function findDeclarations(node: import("acorn").Program, source: string): import("acorn").Identifier[];
}

declare module "@observablehq/framework/dist/javascript/assignments.js" {
  export function checkAssignments(
    node: import("acorn").Node,
    references: import("acorn").Node[],
    source: string,
  ): void;
}

declare module "@observablehq/inputs" {
  export function table(rows: readonly object[], options: object): HTMLFormElement;
}

declare module "arquero/dist/arquero.min.js" {
  const arquero: typeof import("arquero");
  export default arquero;
}
