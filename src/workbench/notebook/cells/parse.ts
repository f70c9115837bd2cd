import {checkAssignments} from "@observablehq/framework/dist/javascript/assignments.js";
import {findDeclarations} from "@observablehq/framework/dist/javascript/declarations.js";
import {findReferences} from "@observablehq/framework/dist/javascript/references.js";
import {type Expression, type Program, parse, parseExpressionAt, tokenizer, tokTypes} from "acorn";
import {contextAfter, wordsOf} from "../../../tables/sql-words.js";
import type {NotebookCell} from "../documents/format.js";
import {splitMarkdown} from "./markdown-source.js";
import {joinTemplate, SYNTAX, splitTemplate} from "./template.js";

/** A cell of any kind, as the JavaScript that Framework would run. */
export interface Script {
  source: string;
  tree: Program | Expression;
  references: string[];
  declarations: string[];
}

/** Names that each run of a cell gets for itself, or that SQL cells and exported pages rely on. */
const RESERVED = ["analyse", "display", "invalidation", "sql", "tabulated", "view"];

/** A Markdown cell becomes the array of its `${…}`. Throws a SyntaxError. */
export function parseCell({kind, source, name}: Omit<NotebookCell, "id">): Script {
  if (kind === "js") return parseScript(source);
  if (kind === "sql") return parseScript(sqlScript(source, name));
  return parseScript(`[${splitMarkdown(source).expressions.map((expression) => `(${expression})`)}]`);
}

function sqlScript(source: string, name?: string): string {
  if (wordsOf(source).length === 0) return "";
  const {parts, expressions} = splitTemplate(source, (_, before) => contextAfter(before) !== "comment");
  const escaped = parts.map((part) => part.replaceAll("\\${", "${").replace(/[\\`]|\$(?=\{)/g, "\\$&"));
  const query = `await sql\`${joinTemplate({parts: escaped, expressions})}\``;
  if (!name) return query;
  if (!isName(name)) throw new SyntaxError(`"${name}" cannot name a result. Use letters, digits and _, as in my_rows.`);
  return `const ${name} = ${query};\ndisplay(${name});`;
}

function isName(text: string): boolean {
  const expression = asExpression(text);
  return expression?.type === "Identifier" && expression.name === text;
}

function parseScript(source: string): Script {
  const tree = asExpression(source) ?? parse(source, SYNTAX);
  if (tree.type === "Program" && tree.body.some(({type}) => /^(Import|Export)/.test(type)))
    throw new SyntaxError("A cell needs no import or export: Plot, d3, aq, Inputs, html and stats are in scope.");
  const references = findReferences(tree);
  checkAssignments(tree, references, source);
  const declarations = tree.type === "Program" ? findDeclarations(tree, source).map(({name}) => name) : [];
  const taken = declarations.find((name) => RESERVED.includes(name));
  if (taken) throw new SyntaxError(`The notebook itself uses the name ${taken}. Choose another.`);
  return {
    source,
    tree,
    references: [...new Set(references.map(({name}) => name))],
    declarations: [...new Set(declarations)],
  };
}

/** A named function or class is a declaration. */
function asExpression(source: string): Expression | undefined {
  try {
    const expression = parseExpressionAt(source, 0, {...SYNTAX, preserveParens: true});
    const isWhole = tokenizer(source.slice(expression.end), SYNTAX).getToken().type === tokTypes.eof;
    return isWhole && !("id" in expression && expression.id) ? expression : undefined;
  } catch {
    return undefined;
  }
}

/** Whether the cell shows its value without being told to. */
export function showsItself({tree, references}: Script): boolean {
  return tree.type !== "Program" && !references.includes("display") && !references.includes("view");
}

/** Puts text in at the given places. */
export function withInsertions(source: string, insertions: readonly (readonly [number, string])[]): string {
  return insertions
    .toSorted(([a], [b]) => b - a)
    .reduce((text, [at, added]) => text.slice(0, at) + added + text.slice(at), source);
}
