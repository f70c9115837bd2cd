import type {CallExpression, Node} from "acorn";
import {simple} from "acorn-walk";
import {InputError, messageOf} from "../../../tables/input-error.js";
import {codeIn, lineStarts, markdown, splitMarkdown} from "../cells/markdown-source.js";
import {parseCell, type Script, showsItself, withInsertions} from "../cells/parse.js";
import {joinTemplate} from "../cells/template.js";
import {type CellText, titleOf} from "./format.js";

/**
 * The notebook as a Framework page for a project's `pages/`. `importable` names what scope.ts exports, and `builtIn`
 * what any page has. Any other name would stop the build or fail on the page, so it is refused here.
 */
export function exportPage(
  cells: readonly CellText[],
  {importable, builtIn}: Record<"importable" | "builtIn", readonly string[]>,
): string {
  const refuse = (index: number, cause: string): never => {
    throw new InputError(`Cell ${index + 1} cannot be exported. ${cause}`);
  };
  const scripts = cells.map((cell, index) => {
    try {
      return parseCell(cell);
    } catch (error) {
      return refuse(index, messageOf(error));
    }
  });
  const declared = new Set(scripts.flatMap(({declarations}) => declarations));
  const known = new Set([...declared, ...importable, ...builtIn]);
  scripts.forEach(({references}, index) => {
    const unknown = references.find((name) => !known.has(name) && !(name in globalThis));
    if (unknown) refuse(index, `No cell defines ${unknown}.`);
  });
  const used = new Set([...scripts.flatMap(({references}) => references), "tabulated"]);
  const imports = importable.filter((name) => used.has(name) && !declared.has(name));
  const blocks = cells.map(({kind, source}, index) =>
    source.trim() === "" ? "" : kind === "md" ? prose(source) : fenced(withTables(scripts[index])),
  );
  const head = `---\ntitle: ${JSON.stringify(titleOf(cells))}\n---`;
  const preamble = fenced(`import {${imports.join(", ")}} from "/workbench/notebook/scope.js";`);
  return `${[head, preamble, ...blocks].filter(Boolean).join("\n\n")}\n`;
}

function fenced(code: string): string {
  const fence = "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}js\n${code.trimEnd()}\n${fence}`;
}

/** The notebook shows rows as a table, where a page would show an array. */
function withTables(script: Script): string {
  const {source, tree} = script;
  const shown: {start: number; end: number}[] = [];
  const isDrawn = /^(Plot\.plot|results\.(chart|numbers)|html)\b/.test(source.slice(tree.start));
  if (showsItself(script) && !isDrawn) {
    const isAwaited = tree.type === "AwaitExpression";
    const [open, close] = isAwaited ? ["tabulated(", ")"] : ["tabulated(await (", "))"];
    return withInsertions(source, [
      [tree.start, open],
      [tree.end, close],
    ]);
  }
  const visit = (node: Node): void => {
    const call = node as CallExpression;
    if (call.type === "CallExpression" && call.callee.type === "Identifier" && call.callee.name === "display")
      shown.push(...call.arguments.slice(0, 1));
  };
  // Only where nothing uses what display returns.
  visit(tree);
  simple(tree, {ExpressionStatement: ({expression}) => visit(expression)});
  return withInsertions(
    source,
    shown.flatMap(({start, end}) => [[start, "tabulated("] as const, [end, ")"] as const]),
  );
}

/** On a page, HTML would be live, and the site's root lies one folder up. */
function prose(cell: string): string {
  const source = withInertFences(cell.replace(/\r\n?/g, "\n").trimEnd());
  const isCode = codeIn(source);
  const {parts, expressions} = splitMarkdown(source);
  let start = 0;
  const inert = parts.map((part, index) => {
    const changed = part.replace(/\\.|<https?:[^\s<>]*>|<(?=[a-z/!?])|\]\(\.\//gi, (match, at: number) =>
      isCode(start + at) ? match : (REWRITES[match] ?? match),
    );
    start += part.length + `\${${expressions[index]}}`.length;
    return changed;
  });
  return joinTemplate({parts: inert, expressions});
}

const REWRITES: Record<string, string> = {"<": "\\<", "](./": "](../"};

/** A page would run fenced code, and a fence that is left open would swallow the cells that follow. */
function withInertFences(source: string): string {
  const tokens = markdown.parse(`${source}\n\nnext`, {});
  const starts = lineStarts(`${source}\n`);
  const marks = tokens.flatMap(({type, info, map}): [number, string][] =>
    type === "fence" && info.trim() && map ? [[starts[map[0] + 1] - 1, " run=false"]] : [],
  );
  const last = tokens.at(-1);
  return withInsertions(source, marks) + (last?.type === "fence" ? `\n${last.markup}` : "");
}
