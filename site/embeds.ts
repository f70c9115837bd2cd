import {readFile} from "node:fs/promises";
import {join} from "node:path";
import type {CallExpression, Node} from "acorn";
import {simple} from "acorn-walk";
import {glob} from "tinyglobby";
import type {Project} from "../loaders/project.js";
import type {BuiltEntry} from "../loaders/workspace.js";
import {findEstimate} from "../src/publish/claims/judge.js";
import {loadStudy} from "../src/studies/registry.js";
import {figureNamed} from "../src/study/figure.js";
import {isDefaultView, type View} from "../src/study/view.js";
import {InputError, listed, messageOf, quoted} from "../src/tables/input-error.js";

const EMBED_IMPORT = '\n\n```js\nimport * as embed from "/workbench/page/embed.js";\n```\n';

const hasEmbeds = (text: string): boolean =>
  /\bembed\.(figure|estimate|claim)\(/.test(text) && !/\b(as|const|let) embed\b/.test(text);

/** Spares a project's page the import, so that an embed takes one line. */
export function withEmbeds([path, bytes]: [string, Buffer]): [string, Buffer] {
  return [path, path.endsWith(".md") && hasEmbeds(String(bytes)) ? Buffer.from(bytes + EMBED_IMPORT) : bytes];
}

/** Stands for an argument that only the running page knows. */
const COMPUTED = Symbol("computed");

function writtenValue(node: CallExpression["arguments"][number]): unknown {
  if (node.type === "Literal") return node.value;
  if (node.type !== "ObjectExpression") return COMPUTED;
  const entries = node.properties.map((property) => {
    if (property.type !== "Property" || property.computed) return ["", COMPUTED];
    const {key, value} = property;
    return [key.type === "Identifier" ? key.name : writtenValue(key), writtenValue(value)];
  });
  return entries.some(([, value]) => value === COMPUTED) ? COMPUTED : Object.fromEntries(entries);
}

/** Each embed that a page runs, as its kind and its arguments. */
async function embedsIn(text: string, path: string): Promise<[kind: string, ...unknown[]][]> {
  const {createMarkdownIt} = await import("@observablehq/framework/dist/markdown.js");
  const page = {code: [] as {node: {body: Node}}[], startLine: 0, currentLine: 0, path};
  const markdown = createMarkdownIt();
  markdown.renderer.render(markdown.parse(text, page), markdown.options, page);
  const found: [string, ...unknown[]][] = [];
  for (const {node} of page.code) {
    simple(node.body, {
      CallExpression({callee, arguments: given}) {
        if (callee.type !== "MemberExpression" || callee.property.type !== "Identifier") return;
        if (callee.object.type !== "Identifier" || callee.object.name !== "embed") return;
        found.push([callee.property.name, ...given.map(writtenValue)]);
      },
    });
  }
  return found;
}

async function requireTarget(
  {claims}: Project,
  entries: readonly BuiltEntry[],
  [kind, name, id, by = {}, view = {}]: unknown[],
): Promise<void> {
  if (name === COMPUTED) return;
  if (kind === "claim") {
    if (!claims.some((claim) => claim.id === name))
      throw new InputError(`No claim has the id ${quoted(String(name))}.`);
    return;
  }
  const built = entries.find(({entry}) => entry.name === name);
  const names = listed(entries.map(({entry}) => entry.name));
  if (!built) throw new InputError(`There is no study ${quoted(String(name))}. Use ${names}.`);
  if (id === COMPUTED) return;
  const study = await loadStudy(built.entry);
  if (kind === "figure") figureNamed(study.figures, String(id));
  if (kind !== "estimate" || by === COMPUTED || view === COMPUTED || !isDefaultView(view as View)) return;
  const keys = Object.entries(by as object).map(([key, value]) => [key, String(value)]);
  findEstimate(study, built.analysis.estimates, String(id), Object.fromEntries(keys));
}

/** A page would otherwise be published with an error where its number should be. */
export async function requireEmbedsFound(project: Project, entries: readonly BuiltEntry[]): Promise<void> {
  for (const path of (await glob("pages/**/*.md", {cwd: project.folder})).sort()) {
    const text = await readFile(join(project.folder, path), "utf8");
    for (const embed of hasEmbeds(text) ? await embedsIn(text, path) : []) {
      await requireTarget(project, entries, embed).catch((error) => {
        throw new InputError(`${path}, embed.${embed[0]}: ${messageOf(error)} Correct the page, or delete that line.`);
      });
    }
  }
}
