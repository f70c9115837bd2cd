import {execFile} from "node:child_process";
import {homedir} from "node:os";
import {basename} from "node:path";
import {promisify} from "node:util";
import {namesNobody, resolveModel} from "../../loaders/models/settings.js";
import type {Project} from "../../loaders/project.js";

/** Something that must not be in a bundle. */
export interface Secret {
  /** For a message: "the author", "the git remote". */
  kind: string;
  text: string;
  /**
   * A `phrase` is sought everywhere, in any case and with any separators. A `word` is sought only in what the project
   * brings, because some library is sure to hold it. A `key` is sought exactly, and never printed.
   */
  form: "phrase" | "word" | "key";
}

/** Accounts that machines come with, which name nobody. */
const STOCK_ACCOUNTS =
  /^(root|admin|administrator|user|runner|ubuntu|node|app|dev|test|vscode|codespace|jovyan|ci|build)$/i;
const SUFFIXES = /,?\s+(Jr|Sr|II|III|IV|Ph\.?D|M\.?D)\.?(?=,|\s|$)/g;
/** Local servers take a placeholder, such as "none", for a key. */
const SHORTEST_KEY = 12;

/** The models' keys, and whatever else the environment calls a key. */
export function keysOf({models}: Project): Secret[] {
  const named = Object.entries(models).map(([name, settings]) => resolveModel(name, settings).key);
  return Object.entries(process.env).flatMap(([name, text = ""]) => {
    const isKey = named.includes(name) || /(^|_)(API_?KEY|TOKEN|SECRET|PASSWORD)$/.test(name);
    return isKey && text.length >= SHORTEST_KEY ? {kind: `the value of ${name}`, text, form: "key"} : [];
  });
}

/** All that is known to point at the project's authors. */
export async function identitiesOf({folder, authors, anonymous, models}: Project): Promise<Secret[]> {
  const secrets: Secret[] = [];
  const add = (kind: string, text: string | undefined): void => {
    const words = text?.match(/[\p{L}\p{N}]+/gu) ?? [];
    if (text && words.length > 0) secrets.push({kind, text, form: words.length > 1 ? "phrase" : "word"});
  };
  const addPerson = (kind: string, name: string): void => {
    const words = name.replace(SUFFIXES, "").split(",").reverse().join(" ").trim().split(/\s+/);
    const [first, last] = [words[0], words[words.length - 1]];
    add(kind, name);
    if (words.length < 2) return;
    for (const variant of [`${first} ${last}`, `${last} ${first}`]) add(kind, variant);
    if (!/^\p{Lu}\.?$/u.test(last)) add("the surname", last);
  };
  for (const {name, affiliations, url} of authors) {
    addPerson("the author", name);
    for (const place of affiliations) add("the affiliation", place);
    add("the author's address", url?.replace(/^\w+:(\/\/)?(www\.)?|\/$/g, ""));
  }
  for (const name of anonymous.forbid) add("the listed name", name);

  const {USER, USERNAME, LOGNAME} = process.env;
  for (const user of [USER, USERNAME, LOGNAME, basename(homedir())]) {
    if (!STOCK_ACCOUNTS.test(user ?? "")) add("the user name", user);
  }
  if (!STOCK_ACCOUNTS.test(basename(homedir()))) add("the home path", homedir());
  else secrets.push({kind: "the home path", text: `${homedir()}/`, form: "word"});

  for (const [key, value] of await gitSettings(folder)) {
    if (key === "user.name" && !STOCK_ACCOUNTS.test(value)) addPerson("the git user", value);
    else if (key === "user.email") add("the git user", value);
    else if (key.startsWith("remote.")) {
      const remote = value.replace(/^(\w+:\/\/)?([^/@]*@)?|(\.git)?\/?$/g, "");
      const [host, owner, ...rest] = remote.split(/(?::\d+)?[:/]/);
      add("the git remote", remote);
      if (host && rest.length > 0) add("the git remote's owner", owner);
    }
  }
  for (const [name, settings] of Object.entries(models)) {
    const {url} = resolveModel(name, settings);
    if (!namesNobody(url)) add("the endpoint", new URL(url).hostname);
  }
  const allowed = new Set(anonymous.allow.map((text) => text.toLowerCase()));
  const distinct = new Map(secrets.toReversed().map((secret) => [secret.text.toLowerCase(), secret]));
  return [...distinct].flatMap(([text, secret]) => (allowed.has(text) ? [] : secret)).reverse();
}

/** Empty without git. */
async function gitSettings(folder: string): Promise<string[][]> {
  const wanted = ["config", "--null", "--get-regexp", "^(user\\.(name|email)|remote\\..*\\.(push)?url)$"];
  const {stdout} = await promisify(execFile)("git", wanted, {cwd: folder}).catch(() => ({stdout: ""}));
  return stdout.split("\0").flatMap((pair) => (pair ? [pair.split("\n")] : []));
}
