import {type Column, type Frame, isLabels, sortedLabels} from "./frame.js";
import {getOrAdd} from "./get-or-add.js";
import {isRecord} from "./raw-table.js";

/** Two things that logs often hold and a site never may: someone's home folder, and a provider's key. */

const NAME = String.raw`[\p{L}\p{N}_.@$-]{1,64}`;
/** A path starts after a space or a sign. After a host's name or "://", it is part of a web address. */
const PATH_START = String.raw`(?:file://|(?<![\p{L}\p{N}_.~-]|:/)(?!(?<=:)//)(?:\.\.)?)`;

export const HOME_PATH = new RegExp(
  [
    String.raw`\b[A-Za-z]:[\\/]{1,4}[Uu]sers[\\/]{1,4}(?:${NAME}(?: ${NAME}){1,3}(?=[\\/])|${NAME})`,
    `${PATH_START}(?:(?:/${NAME}){0,4}?/(?:home[s\\d]?|Users)/${NAME}|/root(?=/))`,
    // lm-evaluation-harness names a folder after a model's path, with two underscores for each slash.
    "__(?:home|Users)__[A-Za-z0-9.-]{1,64}(?:_[A-Za-z0-9.-]{1,64}){0,3}",
  ].join("|"),
  "u",
);

export const PROVIDER_KEY =
  /(?<![A-Za-z0-9])(?:sk-(?=[\w-]{0,99}\d)[\w-]{20,}|sk-[\w-]{32,}|(?:hf|gsk|r8|gh[pousr])_[A-Za-z0-9]{30,}|github_pat_\w{40,}|(?:xai|pplx|nvapi|csk)-[\w-]{40,}|AIza[\w-]{35}|A[KS]IA[A-Z0-9]{16}\b)/u;

const PRIVATE = new RegExp(`(${HOME_PATH.source})|${PROVIDER_KEY.source}`, "gu");
/** Much quicker than the whole pattern, and false for nearly all text. Each choice starts with a rare character. */
const MAY_BE_PRIVATE =
  /[\\/_](?:home|[Uu]sers|root)|-(?<=(?:sk|xai|pplx|nvapi)-)|_(?<=(?:hf|gsk|r8|gh.|pat)_)|A(?:Iza|[KS]IA)/;

/** A home folder becomes `~`, and a key `[key]`. `tagOf` tells different ones apart. */
export function redact(text: string, tagOf: (secret: string) => string = () => ""): string {
  if (!MAY_BE_PRIVATE.test(text)) return text;
  return text.replace(PRIVATE, (secret, home) => (home ? `~${tagOf(secret)}` : `[key${tagOf(secret)}]`));
}

/** Redacts every text in plain data, names of fields included. */
export function redactAll<Value>(value: Value): Value {
  if (typeof value === "string") return redact(value) as Value;
  if (Array.isArray(value)) return value.map(redactAll) as Value;
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [redact(name), redactAll(part)])) as Value;
}

/** Redacts tables' text. Texts that differ stay different, so two people's checkpoints of one name are not pooled. */
export function redactTables<Table extends Frame>(tables: Record<string, Table>): Record<string, Table> {
  const labels = Object.values(tables).flatMap(({columns}) => Object.values(columns).filter(isLabels));
  const originals = new Map<string, Set<string>>();
  for (const {levels} of labels) {
    for (const text of levels) {
      const shown = redact(text);
      if (shown !== text) getOrAdd(originals, shown, () => new Set()).add(text);
    }
  }
  if (originals.size === 0) return tables;
  for (const {levels} of labels) for (const text of levels) originals.get(text)?.add(text);
  const tags = new Map<string, string>();
  const numbered = (secret: string): string => getOrAdd(tags, secret, () => String(tags.size + 1));
  const replaced = new Map(
    [...originals].flatMap(([shown, alike]) =>
      [...alike].sort().map((text) => [text, alike.size > 1 ? redact(text, numbered) : shown] as const),
    ),
  );
  const redacted = (column: Column): Column => {
    if (!isLabels(column) || !column.levels.some((text) => replaced.has(text))) return column;
    const levels = column.levels.map((text) => replaced.get(text) ?? text);
    return sortedLabels(levels, column.codes);
  };
  const redactedTable = (table: Table): Table => {
    const columns = Object.entries(table.columns).map(([name, column]) => [name, redacted(column)]);
    return {...table, columns: Object.fromEntries(columns)};
  };
  return Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, redactedTable(table)]));
}
