declare module "comlink/dist/esm/node-adapter.mjs" {
  export {default} from "comlink/dist/esm/node-adapter.js";
}

declare module "htl" {
  /** Interpolated text stays text, in content and in attributes alike. */
  export const html: (<Root extends HTMLElement = HTMLElement>(
    markup: TemplateStringsArray,
    ...values: unknown[]
  ) => Root) & {fragment(markup: TemplateStringsArray, ...values: unknown[]): DocumentFragment};
  export function svg(markup: TemplateStringsArray, ...values: unknown[]): SVGElement;
}

declare module "@duckdb/duckdb-wasm/dist/duckdb-browser-blocking" {
  import type {DuckDBRuntime} from "@duckdb/duckdb-wasm/blocking";

  export * from "@duckdb/duckdb-wasm/blocking";
  export const BROWSER_RUNTIME: DuckDBRuntime;
}

declare module "pdfkit/output" {
  export function toBytes(document: PDFKit.PDFDocument): Promise<Uint8Array>;
}

/** The bundler copies these beside the code, and gives each one's address from there. */
declare module "*.wasm" {
  const address: string;
  export default address;
}

declare module "*.ttf" {
  const address: string;
  export default address;
}

declare module "@observablehq/framework/dist/markdown.js" {
  export function createMarkdownIt(): {
    options: object;
    parse(text: string, page: object): unknown[];
    renderer: {render(tokens: unknown[], options: object, page: object): string};
  };
}
