import {readFile, realpath} from "node:fs/promises";
import {join} from "node:path";
import writeFileAtomic from "write-file-atomic";
import {isMap, isSeq, type Node, parseDocument} from "yaml";
import {flow} from "../../src/publish/claims/to-yaml.js";
import type {Draft} from "../../src/publish/paper/draft.js";
import {addressOf, type Keys} from "../../src/study/estimate.js";
import {groupBy} from "../../src/study/group.js";
import {InputError} from "../../src/tables/input-error.js";
import {decodeText} from "../../src/tables/text.js";
import {keepClaimsAsTyped} from "../claim-schema.js";
import {PROJECT_FILE, type Project} from "../project.js";

const DRAFTED_KEYS = ["where", "study", "measure", "by", "value", "interval", "n", "p", "q"];

/**
 * Adds the drafts under `claims:`, and brings earlier drafts of the same estimates up to date. It edits the text, since
 * printing the YAML anew would move the author's comments and spacing.
 */
export function withClaims(
  text: string,
  drafts: readonly Draft[],
  hasOneStudy: boolean,
): {text: string; added: number} {
  const document = parseDocument(text);
  keepClaimsAsTyped(document);
  const list = document.get("claims", true);
  const items = isSeq(list) ? (list.items as Node[]) : [];
  if ((isMap(document.contents) && document.contents.flow) || (isSeq(list) && list.flow && items.length > 0))
    throw new InputError(
      `--write needs ${PROJECT_FILE} to list its claims on lines that start with a dash. Rewrite it so.`,
    );
  const keyOf = ({study, measure, by = {}}: {study: unknown; measure: string; by?: Keys}): string =>
    `${hasOneStudy || study} ${addressOf({measure, by})}`;
  const isDrafted = (item: Node): boolean =>
    isMap(item) &&
    Boolean(item.flow) &&
    /\.\w+:\d+$/.test(String(item.get("where"))) &&
    item.items.every(({key}) => DRAFTED_KEYS.includes(String(key)));
  const earlier = groupBy(items.filter(isDrafted), (item) => keyOf(item.toJSON()));
  const edits: [start: number, end: number, text: string][] = [];
  const fresh = drafts.flatMap(({where, entry, ...rest}) => {
    const fields = Object.entries({where, study: hasOneStudy ? undefined : entry, ...rest}).filter(
      ([, value]) => value !== undefined,
    );
    // Claims are read as they are typed, so a number needs no quotes to keep its digits.
    const line = flow(Object.fromEntries(fields)).replace(/(?<=: |, |\[)"(-?[\d.]+(?:%| pp)?)"/g, "$1");
    const range = earlier.get(keyOf({study: entry, ...rest}))?.shift()?.range;
    if (range) edits.push([range[0], range[1], line]);
    return range ? [] : line;
  });
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const endOfLine = (from: number): number => from + text.slice(from).search(/\r?\n|$/);
  const indent = items.length > 0 ? (/( *)$/.exec(text.slice(0, (list as Node).range?.[0]))?.[1] as string) : "  ";
  const lines = fresh.map((line) => `${newline}${indent}- ${line}`).join("");
  const pair = isMap(document.contents) ? document.contents.items.find(({key}) => String(key) === "claims") : undefined;
  if (fresh.length > 0) {
    // A node's range may end after its line's break.
    const last = items.at(-1)?.range?.[1] ?? (pair?.key as Node | undefined)?.range?.[1] ?? text.length;
    const at = endOfLine(text.slice(0, last).trimEnd().length);
    if (isSeq(list) && items.length === 0) edits.push([list.range?.[0] as number, list.range?.[1] as number, ""]);
    edits.push([at, at, pair ? lines : `${newline}${newline}claims:${lines}`]);
  }
  edits.sort(([a], [b]) => a - b);
  const parts = edits.map(
    ([start, , replacement], index) => text.slice(edits[index - 1]?.[1] ?? 0, start) + replacement,
  );
  return {text: parts.join("") + text.slice(edits.at(-1)?.[1] ?? 0), added: fresh.length};
}

/** Gives the number of claims that are new. */
export async function writeClaims({folder, studies}: Project, drafts: readonly Draft[]): Promise<number> {
  const path = await realpath(join(folder, PROJECT_FILE));
  const {text, added} = withClaims(decodeText(await readFile(path)), drafts, studies.length === 1);
  if (parseDocument(text).errors.length > 0)
    throw new InputError(`--write cannot add to ${PROJECT_FILE} as it is laid out. Nothing was changed.`);
  await writeFileAtomic(path, text);
  return added;
}
