import {readFileSync, statSync} from "node:fs";
import {dirname, relative, resolve, sep} from "node:path";
import {KEYED_HEADING, readKeyed} from "../../src/publish/exports/keyed.js";
import {type Block, type Manuscript, type Place, placeText} from "../../src/publish/paper/manuscript.js";
import {InputError, quoted} from "../../src/tables/input-error.js";
import {redactAll} from "../../src/tables/redact.js";
import {decodeText} from "../../src/tables/text.js";
import type {Project} from "../project.js";
import {Typesetter} from "./latex.js";
import {Expander, type Opener} from "./latex-macros.js";
import {sourceOf, type Token, tokensOf} from "./latex-tokens.js";
import {readMarkdown} from "./markdown.js";

export interface Read {
  manuscript: Manuscript;
  /** Each place where numbers may have been passed over, and why. */
  unread: string[];
}

const MOST_MEGABYTES = 2;
/** A length, such as 0.5em or 0.9\linewidth, is no result. */
const LOOKS_LIKE_RESULT = /\d\.\d+(?![\w\\])|\d\\%/;

const isFile = (path: string): boolean => statSync(path, {throwIfNoEntry: false})?.isFile() ?? false;

/** Reads a manuscript and the files that it takes in. Places are relative to the project's folder. */
export function readManuscript({folder, paper}: Pick<Project, "folder" | "paper">, path: string): Read {
  if (!isFile(path)) throw new InputError(`There is no manuscript at ${relative("", path)}. Name its main file.`);
  const unread = new Set<string>();
  const warn = (at: Place, what: string): void => void unread.add(`${placeText(at)}: Recount cannot read ${what}.`);
  const nameOf = (file: string): string => relative(folder, file).replaceAll(sep, "/");
  let blocks: Block[];
  if (/\.(md|markdown|qmd|rmd)$/i.test(path)) blocks = readMarkdown(limited(textOf(path), path), nameOf(path), warn);
  else if (/\.(tex|ltx)$/i.test(path)) blocks = readLatex(path, nameOf, warn);
  else throw new InputError(`${relative("", path)} is neither LaTeX nor Markdown. Give a .tex or .md file.`);
  return {manuscript: redactAll({version: 1, blocks, names: paper.names, ignore: paper.ignore}), unread: [...unread]};
}

const textOf = (path: string): string => decodeText(readFileSync(path)).replace(/\r\n?/g, "\n");

function limited(text: string, path: string): string {
  if (text.length <= MOST_MEGABYTES * 1e6) return text;
  throw new InputError(`${relative("", path)} is over the limit of ${MOST_MEGABYTES} MB. Split it into several files.`);
}

function readLatex(main: string, nameOf: (path: string) => string, warn: (at: Place, what: string) => void): Block[] {
  const parsed = new Map<string, Token[]>();
  const keyed = new Map<string, Record<string, string>>();
  const parse = (path: string): Token[] => {
    const text = textOf(path);
    if (!text.startsWith(KEYED_HEADING)) return tokensOf(limited(text, path), nameOf(path));
    for (const [key, fields] of readKeyed(text)) keyed.set(key, fields);
    return [];
  };
  const open: Opener = (name, at, isPackage) => {
    const names = isPackage ? [`${name}.sty`] : [`${name}.tex`, name];
    const path = names.map((one) => resolve(dirname(main), one)).find(isFile);
    // Some templates take in a file of TeX's own in this way.
    if (!path && (isPackage || name === "glyphtounicode")) return [];
    if (!path)
      throw new InputError(`${placeText(at)}: there is no file ${quoted(name)} to read. Correct its name, or make it.`);
    if (!parsed.has(path)) parsed.set(path, parse(path));
    return parsed.get(path) as Token[];
  };
  const onUnread = (at: Place, what: string, tokens?: Token[]): void => {
    if (!at.file.endsWith(".sty") && (!tokens || LOOKS_LIKE_RESULT.test(sourceOf(tokens)))) warn(at, what);
  };
  return new Typesetter(onUnread, keyed).document(new Expander(open, onUnread).expand(parse(main)));
}
