import {existsSync} from "node:fs";
import {readFile} from "node:fs/promises";
import {join, relative, resolve} from "node:path";
import {isNode, isScalar, LineCounter, parseDocument, visit} from "yaml";
import type {Claim} from "../src/publish/claims/claim.js";
import type {Author, Paper} from "../src/publish/manifest.js";
import {loadStudy} from "../src/studies/registry.js";
import {EntryError, InputError, isEntryError, quoted} from "../src/tables/input-error.js";
import {redactAll} from "../src/tables/redact.js";
import {decodeText} from "../src/tables/text.js";
import {keepClaimsAsTyped, toClaims} from "./claim-schema.js";
import {STORE_FOLDER} from "./models/project-jobs.js";
import {withOwnStudy} from "./own-study.js";
import {toAuthors} from "./paper-schema.js";
import {PACKAGE_ROOT} from "./paths.js";
import {type EntrySpec, type ProjectFile, projectSchema, RESERVED_NAMES} from "./project-schema.js";

export const PROJECT_FILE = "recount.yaml";

const HEADINGS = new Set(["claims", "authors", "models", "sources", "tables", "settings"]);

export interface Project extends Omit<ProjectFile, "authors" | "claims"> {
  /** An absolute path. */
  folder: string;
  studies: EntrySpec[];
  authors: Author[];
  claims: Claim[];
  /** Keeps the authors and the citation off the site. */
  isAnonymous?: boolean;
}

export function paperOf({title, description, abstract, authors, citation, isAnonymous}: Project): Paper {
  return redactAll({title, description, abstract, ...(!isAnonymous && {authors, citation})});
}

/** In a checkout of Recount, its own default project; elsewhere, the current folder. */
export function projectFolder(given?: string): string {
  if (given !== undefined) return resolve(given.replace(/(^|[\\/])recount\.yaml$/, "$1."));
  return relative(PACKAGE_ROOT, process.cwd()) === "" ? join(PACKAGE_ROOT, "data") : process.cwd();
}

export function isProject(folder: string): boolean {
  return existsSync(join(folder, PROJECT_FILE));
}

export async function readProject(folder: string): Promise<Project> {
  const path = join(folder, PROJECT_FILE);
  if (!isProject(folder)) throw new InputError(`${folder} has no ${PROJECT_FILE}. Name a project's folder.`);
  const lineCounter = new LineCounter();
  const document = parseDocument(decodeText(await readFile(path)), {lineCounter, prettyErrors: false});
  const fail = (offset: number, problem: string): InputError =>
    new InputError(`${relative("", path)}, line ${lineCounter.linePos(offset).line}: ${problem}`);
  const failAt = (keys: PropertyKey[], problem: string): InputError => {
    const nodes = keys.map((_, depth) => document.getIn(keys.slice(0, depth + 1), true));
    return fail(nodes.findLast(isNode)?.range?.[0] ?? 0, `${keys.join(".") || "the file"}: ${problem}.`);
  };
  const [syntax] = document.errors;
  if (syntax) throw fail(syntax.pos[0], `${syntax.message}. Mend the YAML there.`);
  visit(document, {
    // Deleting every line under a heading such as `claims:` leaves it blank, which means no more than its absence.
    Pair: (_, {key, value}) =>
      HEADINGS.has(String(key)) && isScalar(value) && value.value === null ? visit.REMOVE : undefined,
    // To YAML, a bare pattern such as *_share or *.csv is an alias.
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      throw fail(alias.range?.[0] ?? 0, `text that starts with * needs quotes. Write "*${alias.source}".`);
    },
  });
  keepClaimsAsTyped(document);
  const result = projectSchema.safeParse(document.toJS());
  if (!result.success) {
    const [issue] = result.error.issues;
    if (issue.code !== "unrecognized_keys") throw failAt(issue.path, issue.message);
    const keys = [...issue.path, issue.keys[0]];
    // Between braces, what follows a comma in a text reads as a key without a value.
    const remedy =
      document.getIn(keys, true) === undefined
        ? "If it is part of a text with a comma, put that text in quotes"
        : "Check its spelling and indentation";
    throw failAt(keys, `there is no such key. ${remedy}`);
  }
  const recording = {store: join(folder, STORE_FOLDER), models: result.data.models};
  const studies: EntrySpec[] = [];
  for (const [index, given] of result.data.studies.entries()) {
    const locate = (error: unknown): unknown =>
      isEntryError(error) ? failAt(["studies", index, ...error.keys], error.problem) : error;
    try {
      const entry = await withOwnStudy(folder, given);
      if (entry.design) await loadStudy(entry);
      if (studies.some(({study, code}) => study === entry.study && code !== entry.code))
        throw new EntryError(["study"], `another study has the id ${quoted(entry.study)}. Give each its own`);
      const name = entry.name ?? entry.study;
      if (RESERVED_NAMES.includes(name))
        throw new EntryError(["study"], `the name ${quoted(name)} is reserved. Give the study a \`name\``);
      if (studies.some((other) => other.name === name))
        throw new EntryError([], `the name ${quoted(name)} is taken. Give each study its own \`name\``);
      studies.push({...entry, name, locate, ...(entry.collect && {recording})});
    } catch (error) {
      throw locate(error);
    }
  }
  const names = studies.map(({name}) => name);
  // A claim names a model as the published rows do.
  const claims = redactAll(toClaims(result.data.claims, names, failAt));
  return {...result.data, folder, studies, claims, authors: toAuthors(result.data.authors)};
}
