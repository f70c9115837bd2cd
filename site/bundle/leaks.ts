import {unescape as percentDecoded} from "node:querystring";
import {decodeHTML} from "entities";
import {sha256} from "../../loaders/hash.js";
import type {InputInfo} from "../../src/publish/provenance.js";
import {literally} from "../../src/study/pattern.js";
import {quoted} from "../../src/tables/input-error.js";
import {HOME_PATH, PROVIDER_KEY} from "../../src/tables/redact.js";
import type {Secret} from "./secrets.js";
import {passagesOf} from "./texts.js";

/** Libraries, and Recount's own code, which are the same in everybody's bundle. */
const STOCK = /^site\/(_node\/|_observablehq\/(?!minisearch\.)|_import\/(?!pages\/|data\/)|_file\/code\/)/;
/** What the build made of the inputs. It has taken keys and home paths out of these. */
const RESULTS = /^site\/_file\/data\/results\//;
const FILE_NAME =
  /(?<![\p{L}\p{N}_.-])[\p{L}\p{N}_.-]{1,200}\.(?:[ct]sv|jsonl?|parquet|xlsx|eval|gguf|pdf|png|txt|zip)\b/gu;
/** A whole value with no space in it and a separator, as a run or a checkpoint that is named after its file. */
const ONE_WORD_VALUE = /(?<=^|\0)(?=[^\s\0]{0,200}[_./-])[^\s\0]{1,200}(?=\0|$)/g;

/** The parts of a text that are names of files, in which people write a surname in lower case. Hashes are left out. */
function fileNamesIn(text: string): string {
  const names = [...(text.match(FILE_NAME) ?? []), ...(text.match(ONE_WORD_VALUE) ?? [])];
  return names.join("\0").replace(/\b[\da-f]{8,}\b/g, "");
}

/** Undoes the escapes of JSON, addresses and HTML, and drops accents. */
function plain(text: string): string {
  const unescaped = text
    .replace(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/(?:%[\da-f]{2})+/gi, (run) => percentDecoded(run));
  return decodeHTML(unescaped)
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}]/gu, "");
}

/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

function patternOf({text, form, kind}: Secret): RegExp {
  if (form === "key") return new RegExp(literally(text));
  const words = form === "word" ? [literally(plain(text))] : (plain(text).match(/[\p{L}\p{N}]+/gu) ?? []);
  // JSON writes a line break as \n, whose n is no part of a word.
  const body = words.join("(?:\\\\[nrt]|<[^<>]{0,80}>|[^\\p{L}\\p{N}\\0]){0,4}");
  // A surname such as Long or a place such as MIT is a common word too, in another case.
  const flags = form === "word" && ["the surname", "the affiliation"].includes(kind) ? "u" : "iu";
  if (UNSPACED.test(text)) return new RegExp(body, flags);
  const after = /\p{L}$/u.test(text) ? "(?!\\p{L})" : /\p{N}$/u.test(text) ? "(?!\\p{N})" : "";
  // Looking behind only after the words have matched lets the engine skip ahead to their first letter.
  return new RegExp(`${body}(?<=(?:^|\\P{L}|\\\\[nrt])${body})${after}`, flags);
}

/** Says where each secret, or a copy of an input, is among these files. */
export async function findLeaks(
  files: Iterable<readonly [string, Uint8Array]>,
  secrets: readonly Secret[],
  inputs: readonly InputInfo[],
): Promise<string[]> {
  const sought = secrets.map((secret) => {
    const pattern = patternOf(secret);
    return {...secret, pattern, inFileName: secret.kind === "the surname" ? new RegExp(pattern, "iu") : undefined};
  });
  const leaks = new Set<string>();
  for (const [name, content] of files) {
    const isStock = STOCK.test(name);
    const wanted = sought.filter(({form}) => !isStock || form !== "word");
    const search = (place: string, text: string): void => {
      const readable = wanted.some(({form}) => form !== "key") ? plain(text) : "";
      const fileNames = wanted.some(({inFileName}) => inFileName) ? fileNamesIn(readable) : "";
      for (const {kind, text: secret, form, pattern, inFileName} of wanted) {
        if (pattern.test(form === "key" ? text : readable) || inFileName?.test(fileNames))
          leaks.add(`${place}: ${kind}${form === "key" ? "" : ` ${quoted(secret)}`}`);
      }
    };
    if (wanted.length === 0 && isStock) continue;
    search(`${name}, its name`, name.replaceAll(" ", "_"));
    for await (const {place, text, bytes} of passagesOf(name, content)) {
      search(place, text);
      if (isStock || RESULTS.test(name)) continue;
      if (PROVIDER_KEY.test(text)) leaks.add(`${place}: what looks like an API key`);
      const [home] = HOME_PATH.exec(text) ?? [];
      if (home) leaks.add(`${place}: the home path ${quoted(home)}`);
      const hash = bytes && sha256(bytes);
      const source = inputs.find((input) => hash && input.sha256.includes(hash));
      if (source) leaks.add(`${place}: a copy of a file of the source ${source.name}`);
    }
  }
  return [...leaks];
}
